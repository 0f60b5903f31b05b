import asyncio
import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import dac
from dac.arithmetic.task import Multiplication, Pair
from dac.arithmetic.working import working
from dac.arithmetic.written import multiplication_at
from dac.drafts.draft import read_draft
from dac.verify.calculations import wrong_calculations
from support import run

integers = st.integers(-(10**60), 10**60)
digits = st.text("0019", min_size=1, max_size=24)


def square_of_nines(n):
    return "9" * (n - 1) + "8" + "0" * (n - 1) + "1"


@given(integers, integers, st.sampled_from(["", ",", "_", "+"]))
def test_the_product_is_exact(a, b, style):
    assert dac.multiply(a, b) == a * b
    assert dac.multiply(f"{a:{style}}", str(b)) == dac.multiply(a, str(b)) == str(a * b)


@pytest.mark.parametrize(
    "operand",
    ["1 234 567", "1\u202f234\u202f567", "1'234'567", "1.234.567", "12,34,567", " 001234567\n"],
)
def test_operands_as_people_write_them(operand):
    assert dac.multiply(operand, "−2") == "-2469134"


@pytest.mark.parametrize(
    "operand",
    ["", "-", "1.5", "1.234", "1,5", "12,34", "1,234 567", "1e5", "0x10", "--1", "٣", 1.0],
)
def test_anything_else_is_refused(operand):
    with pytest.raises(dac.DacError, match="not a whole number"):
        dac.multiply(operand, "2")


def test_the_limit_is_a_million_digits():
    assert dac.multiply("9" * 10**6, "9" * 10**6) == square_of_nines(10**6)
    with pytest.raises(dac.DacError, match="limit of 1,000,000 digits"):
        dac.multiply("2", "9" * (10**6 + 1))


@given(digits, digits, st.integers(1, 5))
def test_the_task_is_exact_and_no_leaf_passes_the_threshold(a, b, threshold):
    async def steps():
        solver = dac.Solver(Multiplication(threshold), threshold=threshold)
        return [step async for step in solver.steps(Pair(a, b))]

    for step in asyncio.run(steps()):
        assert int(step.answer.value) == int(step.problem.a) * int(step.problem.b)
        assert step.answer.parts or step.problem.size <= threshold


async def test_the_tree():
    assert await working("-1,005", "67") == (
        "1005 × 67 = 67335\n"
        "├─ 10 × 67 = 670  [shift 2]\n"
        "└─ 05 × 67 = 335\n"
        "Each product is the sum of those under it, shifted left as marked.\n"
        "One operand is negative, so the product changes sign."
    )
    assert await working("7", "8") == "7 × 8 = 56"


@pytest.mark.parametrize("length", [5, 16, 17, 100, 100_000])
async def test_any_tree_is_short_and_raises_no_alarm_in_a_draft(length):
    tree = await working(("1203" * length)[:length], "7" * length)
    assert len(tree.splitlines()) <= 86
    assert ("folded" in tree) == (length > 16)
    assert wrong_calculations([read_draft(Path("a.txt"), tree)]) == []


@pytest.mark.parametrize(
    ("arguments", "product"),
    [
        (["-12", "-1,000"], "12000"),
        (["12", "-13", "--steps"], "-156"),
        (["--steps", "-0", "5"], "0"),
        (["--", "-3", "4"], "-12"),
        (["9" * 100_000, "9" * 100_000, "--steps"], square_of_nines(100_000)),
    ],
    ids=range(5),
)
def test_the_command_ends_on_the_product(arguments, product):
    result = run("multiply", *arguments)
    assert (result.returncode, result.stdout.splitlines()[-1]) == (0, product)
    assert ("×" in result.stdout) == ("--steps" in arguments)


def test_the_command_refuses_a_fraction():
    result = run("multiply", "1.5", "2")
    assert (result.returncode, result.stdout) == (2, "")
    assert result.stderr.startswith("error: '1.5' is not a whole number.")


def at_cursor(marked):
    text = marked.replace("|", "")
    written = multiplication_at(text, marked.index("|"))
    return written and written.completion(text).apply(text)


@pytest.mark.parametrize("sign", ["×", "*", "x", "·", r"\times", r"\cdot", r"\*"])
def test_each_sign_at_each_offset(sign):
    text = f"😀\r\nSo 1234 {sign} 1000 is big."
    start, end = re.search("1234.*1000", text).span()
    hits = [n for n in range(len(text) + 1) if multiplication_at(text, n)]
    assert hits == list(range(start, end + 1))
    assert multiplication_at(text, start).product() == "1234000"


@pytest.mark.parametrize(
    ("marked", "completed"),
    [
        ("|1,234 × 1000.", "1,234 × 1000 = 1,234,000."),
        ("1000 x 1 2|34", "1000 x 1 234 = 1 234 000"),
        ("|1,23,456*100", "1,23,456*100 = 1,23,45,600"),
        ("|1.234.567 × 2", "1.234.567 × 2 = 2.469.134"),
        (r"$1{,}234 |\times 10$", r"$1{,}234 \times 10 = 12{,}340$"),
        (r"$1\,234|\times10$", r"$1\,234\times10 = 12\,340$"),
        ("(−12 |× 13)", "(−12 × 13 = −156)"),
        ("- 12 |× -13", "- 12 × -13 = -156"),
        ("* 12 |* 13", "* 12 * 13 = 156"),
        ("**12 |× 13**", "**12 × 13 = 156**"),
        ("12 × 13 =|", "12 × 13 = 156"),
        ("12 × 13 = |\n", "12 × 13 = 156\n"),
        ("12 × 13 = 16|5.", "12 × 13 = 156."),
        ("|12 × 13 = 120 + 36", "12 × 13 = 156 = 120 + 36"),
        ("|12 × 13 = the area", "12 × 13 = 156 = the area"),
        ("2 × 3 and 4 |× 5", "2 × 3 and 4 × 5 = 20"),
        ("In 2020 100 |× 3", "In 2020 100 × 3 = 300"),
    ],
)
def test_the_product_goes_in_as_the_writer_groups_digits(marked, completed):
    assert at_cursor(marked) == completed


@pytest.mark.parametrize(
    "marked",
    [
        "1.5 |× 2", "2 |× 1.5", "2 |× 3 × 4", "2 × 3 × |4", "1 + 2 |× 3", "2 |× 3 + 1", "2 |× 10^6",
        "0|x10", "A4 |x 2", "2 |× 5%", "12 |×\n13", "2 *|* 3", "|",
    ],
)  # fmt: skip
def test_no_action_where_the_product_would_be_false(marked):
    assert at_cursor(marked) is None


@pytest.mark.parametrize("brick", ["7", "1,", "123 ", "1x", "12,"])
def test_a_wall_is_read_to_its_end(brick):
    """In quadratic time this would not end."""
    text = brick * (400_000 // len(brick)) + "; so 12 × 13"
    assert multiplication_at(text, len(text)).product() == "156"
