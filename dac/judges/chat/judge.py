"""The chat judge: one request a claim, and no verdict on trust."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from textwrap import shorten
from typing import Annotated, Literal

from pydantic import Field

from dac.cache import Cache
from dac.evidence.index import Hit
from dac.findings import Stats, Verdict
from dac.judges.chat.client import ChatClient
from dac.judges.chat.forms import AnyCase, Form, Text, fill_in
from dac.judges.chat.wording import locate, minimal_fix, passages_of
from dac.judges.judge import NOTHING_FOUND, Ruling, Search, Statement
from dac.settings import Settings
from dac.text.words import terms
from dac.worker import Listener

_INSTRUCTION = """\
You check one claim against excerpts from its sources. Go by the excerpts alone, not by what you \
know. "text_before" only shows what the claim's pronouns refer to: it is not evidence.

- supported: the excerpts back every part of the claim. Fair rounding and paraphrase count.
- contradicted: an excerpt about the same subject, period and measure says otherwise.
- doubtful: the excerpts may disagree with the claim, back only a part of it, or conflict.
- unsupported: the excerpts say nothing for or against it."""


class Opinion(Form):
    quotations: list[str] = Field(
        description="a list of the sentences that decide it, copied exactly from the excerpts",
        json_schema_extra={"maxItems": 4},
    )
    reason: Text = Field(description="why, in one short sentence")
    verdict: Annotated[Literal["supported", "contradicted", "doubtful", "unsupported"], AnyCase] = (
        Field(description="supported, contradicted, doubtful or unsupported")
    )
    correction: Text = Field(
        description='if contradicted, the whole claim with the fewest words changed; else ""'
    )


class ChatJudge:
    identity: str | None = None  # Its one answer a claim is cached, which leaves little to keep.

    def __init__(self, settings: Settings, cache: Cache, stats: Stats, listener: Listener) -> None:
        self.concurrency = settings.concurrency
        self._client = ChatClient(settings, cache, stats)

    async def weigh(self, statement: Statement, search: Search) -> Ruling:
        if not (hits := search.hits):
            return Ruling(Verdict.UNSUPPORTED, NOTHING_FOUND)
        await search.give_way(False)
        # No file names or places: they would make a moved passage a new question.
        material: dict[str, object] = {"sources": [{"excerpts": _excerpts(hit)} for hit in hits]}
        if statement.context:
            material["text_before"] = statement.context
        material["claim"] = statement.text
        opinion = await fill_in(self._client, Opinion, _INSTRUCTION, material)
        return replace(_rule(opinion, statement, hits), judge="openai")

    def retry(self) -> None:
        self._client.retry()

    async def close(self) -> None:
        await self._client.close()


def _excerpts(hit: Hit) -> list[str]:
    runs = groupby(enumerate(sorted(hit.units)), lambda pair: pair[1] - pair[0])
    return [hit.source.reading(n for _, n in run) for _, run in runs]


def _rule(opinion: Opinion, statement: Statement, hits: Sequence[Hit]) -> Ruling:
    verdict = Verdict(opinion.verdict)
    if verdict is Verdict.UNSUPPORTED:
        nearest = hits[0].source.passages(hits[0].runs[0].units)[0]
        return Ruling(verdict, NOTHING_FOUND, nearest=nearest)
    located = [locate(quotation, hits) for quotation in opinion.quotations if quotation.strip()]
    found = [place for place in located if place]
    passages = passages_of(found)
    if not found or len(found) < len(located):
        fault = "quoted words that are not in the evidence" if located else "quoted no evidence"
        message = f"The chat model called this {verdict}, but {fault}."
        return Ruling(Verdict.DOUBTFUL, message, passages)
    where = passages[0].where
    reason = "".join(filter(str.isprintable, shorten(opinion.reason, 300, placeholder="…")))
    quoted = " ".join(hit.source.reading(units) for hit, units in found)
    related = set(terms(quoted)) & set(terms(f"{statement.context} {statement.text}"))
    if verdict is Verdict.DOUBTFUL or not related:
        message = f"{where}, leaves this in doubt. {reason}".strip()
        return Ruling(Verdict.DOUBTFUL, message, passages)
    if verdict is Verdict.SUPPORTED:
        return Ruling(verdict, f"{where}, backs this. {reason}".strip(), passages)
    fix = minimal_fix(statement.text, opinion.correction, quoted)
    message = f"{where}, says otherwise. {reason}".strip()
    return Ruling(verdict, message, passages, focus=fix.span if fix else None, fix=fix)
