import json
from pathlib import Path

import docx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dac.drafts.draft import read_draft
from dac.verify.calculations import wrong_calculations
from support import run, write


def found(text, name="draft.md"):
    return wrong_calculations([read_draft(Path(name), text)])


def corrected(text, name="draft.md"):
    for finding in reversed(found(text, name)):
        text = finding.fix.apply(text)
    return text


def versions(case):
    """From "⟦wrong→right⟧": the text as written, and as it should be."""
    head, rest = case.split("⟦")
    change, tail = rest.split("⟧")
    return [head + number + tail for number in change.split("→")]


CATCHES = r"""
12 × 13 = ⟦165→156⟧
So 12 x 13 = ⟦165→156⟧.
12x13=⟦165→156⟧
12 * 13 = ⟦165→156⟧, as we saw.
12 \* 13 = ⟦165→156⟧
12 · 13 = ⟦165→156⟧
123456789·987654321 = ⟦121932631112635268→121932631112635269⟧
2*3*4 = ⟦25→24⟧
2 + 2 = ⟦5→4⟧
17 + 25 = ⟦40→42⟧
25 × 4 = ⟦110→100⟧
100 - 37 = ⟦73→63⟧
100 − 37 = ⟦73→63⟧
100 – 37 = ⟦73→63⟧
37 − 100 = ⟦63→−63⟧
37 - 100 = ⟦-73→-63⟧
-12 × 13 = ⟦156→-156⟧
12 × -13 = ⟦-165→-156⟧
2024 - 1998 = ⟦36→26⟧
144 ÷ 12 = ⟦14→12⟧
100 / 8 = ⟦14→12.5⟧
100 ÷ 3 = ⟦35.3→33.33⟧
2 + 3 × 4 = ⟦20→14⟧
(2 + 3) × 4 = ⟦14→20⟧
The area (12 × 13 = ⟦165→156⟧) is small.
120 + 340 + 95 = ⟦565→555⟧
1,234 × 5,678 = ⟦7,006,552→7,006,652⟧
1,234 × 5,678 = ⟦7006552→7006652⟧
1234 × 5678 = ⟦7,006,552→7,006,652⟧
1,234 × 5,678 = ⟦8,000,000→7,006,652⟧
1,200 + 900 = ⟦210→2,100⟧
12 345 × 2 = ⟦24 790→24 690⟧
12'345 × 2 = ⟦24'790→24'690⟧
1,23,456 × 100 = ⟦1,23,45,700→1,23,45,600⟧
1.234.567 × 2 = ⟦2.469.234→2.469.134⟧
2,5 × 3 = ⟦8,5→7,5⟧
2.5 × 3 = ⟦8.5→7.5⟧
1.25 + 2.25 = ⟦3.75→3.50⟧
$19.99 × 3 = $⟦59.79→59.97⟧
£1,200 + £300 = £⟦1,600→1,500⟧
$5 million + $3 million = $⟦12→8⟧ million
1,200 × 3,000 = ⟦4.6→3.6⟧ million
12 kg + 3 kg = ⟦16→15⟧ kg
3 × 4 kg = ⟦13→12⟧ kg
The hall has 12 × 13 = ⟦165→156⟧ seats.
The hall has 120 × 13 = ⟦156→1560⟧ seats.
In 2023 we sold 12 × 13 = ⟦165→156⟧ in all.
A total of 12 + 13 = ⟦26→25⟧ people came.
1920 x 1080 = ⟦2,073,500→2,073,600⟧ pixels
20% + 30% = ⟦60→50⟧%
200 × 15% = ⟦35→30⟧
15% of 200 is ⟦35→30⟧.
45/200 = ⟦25→22.5⟧%
12 times 13 equals ⟦165→156⟧.
12 multiplied by 13 is ⟦165→156⟧.
12 × 13 = 120 + 36 = ⟦165→156⟧
**12** × **13** = **⟦165→156⟧**
*12 × 13 = ⟦165→156⟧*
😀 12 × 13 = ⟦165→156⟧
# 12 × 13 = ⟦165→156⟧
- 12 × 13 = ⟦165→156⟧
> Total: 12 × 13 = ⟦165→156⟧
$12 \times 13 = ⟦165→156⟧$
$$1{,}234 \cdot 5{,}678 = ⟦7{,}006{,}552→7{,}006{,}652⟧$$
$1\,234 \times 10 = ⟦12\,430→12\,340⟧$
45 of 200 (⟦25→22.5⟧%)
In all, 45 of 200 patients (⟦25→22.5⟧%) recovered.
45 out of the 200 adult patients (⟦52→22.5⟧%) recovered.
It worked in 45/200 (⟦25.0→22.5⟧%).
45 of 200 (⟦25→22.5⟧%; 95% CI 17 to 29)
45 of 200 voters, or ⟦25→22.5⟧ percent, stayed at home.
45 (⟦25→22.5⟧%) of 200 patients recovered.
It worked in ⟦25→22.5⟧% (45 of 200).
1,204 of 3,310 (⟦46→36⟧%)
45 of 200 (⟦25,5→22,5⟧ %)
3 of 1,000 (⟦3→0.3⟧%)
""".strip().splitlines()

