"""A pytest-lsp client that behaves like an editor, and waits on events."""

import asyncio
import os
import re
from contextlib import asynccontextmanager
from pathlib import Path
from urllib.parse import unquote

from lsprotocol import types
from pytest_lsp import LanguageClient, client_capabilities
from pytest_lsp.client import DEFAULT_CLIENT_FEATURES

from support import DAC, SCRIPTED_DAC

PATIENCE = 300
FRONT = "---\nevidence: facts.txt\n---\n\n"
FACTS = (
    "The bridge opened in 1932.\n"
    "The ferry carried 410 passengers.\n"
    "The tunnel is 12 kilometres long.\n"
)
_PROFILES = {"utf-16": "visual-studio-code", "utf-8": "neovim"}


class Editor(LanguageClient):
    """Keeps its own copy of each buffer, and converts positions without the server's code."""

    def __init__(self, folder, encoding):
        super().__init__()
        self.folder, self.encoding = folder, encoding
        self.texts, self.versions, self.statuses = {}, {}, {}
        self.history = []  # Each publication of diagnostics.
        self.choose = lambda titles: titles[0]
        self._news = asyncio.Event()
        # lsprotocol takes any code action that has a command for a bare command.
        converter = self.protocol._converter
        converter.register_structure_hook(
            types.Command | types.CodeAction, lambda a, _: converter.structure(a, types.CodeAction)
        )
        own = {
            "dac/status": self._status,
            types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS: self._diagnostics,
            types.WORKSPACE_APPLY_EDIT: self._apply_edit,
            types.WINDOW_SHOW_MESSAGE_REQUEST: self._ask,
        }
        for method, handler in DEFAULT_CLIENT_FEATURES.items():
            if method not in own:
                self.feature(method)(handler)
        for method, handler in own.items():
            self.feature(method)(_function(handler))

    def uri(self, name):
        return name if re.match(r"\w+:", name) else (self.folder / name).as_uri()

    def open(self, name, text=None, language="markdown"):
        uri = self.uri(name)
        self.texts[uri] = (self.folder / name).read_bytes().decode() if text is None else text
        self.versions[uri] = self.versions.get(uri, 0) + 1
        item = types.TextDocumentItem(uri, language, self.versions[uri], self.texts[uri])
        self.text_document_did_open(types.DidOpenTextDocumentParams(item))

    def change(self, name, text):
        uri = self.uri(name)
        self.texts[uri] = text
        self.versions[uri] += 1
        self.text_document_did_change(
            types.DidChangeTextDocumentParams(
                types.VersionedTextDocumentIdentifier(self.versions[uri], uri),
                [types.TextDocumentContentChangeWholeDocument(text)],
            )
        )

    def replace(self, name, old, new):
        assert old in self.text(name)
        self.change(name, self.text(name).replace(old, new, 1))

    def save(self, name):
        (self.folder / name).write_bytes(self.text(name).encode())
        self.statuses.pop(self.uri(name), None)
        self.text_document_did_save(types.DidSaveTextDocumentParams(self.id(name)))

    def close(self, name):
        del self.texts[self.uri(name)]
        self.text_document_did_close(types.DidCloseTextDocumentParams(self.id(name)))

    def rename(self, old, new):
        """As the Explorer does it."""
        text = self.text(old)
        (self.folder / old).rename(self.folder / new)
        self.close(old)
        self.open(new, text)
        files = [types.FileRename(self.uri(old), self.uri(new))]
        self.workspace_did_rename_files(types.RenameFilesParams(files))

    def said(self, name):
        return " ".join(found.message for found in self.diagnostics.get(self.uri(name), []))

    def configure(self, **settings):
        self.set_configuration(settings, section="dac")
        self.statuses.clear()
        self.workspace_did_change_configuration(types.DidChangeConfigurationParams(None))

    def id(self, name):
        return types.TextDocumentIdentifier(self.uri(name))

    def text(self, name):
        return self.texts[self.uri(name)]

    def status(self, name):
        return self.statuses.get(self.uri(name))

    async def until(self, condition):
        async with asyncio.timeout(PATIENCE):
            while not condition():
                self._news.clear()
                await self._news.wait()

    async def settled(self, name):
        """The diagnostics, once the server has done all that it will for the present text."""

        def done():
            status = self.status(name)
            current = status and status.version == self.versions[self.uri(name)]
            return current and status.state != "checking"

        await self.until(done)
        return list(self.diagnostics.get(self.uri(name), []))

    async def checked(self, name, text=None, language="markdown"):
        self.open(name, text, language)
        await self.settled(name)
        return self.marks(name)

    def marks(self, name):
        """Each diagnostic's code, and the text under it."""
        found = self.diagnostics.get(self.uri(name), [])
        return [(d.code, self.cut(self.text(name), d.range)) for d in found]

    async def run(self, command, *arguments):
        params = types.ExecuteCommandParams(command, list(arguments))
        return await self.workspace_execute_command_async(params)

    async def hover(self, name, words):
        params = types.HoverParams(self.id(name), self.at(name, words))
        hover = await self.text_document_hover_async(params)
        return hover and hover.contents.value

    async def actions(self, name, words, only=None):
        at = self.at(name, words)
        context = types.CodeActionContext([], only)
        params = types.CodeActionParams(self.id(name), types.Range(at, at), context)
        return {a.title: a for a in await self.text_document_code_action_async(params) or []}

    async def act(self, name, words, title):
        actions = await self.actions(name, words)
        [action] = [action for key, action in actions.items() if key.startswith(title)]
        await self.perform(action)

    async def perform(self, action):
        if action.edit:
            assert self._apply_edit(types.ApplyWorkspaceEditParams(action.edit)).applied
        if action.command:
            await self.run(action.command.command, *action.command.arguments)

    def at(self, name, words):
        """Where `words` start or, if they hold a ^, where that stands."""
        text = self.text(name)
        lines = _split(text[: text.index(words.replace("^", "")) + max(words.find("^"), 0)])
        return types.Position(len(lines) - 1, len(self._encode(lines[-1])) // self._width)

    def cut(self, text, range):
        return text[slice(*self.span(text, range))]

    def span(self, text, range):
        return self._offset(text, range.start), self._offset(text, range.end)

    def read(self, location):
        path = Path(unquote(location.uri.removeprefix("file://")))
        return self.cut(path.read_bytes().decode("utf-8-sig"), location.range)

    @property
    def _width(self):
        return 1 if self.encoding == "utf-8" else 2

    def _encode(self, text):
        return text.encode("utf-8" if self._width == 1 else "utf-16-le", "surrogatepass")

    def _offset(self, text, position):
        lines = _split(text)
        line, size = lines[position.line], position.character * self._width
        column = next(n for n in range(len(line) + 1) if len(self._encode(line[:n])) == size)
        return sum(map(len, lines[: position.line])) + column

    def _status(self, params):
        self.statuses[params.uri] = params
        self._news.set()

    def _diagnostics(self, params):
        self.diagnostics[params.uri] = params.diagnostics
        self.history.append(params)
        self._news.set()

    def _apply_edit(self, params):
        if params.edit.changes:
            [(uri, edits)] = params.edit.changes.items()
        else:
            [change] = params.edit.document_changes
            uri, edits = change.text_document.uri, change.edits
            if change.text_document.version != self.versions[uri]:
                return types.ApplyWorkspaceEditResult(applied=False)
        [edit], text = edits, self.texts[uri]
        start, end = self.span(text, edit.range)
        self.change(uri, text[:start] + edit.new_text + text[end:])
        return types.ApplyWorkspaceEditResult(applied=True)

    def _ask(self, params):
        title = self.choose([action.title for action in params.actions])
        return title and types.MessageActionItem(title)


def _function(method):
    return lambda params: method(params)  # pygls sets attributes, which a method cannot take.


def _split(text):
    return re.split(r"(?<=\n)|(?<=\r)(?!\n)", text)


@asynccontextmanager
async def editor(folder, *, encoding="utf-16", real=False, roots=None, env=None, **settings):
    """A server, with the scripted judge unless `real`, and a client that has initialised it."""
    client = Editor(folder, encoding)
    client.set_configuration({"debounce": 0.01} | settings, section="dac")
    command = [DAC] if real else SCRIPTED_DAC
    await client.start_io(*command, "lsp", "--stdio", env=os.environ | (env or {}), cwd=folder)
    capabilities = client_capabilities(_PROFILES[encoding])
    capabilities.experimental = {"dacStatus": True}
    roots = [folder] if roots is None else roots
    folders = [types.WorkspaceFolder(root.as_uri(), root.name) for root in roots]
    try:
        params = types.InitializeParams(capabilities, workspace_folders=folders or None)
        result = await client.initialize_session(params)
        assert (result.capabilities.position_encoding or "utf-16") == encoding
        yield client
        await asyncio.wait_for(client.shutdown_session(), PATIENCE)
        assert client._server.returncode == 0
    finally:
        if client._server.returncode is None:
            client._server.terminate()
        await client.stop()
