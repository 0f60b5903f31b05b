"""A draft's decisions: which of them hold, and making new ones."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from dac.drafts.draft import Draft
from dac.errors import DacError
from dac.evidence.source import Source
from dac.findings import Finding, Report, Span
from dac.review import log
from dac.review.choice import Choice, Standing
from dac.review.file import FileReview
from dac.review.records import Decided, storable
from dac.review.sentences import Sentence


class Review:
    """The logs of `files` as they are when it is made, with what it then records itself.

    Without `sources`, as when only arithmetic is checked, no decision lapses over its evidence.
    It reads and writes files, so servers call it in a thread.
    """

    def __init__(self, files: Sequence[Draft], sources: Mapping[Path, Source] | None) -> None:
        self._files = {file.path: FileReview(file, sources) for file in files}

    def sentences(self, path: Path) -> list[Sentence]:
        return self._files[path].anchors.sentences

    def sentence_at(self, path: Path, span: Span) -> Sentence | None:
        return self._files[path].anchors.at(span)

    def standing(self, path: Path, span: Span, findings: Sequence[Finding] = ()) -> Standing:
        """For the sentence at `span`, given what the check found about it."""
        file = self._files[path]
        sentence = file.anchors.at(span) if file.log.decisions else None
        return file.standing(sentence, findings) if sentence else Standing()

    def apply(self, finding: Finding) -> Finding:
        decision, history = self.standing(finding.path, finding.span, [finding])
        return replace(finding, decision=decision, history=history)

    def annotate(self, report: Report) -> Report:
        """The report with every decision in it. One that has them already gets them afresh."""
        judged = {(f.path, f.span) for f in report.findings if f.kind == "claim"}
        unjudged = [
            item
            for path, file in self._files.items()
            for item in file.unjudged({span for home, span in judged if home == path}, report)
        ]
        logs = {log.log_path(path) for path in self._files}
        problems = [problem for problem in report.problems if problem.path not in logs]
        return replace(
            report,
            findings=tuple(map(self.apply, report.findings)),
            unjudged=tuple(unjudged),
            orphans=tuple(d for file in self._files.values() for d in file.orphans()),
            problems=(*problems, *(p for f in self._files.values() for p in f.log.problems)),
        )

    def source_changes(self, path: Path, since: datetime) -> dict[str, str]:
        """The sources added, changed or removed since the last decision before that time."""
        return self._files[path].source_changes(since)

    def times(self) -> list[datetime]:
        """When each decision was made."""
        return [decision.time for file in self._files.values() for decision in file.log.live]

    def decision(self, id: str) -> Decided:
        return self._holder(id).log.decisions[id]

    def sources_of(self, id: str, name: str) -> list[Source]:
        """What has become of a source that a decision names."""
        return self._holder(id).sources_of(self.decision(id), name)

    def record(self, choices: Sequence[Choice], reviewer: str) -> list[str]:
        """Returns the new decisions' ids, once they are on the disk."""
        name, ids = _named(reviewer), dict[int, str]()
        # All are drawn up first, so that one which is refused stops the others too.
        made = [self._files[choice.path].draw_up(choice, name) for choice in choices]
        for path, file in self._files.items():
            own = [n for n, choice in enumerate(choices) if choice.path == path]
            written = file.record([choices[n] for n in own], [made[n] for n in own])
            ids |= {n: record.id for n, record in zip(own, written, strict=True)}
        return [ids[n] for n in range(len(choices))]

    def undo(self, ids: Iterable[str], reviewer: str) -> list[str]:
        """Take decisions back, and so bring back what they replaced. Gives those that stood."""
        name, wanted = _named(reviewer), {id: self._holder(id) for id in ids}
        return [
            id
            for file in self._files.values()
            for id in file.undo([id for id, holder in wanted.items() if holder is file], name)
        ]

    def _holder(self, id: str) -> FileReview:
        for file in self._files.values():
            if id in file.log.decisions:
                return file
        raise DacError("That decision is not in this draft's log.", "unknown-decision")


def _named(reviewer: str) -> str:
    if not (name := " ".join(storable(reviewer).split())[:200]):
        raise DacError("A decision needs a reviewer's name. Give one, or set DAC_REVIEWER.")
    return name