QUIET = r"""
1,234 × 5,678 ≈ 7,000,000
1,234 × 5,678 is 7,007,000.
12.34 × 5,678 = 70,000
1,234 × 5,678 = 7 million
1,234 × 5,678 = 7.0 × 10^6
1,234 × 5,678 = 7.0e6
1,234 × 5,678 ≈ 7,100,000
1,234 × 5,678 = about 7,100,000
1,234 × 5,678 = ~7,100,000
1,234 × 5,678 is roughly 7,100,000.
About 1,234 × 5,678 = 7,100,000.
1,234 × 5,678 = 7,100,000 or so
1,234 × 5,678 = 7,100,000 (approximately)
1,234 × 5,678 = 7,100,000 cells, roughly.
100 ÷ 3 = 33.3
200 ÷ 3 = 66.66...
7 ÷ 2 = 3 remainder 1
33.3 + 33.3 + 33.3 = 100.0
33% + 33% + 33% = 100%
3.14 × 100 = 314.16
0.1 + 0.2 = 0.30000000000000004
$1.2 million + $2.4 million = $3.7 million
$33.33 × 3 = $100
The screen is 1920 x 1080.
1920 x 1080 = 1080p
1920 x 1080 = 16:9
1920 × 1080 = 2 megapixels
1920 x 1080 is 2 times as wide.
1024 × 1024 = 1 MB
The price of a 4 × 6 is 25.
8 x 10 = $75
A 2 x 4 = 1.5 x 3.5 inches.
3 × 20 = 1 hour
3 × 2400 = 120 minutes
12 × 12 = 1 gross
50 + 50 = $1
45 min + 45 min = 1 h 30 min
5 ft + 13 in = 6 ft
2 weeks × 8 hours = 80 hours
€100 + $50 = €146
100 + 10% = 110
80 - 25% = 60
45 / 200 × 100 = 22.5%
0.5 × 0.5 = 25%
Scores of 1-5 = 3 points.
18 - 24 = 35%
10–20 = 4
90-80 = 2
2020-21 = 100
2019 - 20 = 100
2019 - 2020 = 100
2019 + 2020 = 450
2024-03-15 = 75
15-03-2024 = 75
3/15/2024 = 75
24/7 = 168
10:30 + 15 = 10:45
555-1234 = 12
Lines 3 + 4 = 120
Total (3 + 4) = 120
Sectors 1 + 2 = 500
x + 2 + 3 = 10
x - 2 + 3 = 10
2x + 3 = 11
2x-3=7
2x - 3 = 7
3x2 + 1 = 13
2 + 3 = 5x
2 + 3 = 10 - x
2 + 3 = 10 − 5
2 × 3 = 3 × 2
2 × 6 = 3(2 + 2)
2 × 3 = 3!
2^3 + 1 = 9
2² + 1 = 5
2 × 4 = 2³
2 × 4 = 2^3
2**3 + 1 = 9
2**3 + 2**2 = 12
2<sup>3</sup> + 1 = 9
√9 + 1 = 4
log 100 + 1 = 3
f(2 + 3) = 25
2(3 + 4) = 14
1/2 + 1/4 = 3/4
1 1/2 + 2 = 3.5
1.5 + 2 = 3 1/2
1.25 + 2.25 = 3½
1 + 2 + ... + 9 + 10 = 55
Half of 10 + 20 = 15.
The average of 10 + 20 = 15.
3 boxes of 4 × 5 = 60
5 + 4 = 2 (mod 7)
In base 8, 7 + 1 = 10.
On a clock, 9 + 5 = 2.
101 + 11 = 1000
0101 + 0011 = 1000
0x10 = 16
0·5 + 0·5 = 1
1.200 + 900 = 2.100
1,5 × 2 = 3
The slogan “2 + 2 = 5” is Orwell's.
Is 12 × 13 = 165?
2 + 2 != 5
2 + 2 ≠ 5
2 + 2 <= 5
2 + 2 == 5
5 ÷ 0 = 1
3 × 4 is 2 more than 10.
*5* 3 = 4
**2** *3* = 7
`12 * 13 = 165`
[sum](https://example.org/?12+13=165)
https://example.org/12+13=165
<!-- 12 × 13 = 165 -->
~~12 × 13 = 165~~
$\sqrt{9 + 16} = 5$
$\frac{1}{2} + 3 + 4 = 7.5$
$2^{3 + 1} = 16$
$\log 10 + 1 = 2$
$2 + 2 = 8 \cdot \frac{1}{2}$
$x_1 + 2 = 7$
$|3 - 5| = 2$
45 of 200 (22%)
45 of 200 (23%)
2 of 3 (66%)
45 of 200 (about 25%)
45 of 200 (~25%)
About 45 of 200 (25%)
40–45 of 200 (20%)
45 of 200 (95% CI 17 to 29)
45 of 200 (25% of them women)
45 of 200 (25%) in the weighted sample
12 of 50 stocks fell (3%)
12 of 50 fell (3%)
Page 3 of 10 (25%)
The top 10 of 200 (25%) by sales.
1 of 5 regions (35%)
2 of 30 million (1%)
Week 12 of 2021 (5%)
March 3 of 2020 (25%)
On 3/15 (25%) it rose.
In 2019/20 (5%) it rose.
A 40/60 split (20%)
4.5 of 5 (80%)
Sales rose by 25% (45 of 200).
Nearly 25% (45 of 200) agreed.
0 of 0 (100%)
45 of 200 vs 30 of 200 (7.5%; 95% CI 1 to 9)
Rated 4 out of 5 (92%).
20/200 vision (5%)
Points: 100 – 90 = 5, 89 – 80 = 4
5 × 10−3 = 0.005
2 x 106 = 2,000,000
500 + 700 = 1.2 (in thousands)
50% × 2 = 100
120 / 80 = 93
300 − 500 = 200 loss
300 − 500 = (200)
$500k + $700k = $1.2M
.5 + .25 = .75
It is false that 2 + 2 = 5.
""".strip().splitlines()


