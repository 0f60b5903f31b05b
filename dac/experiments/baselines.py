"""The paper's baselines. Each takes any problem that has one short answer."""

import asyncio
from collections import Counter
from collections.abc import Coroutine, Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Annotated, Any, TypeVar

from pydantic import Field, create_model

from dac.judges.chat.client import ChatClient
from dac.judges.chat.forms import F, Form, fill_in
from dac.judges.chat.replies import BadReplyError

T = TypeVar("T")

SAMPLES = 5  # Of self-consistency.
DEPTH, BRANCHES, BEAM = 3, 3, 2  # Of the tree of thoughts.
SUBQUESTIONS = 12  # The most that least-to-most is asked for.

Reasoning = Annotated[str, Field(description="your reasoning, step by step")]


@dataclass(frozen=True)
class Problem:
    """`form` has one field, `answer`."""

    client: ChatClient
    question: str
    material: Mapping[str, object]
    form: type[Form]

    async def ask(self, form: type[F], how: str, sample: int | None = None, **more: object) -> F:
        instruction = f"{self.question}\n\n{how}"
        return await fill_in(self.client, form, instruction, {**self.material, **more}, sample)

    async def answer(self, how: str, **more: object) -> str:
        return str(dict(await self.ask(self.form, how, None, **more))["answer"])

    async def reason(self, sample: int | None = None) -> tuple[str, str]:
        """The reasoning, and the answer that it led to."""
        how = "Think it through step by step before you answer."
        reply = dict(await self.ask(_reasoned(self.form), how, sample))
        return reply["reasoning"], reply["answer"]


@cache
def _reasoned(form: type[Form]) -> type[Form]:
    """The reasoning has to come first, which a subclass could not arrange."""
    answer = form.model_fields["answer"]
    fields: dict[str, Any] = {"reasoning": (Reasoning, ...), "answer": (answer.annotation, answer)}
    return create_model("Reasoned", __base__=Form, **fields)


async def input_output(problem: Problem) -> str:
    return await problem.answer("Give the answer at once, with no reasoning.")


async def chain_of_thought(problem: Problem) -> str:
    return (await problem.reason())[1]


async def self_consistency(problem: Problem) -> str:
    """A vote among sampled chains. An unusable one abstains, and a tie goes to the earliest."""

    async def vote(sample: int) -> str | BadReplyError:
        try:
            return (await problem.reason(sample))[1]
        except BadReplyError as error:
            return error

    votes = await _together(vote(sample) for sample in range(1, SAMPLES + 1))
    if cast := Counter(vote for vote in votes if isinstance(vote, str)):
        return cast.most_common(1)[0][0]
    raise BadReplyError(str(votes[0]))


class Proposals(Form):
    next_thoughts: list[str] = Field(
        description=f"a list of {BRANCHES} different next steps, each one or two sentences",
        min_length=1,
        json_schema_extra={"maxItems": BRANCHES},
    )


class Rating(Form):
    rating: int = Field(description="a whole number from 1 (wrong) to 10 (sure)", ge=1, le=10)


async def tree_of_thoughts(problem: Problem) -> str:
    """Breadth-first search: propose next thoughts, rate each path, and keep the best few."""

    async def extend(path: list[str]) -> list[list[str]]:
        how = "Do not answer yet. Propose other ways to take the thoughts so far one step further."
        proposals = await problem.ask(Proposals, how, thoughts=path)
        return [[*path, thought] for thought in dict.fromkeys(proposals.next_thoughts[:BRANCHES])]

    async def rate(path: list[str]) -> int:
        how = "Do not answer yet. Rate how likely these thoughts are to lead to the right answer."
        return (await problem.ask(Rating, how, thoughts=path)).rating

    beam: list[list[str]] = [[]]
    for _ in range(DEPTH):
        paths = [path for paths in await _together(map(extend, beam)) for path in paths]
        rated = zip(await _together(map(rate, paths)), paths, strict=True)
        beam = [path for _, path in sorted(rated, key=lambda pair: -pair[0])[:BEAM]]
    return await problem.answer("Answer in the light of the thoughts.", thoughts=beam[0])


class Subquestions(Form):
    subquestions: list[str] = Field(
        description=f"a list of at most {SUBQUESTIONS} simpler questions, easiest first",
        min_length=1,
        json_schema_extra={"maxItems": SUBQUESTIONS},
    )


class Subanswer(Form):
    subanswer: str = Field(description="the answer to the subquestion, with a brief reason")


async def least_to_most(problem: Problem) -> str:
    """List simpler questions, then answer them in turn, each with all earlier answers in view."""
    how = "Do not answer yet. List the simpler questions whose answers would settle this one."
    solved: list[dict[str, str]] = []
    for question in (await problem.ask(Subquestions, how)).subquestions:
        how = "For now answer only the subquestion. You may build on those already solved."
        reply = await problem.ask(Subanswer, how, solved=solved, subquestion=question)
        solved.append({"subquestion": question, "subanswer": reply.subanswer})
    return await problem.answer("Answer from the solved subquestions.", solved=solved)


async def _together(calls: Iterable[Coroutine[Any, Any, T]]) -> list[T]:
    """Unlike asyncio.gather, leaves nothing running after a failure."""
    try:
        async with asyncio.TaskGroup() as group:
            tasks = [group.create_task(call) for call in calls]
    except ExceptionGroup as errors:
        raise errors.exceptions[0] from None
    return [task.result() for task in tasks]
