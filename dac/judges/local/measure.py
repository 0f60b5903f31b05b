"""Measure a claim against a premise. Nothing is decided here."""

import re
from dataclasses import dataclass, replace
from functools import cached_property

from dac.errors import DacError
from dac.evidence.index import held
from dac.findings import Span
from dac.judges.exact import names, periods, quotations, speakers
from dac.judges.local.policy import logit
from dac.judges.local.premise import Premise
from dac.judges.local.signals import Signals
from dac.models.scorer import Scorer, Scores
from dac.text import figures
from dac.text.words import terms

_HEADS = ("support", "conflict", "framing")


@dataclass(frozen=True)
class Measurement:
    premise: Premise
    scores: Scores
    deciding: tuple[int, ...] = ()  # The premise's units, best first, once there is need to quote.

    @cached_property
    def faults(self) -> list[tuple[Span, float]]:
        """Each word of the statement, with its log-odds of being at fault."""
        return [(self.premise.in_statement(span), odds) for span, odds in self.scores.faults]

    @cached_property
    def names(self) -> list[names.Name]:
        return names.find(self.premise.statement.text, self.premise.hit.source)

    @cached_property
    def misquotes(self) -> list[quotations.Misquote]:
        return list(quotations.misquotes(self.premise.statement.text, self.premise.hit))

    @cached_property
    def attribution(self) -> speakers.Attribution | None:
        hit = self.premise.hit
        return speakers.attribution(names.find(self.premise.claim(), hit.source), hit)

    @cached_property
    def unfounded(self) -> list[figures.Figure]:
        return self._outside_tables(self.premise.alignment.unfounded)

    @cached_property
    def signals(self) -> Signals:
        scores, premise = self.scores, self.premise
        text, hit, tables = premise.statement.text, premise.hit, premise.tables
        quoted = quotations.quoted(text)
        in_figures = bool(figures.find(text))
        best = [hit.source.content.units[n] for n in hit.units[:1]]
        facts = [check.fact for check in tables.checks] or tables.facts[:1]
        signals = Signals(
            entailment=logit(scores.entailed),
            contradiction=logit(scores.contradicted),
            fault=max((odds for _, odds in scores.faults), default=0),
            relevance=premise.relevance,
            words_in_passage=self._share(set(terms(premise.text))),
            words_in_source=self._share(set(terms(premise.text)) | hit.source.frequencies.keys()),
            cell_agrees=min((c.fact.fit * c.agrees for c in tables.checks), default=0),
            cell_differs=max((c.fact.fit for c in tables.checks if not c.agrees), default=0),
            on_cells=premise.on_cells,
            quotation_found=bool(quoted) and not self.misquotes,
            quotation_altered=any(fault.fix for fault in self.misquotes),
            quotation_missing=any(not fault.fix for fault in self.misquotes),
            specific=in_figures
            or bool(re.search(r"[\d\"“]", text))
            or any(name.certain for name in self.names),
            ocr=in_figures and any([*(u.origin == "ocr" for u in best), *(f.ocr for f in facts)]),
            unsure_cell=any(fact.unsure for fact in facts),
            **{name: scores.heads.get(name, 0) for name in _HEADS},
        )
        return replace(signals, **self._of_figures(), **self._of_names())

    def _share(self, found: set[str]) -> float:
        own = set(terms(self.premise.statement.text))
        return len(own & found) / max(len(own), 1)

    def _outside_tables(self, found: list[figures.Figure]) -> list[figures.Figure]:
        return [f for f in found if not any(map(f.span.overlaps, self.premise.in_cells))]

    def _of_figures(self) -> dict[str, float]:
        alignment = self.premise.alignment
        missing = self._outside_tables(alignment.missing)
        swaps = [s for s in alignment.swaps if any(s.fix.span.overlaps(f.span) for f in missing)]
        return {
            "figure_agrees": bool(alignment.agreeing or self.premise.in_cells) and not missing,
            "figure_missing": bool(missing),
            "figure_unfounded": bool(self.unfounded),
            "figure_rival": min(max((swap.likeness for swap in swaps), default=0) / 6, 1),
            "figure_replaced": any(swap.plain for swap in swaps),
            "other_period": self._other_period(),
        }

    def _of_names(self) -> dict[str, float]:
        statement, hit = self.premise.statement, self.premise.hit
        source, near = hit.source, set(terms(self.premise.text))
        known = near | source.frequencies.keys() | set(terms(source.path.stem))
        known |= held(source, hit.units) | set(
            terms(f"{source.content.title} {source.content.authors}")
        )
        certain = [name for name in self.names if name.certain]
        subject = names.subject(statement.text, source) or names.subject(statement.context, source)
        spoken = self.attribution
        if spoken:
            known |= set(spoken.name.terms)
        return {
            "name_missing": any(name.within(near, source) == 0 for name in certain),
            "name_unknown": any(name.within(known, source) == 0 for name in certain),
            "subject_unknown": bool(
                subject and subject.certain and subject.within(known, source) <= 0.5
            ),
            "same_speaker": bool(spoken and spoken.agrees),
            "other_speaker": bool(spoken and not spoken.agrees),
        }

    def _other_period(self) -> bool:
        text, passages = self.premise.statement.text, self.premise.text
        ours, theirs = periods.quarters(text), periods.quarters(passages)
        if ours and theirs and not ours & theirs:
            return True
        years, given = figures.years(text), figures.years(passages)
        # A passage leaves its year to the document, so one that names none may be of any of them.
        known = self.premise.hit.source.frequencies
        return bool(years) and not (years & given if given else any(str(y) in known for y in years))


async def measure(premise: Premise, scorer: Scorer) -> Measurement:
    while not (scores := await scorer.score(premise.text, premise.claim())):
        if len(premise.hit.runs) <= 1:
            raise DacError("This sentence and its passage are too long for the model. Split it.")
        premise = replace(premise, hit=replace(premise.hit, runs=premise.hit.runs[:-1]))
    return Measurement(premise, scores)
