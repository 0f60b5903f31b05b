"""One client's connection: its documents, and pygls with its sharp edges covered."""

import asyncio
import json
import logging
from collections.abc import Callable, Coroutine
from concurrent.futures import Future
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lsprotocol import types
from pygls.capabilities import get_capability  # type: ignore[attr-defined]
from pygls.exceptions import JsonRpcInvalidParams, JsonRpcParseError
from pygls.lsp.server import LanguageServer
from pygls.protocol import LanguageServerProtocol, lsp_method

from dac.errors import DacError
from dac.worker import Activity
from dac_server.lsp.document import Document
from dac_server.lsp.engine import Engine
from dac_server.lsp.initialize import understood
from dac_server.lsp.positions import Text
from dac_server.lsp.views import Views

if TYPE_CHECKING:
    from dac.verify.plan import Plan, Request

log = logging.getLogger("dac")


def _inert(message: str) -> str:
    """VS Code makes a link, which may run a command, of anything like [this](command:that)."""
    return message.replace("](", "] (")


class _Protocol(LanguageServerProtocol):
    _server: "Server"

    @lsp_method(types.EXIT)
    def lsp_exit(self, *_: Any) -> None:  # type: ignore[override]
        # pygls would end the process, and with it every other client's connection.
        self._server.exit_code = 0 if self._shutdown else 1
        self._server.ended.set()

    def _send_response(self, msg_id: int | str, result: Any = None, error: Any = None) -> None:
        if msg_id == self._server.answered:
            self._server.answered = None
        else:
            super()._send_response(msg_id, result, error)

    def _execute_handler(
        self, msg_id: int | str, handler: Any, callback: Any, args: Any = None, kwargs: Any = None
    ) -> None:
        def forget(future: Future[Any]) -> None:
            self._request_futures.pop(msg_id, None)  # pygls would keep one for every keystroke.
            callback(future)

        super()._execute_handler(msg_id, handler, forget, args, kwargs)


class Server(LanguageServer):
    def __init__(self, engine: Engine, root: Path | None = None) -> None:
        """Given a `root`, the client is a web page, and nothing outside that folder is read."""
        full = types.TextDocumentSyncKind.Full
        super().__init__("dac", version("dac-factcheck"), full, protocol_cls=_Protocol)
        self.engine = engine
        self.root = root
        self.documents: dict[str, Document] = {}
        self.views = Views(write=root is None)
        self.pushed: dict[str, Any] = {}  # Settings that the client sent unasked.
        self.activity: Activity | None = None
        self.changed = asyncio.Event()  # Set when there may be progress to report.
        self.tasks: set[asyncio.Task[Any]] = set()
        self.ended = asyncio.Event()
        self.exit_code = 0
        self.answered: int | str | None = None  # A request that has had its reply already.

    async def serve(self) -> None:
        """Wait for the client to leave, and then let go of all that was kept for it."""
        self.engine.listeners.add(self._hear)
        try:
            await self.ended.wait()
        finally:
            self.engine.listeners.discard(self._hear)
            for document in self.documents.values():
                document.stop()
            self.documents.clear()
            for task in self.tasks:
                task.cancel()
            await asyncio.gather(*self.tasks, return_exceptions=True)
            self.views.close()

    def receive(self, body: str | bytes) -> None:
        """Handle one message. pygls would leave a malformed request without an answer."""
        if self.ended.is_set():
            return
        data = None
        try:
            data = json.loads(body)
            if data.get("method") == types.INITIALIZE:
                data["params"] = understood(data["params"], self._parses)
            self.protocol.handle_message(self.protocol.structure_message(data))
        except Exception as error:
            log.warning("A malformed message was ignored (%s).", type(error).__name__)
            if not isinstance(data, dict):
                self._refuse(None, JsonRpcParseError())
            elif "id" in data and "method" in data:
                self._refuse(data["id"], JsonRpcInvalidParams())

    def report_server_error(self, error: Exception, source: Any) -> None:
        # The default tells the client, and recurses if it was the telling that failed.
        log.error("%s", error)

    def spawn(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        return self.keep(asyncio.create_task(work))

    def keep(self, task: asyncio.Task[None]) -> asyncio.Task[None]:
        """It is cancelled when the client leaves."""
        self.tasks.add(task)
        task.add_done_callback(self.tasks.discard)
        return task

    def offer(self, name: str, command: Callable[..., Coroutine[Any, Any, Any]]) -> None:
        """Register a command. What the user can put right is shown as a message."""

        async def run(*arguments: Any) -> Any:
            try:
                await self.engine.load()
                return await command(self, *arguments)
            except DacError as error:
                self.show(types.MessageType.Error, str(error))
                return None

        self.command(name)(run)

    def show(self, kind: types.MessageType, message: str) -> None:
        self.window_show_message(types.ShowMessageParams(kind, _inert(message)))

    async def ask(self, question: str, choices: list[str]) -> str:
        """The user's choice, or nothing."""
        items = [types.MessageActionItem(choice) for choice in choices]
        params = types.ShowMessageRequestParams(types.MessageType.Info, _inert(question), items)
        chosen = await self.window_show_message_request_async(params)
        return chosen.title if chosen else ""

    def can(self, capability: str) -> Any:
        return get_capability(self.client_capabilities, capability, None)

    def text(self, string: str) -> Text:
        return Text(string, self.workspace.position_encoding or "utf-16")

    def document(self, uri: str) -> Document:
        if uri not in self.documents:
            raise DacError("That is not an open draft. Open a Markdown, text or LaTeX file.")
        return self.documents[uri]

    def request(self, document: Document) -> "Request":
        from dac.verify.plan import Request

        text, editor = document.text.string, document.editor
        # Only a LaTeX draft has several files.
        opened = self.open_files() if document.path.suffix.lower() == ".tex" else {}
        return Request(
            document.path,
            text=text,
            editor=editor,
            named=document.named,
            top=self.root,
            buffers={path: other.text.string for path, other in opened.items()},
            main=self.main_of(document),
        )

    def open_files(self) -> dict[Path, Document]:
        return {document.file: document for document in self.documents.values() if document.file}

    def main_of(self, document: Document) -> Path | None:
        """The open file that takes this one in."""
        mains = self.open_files().items()
        return next((path for path, main in mains if document.file in main.parts), None)

    def own_file(self, uri: str) -> Path:
        """For a command that copies or moves files beside the draft."""
        if self.root:
            raise DacError("A browser editor cannot copy or move files. Do it by hand.")
        if not (file := self.document(uri).file):
            raise DacError("Save the draft first, in the folder where it belongs.")
        return file

    async def survey(self, uri: str) -> "Plan":
        """For the present text, which the latest snapshot may not have."""
        from dac_server.snapshot import planned

        return await asyncio.to_thread(planned, self.request(self.document(uri)))

    def _parses(self, params: object) -> bool:
        try:
            self.protocol._converter.structure(params, types.InitializeParams)
        except Exception:  # attrs and cattrs share no base class.
            return False
        return True

    def _hear(self, activity: Activity) -> None:
        self.activity = activity
        self.changed.set()

    def _refuse(self, id: Any, error: JsonRpcParseError | JsonRpcInvalidParams) -> None:
        reason = {"code": error.code, "message": error.message}
        self.protocol._send_data({"jsonrpc": "2.0", "id": id, "error": reason})