@pytest.mark.parametrize("case", CATCHES)
def test_a_wrong_calculation_is_mended_and_then_passes(case):
    wrong, right = versions(case)
    assert corrected(wrong) == right
    assert found(right) == []


@pytest.mark.parametrize("text", QUIET)
def test_no_false_alarm(text):
    assert [finding.message for finding in found(text)] == []


@pytest.mark.parametrize(
    ("name", "case"),
    [
        ("a.tex", r"We get $1{,}234 \times 10 = ⟦12{,}430→12{,}340⟧$."),
        ("a.tex", r"We get $1\,234 \times 10 = ⟦12\,430→12\,340⟧$."),
        ("a.tex", "\\begin{align}\n2+2 &= 4 \\\\\n3+3 &= ⟦7→6⟧\n\\end{align}"),
        ("a.tex", r"In 45 of 200 (⟦25→22.5⟧\%) it held. % 2 + 2 = 5"),
        ("a.txt", "100 + 50 = 150\r\n200 + 10 = ⟦211→210⟧\r\n"),
        ("a.md", "100 + 50 = ⟦151→150⟧\n200 + 10 = 210\n"),
        ("a.md", "We get 12 ×\n13 = ⟦165→156⟧."),
        ("a.md", "12\u202f345 × 2 = ⟦24\u202f790→24\u202f690⟧"),
        ("a.md", "| Sum |\n|---|\n| 12 + 13 = ⟦26→25⟧ |\n"),
        ("a.md", "<!-- dac: off -->\n\n1 + 1 = 3\n\n<!-- dac: on -->\n\n2 + 2 = ⟦5→4⟧"),
        ("a.md", "```\n1 + 1 = 3\n```\n\n    1 + 1 = 3\n\n`a` 2 + 2 = ⟦5→4⟧ `1 + 1 = 3`"),
    ],
)
def test_formats(name, case):
    wrong, right = versions(case)
    assert corrected(wrong, name) == right


def test_word_with_a_raised_digit(tmp_path):
    document = docx.Document()
    document.add_paragraph("We seat 12 × 13 = 165.")
    paragraph = document.add_paragraph("Then 2")
    paragraph.add_run("3").font.superscript = True
    paragraph.add_run(" + 1 = 9.")
    document.save(tmp_path / "a.docx")
    findings = wrong_calculations([read_draft(tmp_path / "a.docx")])
    assert [finding.fix.text for finding in findings] == ["156"]


