"""What a draft cites on the web, and what came of fetching each."""

from collections.abc import AsyncGenerator, Callable, Sequence
from contextlib import aclosing, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from dac.drafts import addresses
from dac.errors import DacError
from dac.fetch import pages
from dac.fetch.client import Client, Limits
from dac.fetch.guard import Resolver, resolve
from dac.fetch.pages import Document
from dac.fetch.store import Store
from dac.text.files import SOURCE_LIMIT, read_bytes
from dac.verify.plan import Request, survey
from dac.worker import Worker

MOST = 500
_READ_SECONDS = 600
_ABSTRACT = "Its PDF could not be had, so this page may hold only the abstract."


@dataclass(frozen=True)
class Result:
    address: str
    state: Literal["saved", "unchanged", "changed", "failed"]
    path: Path | None = None  # The copy that now counts, be it an earlier one.
    message: str = ""
    code: str = ""  # Of a failure.
    gone: tuple[str, ...] = ()  # Sentences that only the earlier copy has.
    new: tuple[str, ...] = ()


class Fetcher:
    def __init__(self, request: Request) -> None:
        """Reads the draft, and sends nothing yet. Blocks, so servers call it in a thread."""
        plan, files = survey(replace(request, named=True), typed=True)
        self._allowed = plan.project.settings.fetch_hosts
        self._store = Store(files[0].path, plan.project)
        # Each work's addresses, to be tried in turn.
        self.wanted: list[list[str]] = []
        seen: set[str] = set()
        # A work with several addresses comes first, so that none of them is fetched twice.
        for work in sorted(plan.evidence.works.values(), key=lambda w: len(w.addresses) < 2):
            keyed = {addresses.key(address): address for address in work.addresses}
            if keyed and seen.isdisjoint(keyed):
                self.wanted.append(sorted(keyed.values(), key=self._preference))
            seen.update(keyed)
        if len(self.wanted) > MOST:
            message = f"{plan.path.name} cites more than the limit of {MOST} addresses. Split it."
            raise DacError(message, "too-many-addresses")

    @property
    def home(self) -> Path:
        return self._store.home

    async def run(
        self,
        starting: Callable[[int, str], None] = lambda *_: None,
        limits: Limits = Limits(),  # noqa: B008
        resolver: Resolver = resolve,
    ) -> AsyncGenerator[Result, None]:
        """A failure costs only its own work. `starting` is told how many are done, and the next."""
        worker = Worker(idle_seconds=60)
        try:
            async with aclosing(Client(self._allowed, limits, resolver)) as client:
                for n, choices in enumerate(self.wanted):
                    starting(n, choices[0])
                    yield await self._first_of(choices, client, worker)
        finally:
            await worker.close()

    def _preference(self, address: str) -> tuple[bool, bool]:
        """The one that has a copy, and a DOI last, as it often ends at a paywall."""
        return not self._store.current(address), addresses.key(address).startswith("doi:")

    async def _first_of(self, choices: Sequence[str], client: Client, worker: Worker) -> Result:
        failures, old = [], self._store.current(choices[0])
        for address in choices[:1] if old else choices:
            try:
                document, note = await _document(address, client, worker)
                result = await self._keep(address, document, worker)
                return replace(result, message=f"{result.message} {note}".strip())
            except DacError as error:
                failures.append(error)
        message = str(failures[0]) + " The earlier copy still counts." * bool(old)
        return Result(choices[0], "failed", old, message, failures[0].code)

    async def _keep(self, address: str, document: Document, worker: Worker) -> Result:
        if not (old := self._store.current(address)):
            return Result(address, "saved", self.home / self._store.save(address, document).file)
        data, before = read_bytes(old, SOURCE_LIMIT), document.sentences
        if data != document.data:
            before = []
            with suppress(DacError):  # A damaged copy is replaced like any other.
                before = await worker.call(pages.sentences, data, old.name, timeout=_READ_SECONDS)
        if before == document.sentences:  # Many pages differ at each visit, in their scripts.
            return Result(address, "unchanged", old)
        copy = self._store.save(address, document)
        gone, new = _only(before, document.sentences), _only(document.sentences, before)
        message = f"Sentences gone: {len(gone)}; new: {len(new)}. The old copy is {copy.replaced}."
        return Result(address, "changed", self.home / copy.file, message, gone=gone, new=new)


async def _document(address: str, client: Client, worker: Worker) -> tuple[Document, str]:
    """With a note, if it may not be the whole work."""
    key = addresses.key(address)
    paper = key.startswith("arxiv:") and f"https://arxiv.org/pdf/{key.removeprefix('arxiv:')}"
    download = await client.get(paper or address)
    if pdf := await worker.call(pages.full_text, download, timeout=_READ_SECONDS):
        with suppress(DacError):
            whole = await worker.call(
                pages.examine, await client.get(pdf), pdf, timeout=_READ_SECONDS
            )
            if whole.suffix == ".pdf":
                return whole, ""
    page = await worker.call(pages.examine, download, address, timeout=_READ_SECONDS)
    return page, _ABSTRACT if pdf else ""


def _only(these: Sequence[str], others: Sequence[str]) -> tuple[str, ...]:
    known = set(others)
    return tuple(sentence for sentence in these if sentence not in known)
