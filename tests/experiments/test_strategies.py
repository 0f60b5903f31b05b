"""Each strategy does what its name says, as the requests that it sends show."""

import json
import math
import re

import pytest

from dac.cache import Cache
from dac.errors import DacError
from dac.experiments.cases import Case, Pair
from dac.experiments.strategies import MULTIPLICATION, VERIFICATION
from dac.experiments.verification import BAD_SPLIT
from dac.findings import Stats
from dac.judges.chat.client import ChatClient
from support.chat_server import ChatServer, failure

STATEMENTS = ["Apples cost 3 euros.", "Boats sank by 4%.", "Cows flew home."]
CASE = Case(
    id="1", group="1", evidence="The almanac.", draft=" ".join(STATEMENTS), label="contradicted"
)
PAIR = Pair(id="1", group="1", a=12034, b=56789)


async def play(strategy, model, item=CASE):
    """`model` answers a request with a form's fields. Gives the outcome and the requests."""

    def answer(request):
        reply = model(request)
        return json.dumps(reply) if isinstance(reply, dict) else reply

    strategies = VERIFICATION if isinstance(item, Case) else MULTIPLICATION
    with ChatServer(answer) as server:
        client = ChatClient(server.settings(), Cache(None), Stats())
        try:
            return await strategies[strategy](client, item), server.requests
        finally:
            await client.close()


def checker(request, split=STATEMENTS):
    if request.fields == ["statements"]:
        return {"statements": split}
    if statement := request.material.get("statement"):
        answer = "contradicts" if "Boats" in statement else "aligned"
        return {"reasoning": f"Musing on {statement[0]}", "answer": answer}
    return {"answer": "contradicts" if "contradicts" in request.prompt else "aligned"}


@pytest.mark.parametrize("task", ["hallucination", "article"])
async def test_no_subtask_sees_another_and_merge_sees_only_answers(task):
    case = CASE.model_copy(update={"task": task})
    outcome, (divide, *solves, merge) = await play("dac", checker, case)
    assert (outcome.answer, outcome.note) == ("contradicted", "")
    assert divide.material == {"text": CASE.draft}
    assert sorted(request.material["statement"] for request in solves) == STATEMENTS
    for request in solves:
        assert sum(statement in request.text for statement in STATEMENTS) == 1
        assert "almanac" in request.text
        assert "Musing" not in request.text
    assert merge.material == {"results": ["aligned", "contradicts", "aligned"]}
    assert not re.search("Apples|Boats|Cows|Musing|almanac", merge.text)
    assert ("news article" in merge.text) == (task == "article")


async def test_without_the_principle_merge_sees_inputs_and_reasoning():
    _, (*_, merge) = await play("dac-no-dp", checker)
    for seen in (*STATEMENTS, "Musing on A", "Musing on B", "Musing on C", "almanac"):
        assert seen in merge.text


async def test_the_answer_is_the_models_own_merge():
    def stubborn(request):
        return {"answer": "aligned"} if "results" in request.material else checker(request)

    assert (await play("dac", stubborn))[0].answer == "supported"


@pytest.mark.parametrize(
    "split",
    [
        STATEMENTS[::2],
        [*STATEMENTS, "Dogs sang."],
        STATEMENTS[::-1],
        [statement.replace("4%", "4") for statement in STATEMENTS],
        [statement.replace("3", "-3") for statement in STATEMENTS],
        [],
    ],
)
async def test_a_split_that_drops_or_invents_text_is_caught(split):
    outcome, (_, *solves, _) = await play("dac", lambda request: checker(request, split))
    assert (outcome.answer, outcome.note) == ("contradicted", BAD_SPLIT)
    assert sorted(request.material["statement"] for request in solves) == STATEMENTS


async def test_a_faithful_split_of_the_models_own_is_used():
    split = ["Apples cost 3 euros. Boats sank by 4%", "Cows flew home"]
    outcome, (_, *solves, _) = await play("dac", lambda request: checker(request, split))
    assert not outcome.note
    assert sorted(request.material["statement"] for request in solves) == split


@pytest.mark.parametrize(("name", "fields"), [("io", ["answer"]), ("cot", ["reasoning", "answer"])])
async def test_io_answers_at_once_and_cot_reasons_first(name, fields):
    outcome, (request,) = await play(name, lambda _: {"reasoning": "So.", "answer": "aligned"})
    assert (outcome.answer, request.fields) == ("supported", fields)
    assert request.material == {"document": CASE.evidence, "summary": CASE.draft}


