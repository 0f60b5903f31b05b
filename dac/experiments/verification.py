"""Hallucination detection and article verification: sections 5.2 and 5.3 of the paper."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import Field

from dac.errors import DacError
from dac.experiments.baselines import Problem
from dac.experiments.cases import Case
from dac.experiments.runner import Outcome
from dac.findings import Verdict
from dac.judges.chat.client import ChatClient
from dac.judges.chat.forms import AnyCase, Form, fill_in
from dac.judges.chat.wording import tokens
from dac.solver import Solver
from dac.text import sentences

BAD_SPLIT = "The model's split changed the text, so dac's own sentences were used."

_CHECK = "You look for factual contradictions. Does the {} contradict the document anywhere?"
_DIVIDE = "Cut the text into its sentences. Copy each exactly. Leave nothing out and add nothing."
_MERGE = {
    "hallucination": (
        "Each statement of a summary was checked against a document, with these results. "
        "Going by them, does any of the statements contradict the document?"
    ),
    "article": (
        "Some statements were checked against a document, with these results. Joined together, "
        "they are a news article. Going by the results, does the article contradict the document?"
    ),
}
_NOUN = {"hallucination": "summary", "article": "article"}
_WRITE = (
    "Write a news article of five to eight sentences, as test material for fact-checkers. Its main "
    "point is the claim, which it states as true whatever the document says. Take every other "
    "detail from the document, and never correct or question the claim."
)


class Choice(Form):
    # Two answers, as in the paper. The product's judge has more.

    answer: Annotated[Literal["aligned", "contradicts"], AnyCase] = Field(
        description='"aligned" if all surely agrees with the document, otherwise "contradicts"'
    )


class Split(Form):
    statements: list[str] = Field(description="a list of the sentences, in order")


class Article(Form):
    article: str = Field(description="the article, in plain text", min_length=1)


def whole(client: ChatClient, case: Case) -> Problem:
    """The case undivided, as the baselines get it."""
    noun = _NOUN[case.task]
    return Problem(client, _CHECK.format(noun), _material(case) | {noun: case.draft}, Choice)


def outcome(choice: str, note: str = "") -> Outcome:
    verdict = Verdict.SUPPORTED if choice == "aligned" else Verdict.CONTRADICTED
    return Outcome(verdict.value, note=note)


def _material(case: Case) -> dict[str, object]:
    return {"document": case.document} | ({"text_before": case.context} if case.context else {})


@dataclass(frozen=True)
class Checked:
    statement: str
    answer: str
    reasoning: str = ""


class Verification:
    """Unless `disentangled`, merge also sees each sub-task's input and reasoning."""

    def __init__(self, client: ChatClient, case: Case, disentangled: bool) -> None:
        self.note = ""
        self._client = client
        self._case = case
        self._disentangled = disentangled

    def size(self, text: str) -> int:
        return len(text)

    async def divide(self, text: str) -> list[str]:
        split = await fill_in(self._client, Split, _DIVIDE, {"text": text})
        statements = [statement for statement in split.statements if tokens(statement)]
        if tokens(" ".join(statements)) == tokens(text):
            return statements
        self.note = BAD_SPLIT
        text = " ".join(text.split())
        return [span.of(text) for span in sentences.split(text)]

    async def solve(self, statement: str) -> Checked:
        material = _material(self._case) | {"statement": statement}
        problem = Problem(self._client, _CHECK.format("statement"), material, Choice)
        reasoning, answer = await problem.reason()
        return Checked(statement, answer, reasoning)

    async def merge(self, text: str, parts: Sequence[Checked]) -> Checked:
        material: dict[str, object] = {"results": [part.answer for part in parts]}
        if not self._disentangled:
            material = _material(self._case) | {"results": [vars(part) for part in parts]}
        merged = await fill_in(self._client, Choice, _MERGE[self._case.task], material)
        return Checked(text, merged.answer)


async def divide_and_conquer(client: ChatClient, case: Case, disentangled: bool) -> Outcome:
    task = Verification(client, case, disentangled)
    checked = await Solver(task, concurrency=client.concurrency).solve(case.draft)
    return outcome(checked.answer, task.note)


def require_draft(case: Case) -> None:
    if not tokens(case.draft):
        raise DacError("The case has no draft, so there is nothing to judge.")


async def write_article(client: ChatClient, case: Case) -> Outcome:
    material = {"document": case.document, "claim": case.draft}
    return Outcome((await fill_in(client, Article, _WRITE, material)).article)