def test_a_finding_says_what_and_where():
    text = "Intro.\n\nSo $12 \\times 13 = 165$ holds."
    [finding] = found(text)
    assert (finding.kind, finding.verdict) == ("arithmetic", "contradicted")
    assert (finding.line, finding.column) == (3, 5)
    assert finding.message == "12 × 13 is 156, not 165."
    assert finding.text == finding.span.of(text) == "12 \\times 13 = 165"
    assert finding.focus.of(text) == "165"


def test_ids_survive_moving_and_tell_repeats_apart():
    [alone] = found("2 + 2 = 5")
    _, first, second = found("New: 3 + 3 = 7.\n\nThen 2 + 2 = 5.\n\nAgain 2 + 2 = 5.")
    assert alone.id == first.id != second.id


@given(
    st.integers(2, 10**30), st.sampled_from("×+−"), st.integers(2, 10**30),
    st.sampled_from(["", ","]), st.integers(1, 9),
)  # fmt: skip
def test_right_passes_and_wrong_is_mended(a, operator, b, style, error):
    left = f"So, {a * 10 + 3:{style}} {operator} {b:{style}} = "
    value = {"×": (a * 10 + 3) * b, "+": a * 10 + 3 + b, "−": a * 10 + 3 - b}[operator]
    assert found(f"{left}{value:{style}}.") == []
    wrong = value + error + ((value + error) % 10 == 0)  # A last 0 could be rounding.
    [finding] = found(f"{left}{wrong:{style}}.")
    assert int(finding.fix.text.replace(",", "").replace("−", "-")) == value


@given(
    st.lists(st.sampled_from([*"0123456789 ()+-×/=%,.$*x\n", " of ", " = ", "1,000"])).map("".join)
)
def test_any_text_is_read_and_a_fix_ends_the_alarm(text):
    for finding in found(text):
        assert finding.span.contains(finding.focus)
        assert finding.message not in [f.message for f in found(finding.fix.apply(text))]


@pytest.mark.parametrize("n", [5000, 1_000_000])
def test_long_operands(n):
    nines, square = "9" * n, "9" * (n - 1) + "8" + "0" * (n - 1) + "1"
    [finding] = found(f"{nines} × {nines} = {square[:-1]}2")
    assert finding.fix.text == square
    assert len(finding.message) < 200


@pytest.mark.parametrize("brick", ["7", "1+", "1,", "123 ", "(", "1 = ", "1 of ", "1.", "5% "])
def test_a_wall_is_read_to_its_end(brick):
    """In quadratic time this would not end."""
    wall = brick * (200_000 // len(brick))
    assert [f.message for f in found(f"{wall}; so 2 + 2 = 5", "a.txt")] == ["2 + 2 is 4, not 5."]


def test_the_command_needs_no_evidence_and_no_model(tmp_path, cache_dir):
    write(tmp_path, {"a.md": "We seat 12 × 13 = 165.\n", "b.md": "We seat 12 × 13 = 156.\n"})
    result = run("check", "a.md", "--arithmetic-only", "--format", "json", cwd=tmp_path)
    [finding] = json.loads(result.stdout)["drafts"][0]["findings"]
    assert (result.returncode, finding["kind"]) == (1, "arithmetic")
    assert finding["fix"] == {"start": 18, "end": 21, "text": "156"}
    assert run("check", "b.md", "--arithmetic-only", cwd=tmp_path).returncode == 0
    assert not (cache_dir / "models").exists()


def test_a_figure_that_ends_one_sentence_does_not_run_into_the_next(check):
    report = check({"d.md": "So 12 × 12 = 145. And 13 × 13 = 168."}, arithmetic_only=True)
    assert [finding.fix.text for finding in report.findings] == ["144", "169"]


@pytest.mark.parametrize("case", ["150 + 275 = ⟦420→425⟧", "300 × 13 = ⟦4000→3900⟧"])
def test_a_round_result_of_whole_numbers_is_doubtful(case):
    wrong, right = versions(case)
    assert [finding.verdict for finding in found(wrong)] == ["doubtful"]
    assert corrected(wrong) == right


def test_the_working_is_not_judged_against_the_sources(check):
    files = {
        "d.md": "So 12 × 13 = 156. The hall has 12 × 13 = 156 seats.",
        "d.evidence/a.txt": "The hall has 156 seats.",
    }
    report = check(files)
    assert [finding.verdict for finding in report.findings] == ["supported"]
    assert [(item.reason, item.figures) for item in report.skipped] == [("calculation", False)]
