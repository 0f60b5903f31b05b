"""Long multiplication for the strategies: section 5.1 of the paper."""

from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from dac.arithmetic.prompted import attempt, final_number
from dac.arithmetic.task import THRESHOLD
from dac.experiments.baselines import Problem, chain_of_thought
from dac.experiments.cases import Pair
from dac.experiments.runner import Outcome
from dac.judges.chat.client import ChatClient
from dac.judges.chat.forms import AnyCase, Form, fill_in
from dac.judges.chat.replies import BadReplyError

STEPS = 60  # The most that decomposed prompting may take for one pair, at all levels together.

_DECOMPOSE = """\
You multiply a and b by handing one step at a time to a handler, which sees only its operands. \
"steps" lists the steps so far, with their results. Choose the next one.

- split [x]: the high and the low half of the digits of x
- multiply [x, y]: x times y, for numbers shorter than a and b
- shift [x, n]: x times 10 to the power n
- add [x, y, ...]: the sum
- finish [x]: x is the product of a and b

For 123 and 45: split [123] gives 12, 3; multiply [12, 45] gives 540; multiply [3, 45] gives 135; \
shift [540, 1] gives 5400; add [5400, 135] gives 5535; finish [5535]."""
_HANDLERS = {
    "multiply": "Multiply the operands.",
    "shift": "Multiply the first operand by 10 to the power of the second.",
    "add": "Add up the operands.",
}


def _digits(text: str) -> str:
    if (number := final_number(text)) is None:
        raise ValueError("no whole number")
    return number


# The pattern only guides the server: "1,234" from one that ignores it is an answer too.
Digits = Annotated[str, Field(json_schema_extra={"pattern": "^[0-9]+$"}), AfterValidator(_digits)]


class Number(Form):
    answer: Digits = Field(description="the result, as a string of digits")


class Halves(Form):
    high: str = Field(description="the first half of the digits")
    low: str = Field(description="the second half, with any leading zeros")


class Step(Form):
    handler: Annotated[Literal["split", "multiply", "shift", "add", "finish"], AnyCase] = Field(
        description="split, multiply, shift, add or finish"
    )
    operands: list[Digits] = Field(
        description="a list of strings of digits", min_length=1, json_schema_extra={"maxItems": 8}
    )


def whole(client: ChatClient, pair: Pair) -> Problem:
    """The pair undivided, as the baselines get it."""
    return Problem(client, "What is a times b?", {"a": str(pair.a), "b": str(pair.b)}, Number)


async def divide_and_conquer(client: ChatClient, pair: Pair, disentangled: bool) -> Outcome:
    a, b = str(pair.a), str(pair.b)
    result = await attempt(
        a, b, client.ask, concurrency=client.concurrency, disentangled=disentangled
    )
    if result.answer is None:
        raise BadReplyError("One of the chat model's replies held no usable number or split.")
    return Outcome(result.answer)


async def decomposed(client: ChatClient, pair: Pair) -> Outcome:
    """A decomposer picks each step from the results so far, and calls a handler or itself."""
    budget = iter(range(STEPS))

    async def product(a: str, b: str) -> str:
        steps: list[dict[str, object]] = []
        for _ in budget:
            step = await fill_in(client, Step, _DECOMPOSE, {"a": a, "b": b, "steps": steps})
            if step.handler == "finish":
                return step.operands[0]
            steps.append(step.model_dump() | {"result": await handle(step, len(a + b))})
        raise BadReplyError(f"The chat model did not finish within {STEPS} steps.")

    async def handle(step: Step, digits: int) -> str:
        material, sizes = {"operands": step.operands}, [len(x) for x in step.operands]
        if step.handler == "split":
            halves = await fill_in(client, Halves, "Cut the operand in the middle.", material)
            return f"{halves.high}, {halves.low}"
        smaller = len(sizes) == 2 and sum(sizes) < digits
        if step.handler == "multiply" and smaller and max(sizes) > THRESHOLD:
            return await product(*step.operands)
        return await chain_of_thought(Problem(client, _HANDLERS[step.handler], material, Number))

    return Outcome(await product(str(pair.a), str(pair.b)))
