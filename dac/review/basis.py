"""The evidence that a decision rested on, and whether it still stands."""

import os
import re
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path, PurePosixPath

from dac.evidence.source import Source
from dac.findings import Finding, Passage
from dac.review.records import Decided, Quotation, Snapshot, storable


class Basis:
    """A draft's sources as they are now. The log names them from the draft's `folder`."""

    def __init__(self, folder: Path, sources: Mapping[Path, Source]) -> None:
        self._folder = folder
        self._sources = sources
        self._texts: dict[Path, str] = {}

    @cached_property
    def _named(self) -> dict[str, Source]:
        return {self._name(path): source for path, source in self._sources.items()}

    def snapshot(self) -> Snapshot:
        return Snapshot.of({name: source.sha256 for name, source in self._named.items()})

    def changes(self, then: Mapping[str, str]) -> dict[str, str]:
        now = self.snapshot().sources
        return {
            name: "added" if name not in then else "removed" if name not in now else "changed"
            for name in sorted({*then, *now})
            if then.get(name) != now.get(name)
        }

    def quotation(self, passage: Passage, reading: str = "") -> Quotation:
        return Quotation(
            source=self._name(passage.path),
            quote=storable(passage.quote),
            locator=passage.place.locator,
            reading=storable(reading),
        )

    def sources_of(self, name: str, then: Mapping[str, str]) -> list[Source]:
        """A source that was moved keeps its name, and one that was renamed keeps its hash."""
        if name in self._named:
            return [self._named[name]]
        last, sha256 = PurePosixPath(name).name, then.get(name)
        return [s for s in self._sources.values() if s.sha256 == sha256 or s.path.name == last]

    def gone(self, decision: Decided, then: Mapping[str, str]) -> str | None:
        """`then` holds the sources' hashes at the time of the decision."""
        for quotation in (*decision.seen, *decision.attached):
            name, sha256 = PurePosixPath(quotation.source).name, then.get(quotation.source)
            sources = self.sources_of(quotation.source, then)
            if not sources:
                return f"{name} is no longer among the sources that can be read."
            if not any(s.sha256 == sha256 or self._holds(s, quotation.quote) for s in sources):
                return f"The quotation is gone from {name}."
        return None

    def disputed(
        self, decision: Decided, then: Mapping[str, str], findings: Sequence[Finding]
    ) -> str | None:
        """Only text that is new can dispute a decision, so another model alone cannot."""
        if decision.action not in ("approve", "dismiss"):
            return None
        seen = [_plain(quotation.quote) for quotation in (*decision.seen, *decision.attached)]
        before = decision.verdict
        for finding in findings:
            better = before and before.flagged and finding.verdict.rank > before.rank
            if better or not finding.verdict.flagged:
                continue
            for passage in (p for fault in finding.faults for p in fault.evidence):
                source = self._sources.get(passage.path)
                new = source is None or source.sha256 not in then.values()
                if new and not any(_occurs(_plain(passage.quote), quote) for quote in seen):
                    return f"Evidence added or changed since disputes it: {passage.where}."
        return None

    def _name(self, path: Path) -> str:
        try:
            return storable(Path(os.path.relpath(path, self._folder)).as_posix())
        except ValueError:  # On another drive.
            return storable(path.as_posix())

    def _holds(self, source: Source, quote: str) -> bool:
        if source.path not in self._texts:
            self._texts[source.path] = _plain(source.content.text)
        return _occurs(_plain(quote), self._texts[source.path])


def _plain(text: str) -> str:
    return " ".join(text.split())


def _occurs(quote: str, text: str) -> bool:
    """As whole words and figures: the row "North,12" is not found in "North,12.5"."""
    lead = r"(?<!\w)(?<!\d[.,])(?<![-−])" if quote[:1].isalnum() else ""
    tail = r"(?!\w|[.,]\d)" if quote[-1:].isalnum() else r"(?!\d)"
    return quote in text and bool(re.search(lead + re.escape(quote) + tail, text))
