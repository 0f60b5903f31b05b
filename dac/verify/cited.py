"""Judge a claim against the sources that it cites, and say if another one backs it instead."""

import asyncio
import re
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from dac.drafts import typed_citations
from dac.drafts.claims import Claim
from dac.errors import DacError
from dac.evidence.catalogue import Catalogue
from dac.evidence.library import OpenSources
from dac.evidence.works import Work
from dac.findings import Problem, Verdict
from dac.judges.judge import Ruling, Statement
from dac.text.prose import Link
from dac.text.words import fold, words
from dac.verify.plan import Plan
from dac.verify.rulings import Rulings


@dataclass
class _Cited:
    """Where the citations of one claim lead."""

    scope: dict[Path, int | None] = field(default_factory=dict)
    # The citations that lead to no one source, each with those that it might mean.
    unsettled: dict[Link, tuple[Work, tuple[Path, ...]]] = field(default_factory=dict)
    gaps: list[str] = field(default_factory=list)


class CitedSources:
    def __init__(self, plan: Plan, opened: OpenSources, rulings: Rulings) -> None:
        self._plan = plan
        self._opened = opened
        self._rulings = rulings

    async def rule(self, claim: Claim, statement: Statement) -> Ruling:
        if not claim.links and self._opened.sources:
            return await self._rulings.on(statement, None)
        cited = await asyncio.to_thread(self._follow, claim)
        ruling = await self._rulings.on(statement, cited.scope or None)
        if not cited.scope:
            ruling = _noted(ruling, _all_evidence(cited))
        elif ruling.verdict is not Verdict.SUPPORTED:
            ruling = await self._look_elsewhere(statement, cited, ruling)
            self._refuse_unread(cited, ruling)
        if ruling.verdict is Verdict.SUPPORTED and (
            doubt := self._miscredited(claim, cited, ruling)
        ):
            ruling = replace(_noted(ruling, doubt), verdict=Verdict.DOUBTFUL, confidence=None)
        return ruling

    @cached_property
    def _catalogue(self) -> Catalogue:
        return Catalogue(self._opened.sources.values())

    def _follow(self, claim: Claim) -> _Cited:
        cited, evidence = _Cited(), self._plan.evidence
        for link in claim.links:
            found = evidence.cited.get((claim.path, link), ())
            if isinstance(found, Problem) and found.severity == "error":
                raise DacError(found.message)
            paths = () if isinstance(found, Problem) else found
            if work := evidence.works.get((claim.path, link)):
                # A fetched copy may be only an abstract, with the whole paper among the sources.
                fitting = tuple(path for path in self._catalogue.find(work) if path not in paths)
                if len(fitting) == 1:
                    paths += fitting
                elif not paths:
                    cited.unsettled[link] = work, fitting
            elif isinstance(found, Problem):
                cited.gaps.append(found.message)
            cited.scope |= {path: link.page or cited.scope.get(path) for path in paths}
        if unread := [path for path in cited.scope if path not in self._opened.sources]:
            raise DacError(next(p.message for p in self._opened.problems if p.path == unread[0]))
        if not self._opened.sources:
            raise DacError("None of the draft's sources could be read.")
        return cited

    def _refuse_unread(self, cited: _Cited, ruling: Ruling) -> None:
        """What the sentence needs may be in a part of its citations that could not be read."""
        errors = [e for path in cited.scope for e in self._opened.sources[path].content.errors]
        if errors and ruling.verdict is Verdict.UNSUPPORTED:
            raise DacError(errors[0][1])

    async def _look_elsewhere(self, statement: Statement, cited: _Cited, ruling: Ruling) -> Ruling:
        """The sentence may be true, and only its citation wrong."""
        others = dict.fromkeys(path for path in self._opened.sources if path not in cited.scope)
        other = await self._rulings.on(statement, others) if others else None
        if ruling.verdict is Verdict.UNSUPPORTED:
            # Its other citations may mean any of the other sources.
            if other and cited.unsettled and other.verdict is not Verdict.UNSUPPORTED:
                return _noted(other, _all_evidence(cited))
            names = " or ".join(path.name for path in cited.scope)
            ruling = replace(ruling, message=f"Not found in the cited source, {names}.")
        if other and other.verdict is Verdict.SUPPORTED:
            ruling = replace(
                _noted(ruling, f"But {other.passages[0].where}, backs it. Is the citation right?"),
                verdict=Verdict.DOUBTFUL if ruling.verdict.flagged else ruling.verdict,
                passages=ruling.passages + other.passages,
                confidence=None,
                fix=None,
            )
        gap = _unsettled(cited)
        return _noted(ruling, *cited.gaps, gap and f"{gap}.")

    def _miscredited(self, claim: Claim, cited: _Cited, ruling: Ruling) -> str:
        """The judge saw only "the authors", so it cannot tell if they are the wrong ones."""
        for link in claim.credits:
            work, fitting = cited.unsettled.get(link, (Work(""), ()))
            if fitting or not work.names or not ruling.passages:
                continue
            passage, name = ruling.passages[0], work.names[0]
            if any(name in words(shown.quote) for shown in ruling.passages):
                continue
            theirs = (w.target for c in typed_citations.find(passage.quote) for w in c.works)
            if other := next((target for target in theirs if not target.isdigit()), None):
                return f"But it credits {other}, not {work.label}."
            text = self._opened.sources[passage.path].content.text
            if passage.path in cited.scope and not re.search(rf"\b{name}\b", fold(text)):
                return f"But it does not name {work.label}."
        return ""


def _noted(ruling: Ruling, *notes: str) -> Ruling:
    return replace(ruling, message=" ".join(filter(None, [ruling.message, *notes])))


def _all_evidence(cited: _Cited) -> str:
    gap = _unsettled(cited)
    return gap and f"{gap}; this was judged against all the evidence."


def _unsettled(cited: _Cited) -> str:
    unknown, parts = dict[str, None](), []
    for link, (work, fitting) in cited.unsettled.items():
        if fitting:
            names = " or ".join(path.name for path in fitting[:3])
            parts.append(f"the citation {work.label} could mean {names}")
        elif link.kind == "web":
            parts.append("the web address was not fetched")
        else:
            unknown[work.label] = None
    if labels := list(unknown):
        more = f" and {len(labels) - 3} more" if len(labels) > 3 else ""
        parts.append(f"no source was matched to the citation {', '.join(labels[:3])}{more}")
    text = "; ".join(list(dict.fromkeys(parts))[-3:])
    return text[:1].upper() + text[1:]
