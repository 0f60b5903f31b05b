"""The paper's strategies by name, for each task that it applies them to, in its tables' order."""

from collections.abc import Awaitable, Callable
from functools import partial

from dac.experiments import baselines, multiplication, verification
from dac.experiments.baselines import Problem
from dac.experiments.cases import Case, Pair
from dac.experiments.runner import Outcome
from dac.judges.chat.client import ChatClient

Baseline = Callable[[Problem], Awaitable[str]]


async def _verify(baseline: Baseline, client: ChatClient, case: Case) -> Outcome:
    return verification.outcome(await baseline(verification.whole(client, case)))


async def _multiply(baseline: Baseline, client: ChatClient, pair: Pair) -> Outcome:
    return Outcome(await baseline(multiplication.whole(client, pair)))


VERIFICATION: dict[str, Callable[[ChatClient, Case], Awaitable[Outcome]]] = {
    "io": partial(_verify, baselines.input_output),
    "cot": partial(_verify, baselines.chain_of_thought),
    "cot-sc": partial(_verify, baselines.self_consistency),
    "tot": partial(_verify, baselines.tree_of_thoughts),
    "ltm": partial(_verify, baselines.least_to_most),
    "dac-no-dp": partial(verification.divide_and_conquer, disentangled=False),
    "dac": partial(verification.divide_and_conquer, disentangled=True),
}
MULTIPLICATION: dict[str, Callable[[ChatClient, Pair], Awaitable[Outcome]]] = {
    "io": partial(_multiply, baselines.input_output),
    "cot": partial(_multiply, baselines.chain_of_thought),
    "cot-sc": partial(_multiply, baselines.self_consistency),
    "ltm": partial(_multiply, baselines.least_to_most),
    "dep": multiplication.decomposed,
    "dac-no-dp": partial(multiplication.divide_and_conquer, disentangled=False),
    "dac": partial(multiplication.divide_and_conquer, disentangled=True),
}
