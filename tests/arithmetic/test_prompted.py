import asyncio
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dac import DacError
from dac.arithmetic.prompted import attempt, final_number
from support import run
from support.chat_server import ChatServer, failure


def flawless(prompt):
    if cut := re.match(r"Cut the string (\d+)", prompt):
        half = (len(cut[1]) + 1) // 2
        return f"{cut[1][:half]},{cut[1][half:]}"
    sum_ = re.search(r"Compute ([-\d *+^]+)\.", prompt)[1]
    return f"Scribbles.\nAnswer: {eval(sum_.replace('^', '**'))}"


class Model:
    """Flawless, but for the prompts that hold a key of `slips`."""

    def __init__(self, slips=()):
        self.slips = dict(slips)
        self.prompts = []

    async def __call__(self, prompt):
        self.prompts.append(prompt)
        return next((v for k, v in self.slips.items() if k in prompt), None) or flawless(prompt)


@given(st.integers(-(10**9), 10**20 - 1), st.integers(-(10**6), 10**6))
def test_a_flawless_model_is_never_blamed(a, b):
    result = asyncio.run(attempt(str(a), str(b), Model()))
    assert result.answer == result.product == str(a * b)
    assert result.first_wrong_step is None


async def test_a_slip_is_shown_where_it_was_made_and_is_not_corrected():
    result = await attempt("1234", "-5678", Model({"12 * 78": "946", "34 * 78": "2,650"}))
    assert result.first_wrong_step == "12 × 78 is 936, but it gave 946."
    assert (result.product, result.answer) == ("-7006652", "-7007650")
    marked = [line for line in result.working.splitlines() if "wrong" in line]
    assert marked == ["├─ 12 × 78 = 946  [shift 2, wrong]", "└─ 34 × 78 = 2650  [wrong]"]


@pytest.mark.parametrize(
    ("slips", "answer", "step"),
    [
        ({"10^2": "Answer: 1"}, "1", "670 × 10^2 + 335 is 67335, but it gave 1."),
        ({"1005": "10, 5"}, "7035", "asked to split 1005 in two, it gave 10 and 5."),
        ({"1005": "1005, 1005"}, None, "asked to split 1005 in two, it gave 1005 and 1005."),
        ({"1005": "No."}, None, "asked to split 1005 in two, it gave no digits."),
        ({"10 * 67": "Sorry."}, None, "10 × 67 is 670, but it gave no whole number."),
        ({"string 1005": "1,005"}, "67335", None),
    ],
)
async def test_each_stage_is_checked(slips, answer, step):
    result = await attempt("1005", "67", Model(slips))
    assert (result.answer, result.first_wrong_step) == (answer, step)


async def test_merge_sees_final_answers_only_but_for_the_ablation():
    apart, together = Model(), Model()
    await attempt("1234", "56", apart)
    await attempt("1234", "56", together, disentangled=False)
    assert apart.prompts[:-1] == together.prompts[:-1]
    assert [re.findall(r"\d+", prompt) for prompt in apart.prompts] == [
        ["1234"], ["12", "56"], ["34", "56"], ["672", "10", "2", "1904"],
    ]  # fmt: skip
    assert "Scribbles" not in apart.prompts[-1]
    assert "12 * 56:\nScribbles" in together.prompts[-1]


async def test_past_twenty_digits_nothing_is_asked():
    model = Model()
    with pytest.raises(DacError, match="at most 20 digits"):
        await attempt("1" * 21, "2", model)
    assert model.prompts == []


@pytest.mark.parametrize(
    ("reply", "number"),
    [
        ("12 * 13 = 156.", "156"),
        ("**Answer:** 1,560\nThat took 3 steps.", "1560"),
        ("Answer: 1. No.\nAnswer: 12 * 13 = 156", "156"),
        (r"\boxed{1{,}560}", "1560"),
        ("Answer: 156.0", "156"),
        ("Answer: 15.6", None),
        ("", None),
    ],
)
def test_the_number_in_a_reply(reply, number):
    assert final_number(reply) == number


def test_the_command_shows_the_first_wrong_step_and_then_the_exact_product():
    def answer(request):
        return "946" if "12 * 78" in request.prompt else flawless(request.prompt)

    with ChatServer(answer) as server:
        result = run("multiply", "-1234", "5678", "--judge", "openai", "--steps", env=server.env)
    assert result.stdout.splitlines()[-2:] == [
        "The model answered -7007652. First wrong step: 12 × 78 is 936, but it gave 946.",
        "-7006652",
    ]
    assert (result.returncode, result.stderr) == (0, "7 calls, 91 tokens\n")


def test_a_failing_server_is_an_error_but_the_product_still_comes():
    with ChatServer(lambda _: failure(401, "Bad key")) as server:
        result = run("multiply", "1234", "5678", "--judge", "openai", env=server.env)
    assert (result.returncode, result.stdout, len(server.requests)) == (2, "7006652\n", 1)
    assert result.stderr.startswith("error: ")