async def test_self_consistency_takes_the_majority_of_sampled_chains():
    votes = {1: "111", 2: "1,222", 3: "none", 4: "1222", 5: "333"}
    outcome, requests = await play(
        "cot-sc", lambda request: {"reasoning": "", "answer": votes[request.body["seed"]]}, PAIR
    )
    assert outcome.answer == "1222"
    assert [request.body["temperature"] for request in requests] == [0.7] * 5


@pytest.mark.parametrize("others", ["Hm.", {"reasoning": "", "answer": "aligned"}])
async def test_self_consistency_fails_with_no_votes_or_with_a_vote_lost_in_transit(others):
    first = "Hm." if others == "Hm." else failure(500, "Down.")
    with pytest.raises(DacError, match=r"not the JSON|Down"):
        await play("cot-sc", lambda request: first if request.body["seed"] == 1 else others)


async def test_tree_of_thoughts_keeps_a_runner_up_that_later_wins():
    ratings = {"a": 9, "b": 8, "bc": 9, "bca": 10}

    def model(request):
        rating = ratings.get("".join(request.material["thoughts"]), 1)
        return {"next_thoughts": ["a", "b", "c"], "rating": rating, "answer": "aligned"}

    _, requests = await play("tot", model)
    extended = [r.material["thoughts"] for r in requests if r.fields == ["next_thoughts"]]
    assert sorted(extended) == [[], ["a"], ["a", "a"], ["b"], ["b", "c"]]
    assert requests[-1].material["thoughts"] == ["b", "c", "a"]


@pytest.mark.parametrize(("item", "answer"), [(CASE, "aligned"), (PAIR, "1")])
async def test_least_to_most_builds_on_each_earlier_answer(item, answer):
    def model(request):
        subanswer = f"A{request.material.get('subquestion')}"
        return {"subquestions": ["1", "2", "3"], "subanswer": subanswer, "answer": answer}

    _, (_, *requests) = await play("ltm", model, item)
    seen = [[step["subanswer"] for step in request.material["solved"]] for request in requests]
    assert seen == [[], ["A1"], ["A1", "A2"], ["A1", "A2", "A3"]]


def decomposer(request):
    material = request.material
    if "operands" in material:
        x, *others = material["operands"]
        if request.fields == ["high", "low"]:
            return {"high": x[:-1], "low": x[-1]}
        numbers = [int(n) for n in (x, *others)]
        if "to the power" in request.text:
            numbers[1] = 10 ** numbers[1]
        return {
            "reasoning": "",
            "answer": (sum if "Add up" in request.text else math.prod)(numbers),
        }
    results = [step["result"] for step in material["steps"]]
    halves = results[0].split(", ") if results else []
    handler, *operands = [
        ["split", material["a"]],
        ["multiply", *halves[:1], material["b"]],
        ["multiply", *halves[1:], material["b"]],
        ["shift", *results[1:2], "1"],
        ["add", *results[2:4]],
        ["finish", *results[4:]],
    ][len(results)]
    return {"handler": handler, "operands": operands}


async def test_decomposed_prompting_calls_handlers_and_itself():
    outcome, requests = await play("dep", decomposer, Pair(id="1", group="1", a=1234, b=56))
    assert outcome.answer == str(1234 * 56)
    assert {request.material.get("a") for request in requests} == {"1234", "123", None}
    assert {"operands": ["12", "56"]} in [request.material for request in requests]


async def test_a_decomposer_that_never_finishes_is_stopped():
    step = {"handler": "split", "operands": ["12"], "high": "1", "low": "2"}
    with pytest.raises(DacError, match="did not finish"):
        await play("dep", lambda _: step, PAIR)


def calculator(request):
    if cut := re.search(r"Cut the string (\d+)", request.prompt):
        return f"{cut[1][:-2]},{cut[1][-2:]}"
    terms = re.search(r"Compute ([\d *^+]+)", request.prompt)[1].split("+")
    powers = (re.findall(r"(\d+)(?:\^(\d+))?", term) for term in terms)
    total = sum(math.prod(int(n) ** int(power or 1) for n, power in term) for term in powers)
    return f"Musing.\nAnswer: {total}"


@pytest.mark.parametrize("name", ["dac", "dac-no-dp"])
async def test_multiplication_shows_merge_the_reasoning_only_in_the_ablation(name):
    outcome, requests = await play(name, calculator, PAIR)
    assert outcome.answer == str(PAIR.a * PAIR.b)
    entangled = [request for request in requests if "Musing" in request.text]
    merges = [request for request in requests if "10^" in request.text]
    assert len(merges) == 4
    assert entangled == ([] if name == "dac" else merges)
