"""The whole pipeline with the real model. All of the texts are fiction."""

import json

import pytest

from support import ROOT, run, write

pytestmark = pytest.mark.usefixtures("model")

REPORT = """Tern Energy reported revenue of $67 million in 2024, up from $50 million in 2023.

The company employs 1,280 people. Its chief executive is Lena Okafor.

The Holm wind farm opened on 9 May 2021. It has 14 turbines. The cable to the shore is 12 km long.

"We will not build on the moor," Okafor told the meeting.
"""


def judged(check, draft, **sources):
    files = {
        f"d.evidence/{name}.txt": text for name, text in (sources or {"report": REPORT}).items()
    }
    report = check({"d.md": draft, **files}, real=True)
    assert report.complete, report.problems
    return report.findings


def test_right_sentences_are_supported(check):
    sentences = [
        "Tern Energy had revenue of nearly $70 million in 2024.",
        "Revenue at Tern Energy grew 34% in 2024.",
        "Tern Energy employs more than a thousand people.",
        "The Holm wind farm opened on May 9, 2021.",
        "The cable to the shore is 12,000 metres long.",
        "Okafor said that the company would “not build on the moor”.",
    ]
    findings = judged(check, "\n\n".join(sentences))
    assert [(f.text, f.verdict) for f in findings] == [(s, "supported") for s in sentences]
    assert all(p.quote in REPORT for finding in findings for p in finding.evidence)
    assert all(0.5 < finding.confidence < 1 for finding in findings)


def test_a_figure_is_borne_out_by_one_with_a_margin(check):
    source = "The mean depth was 31±4 metres. Survival was 62.5 ± 3.1%. Waits were 12 +/- 2 days."
    right = ["The mean depth was 31 metres.", "Survival was 62.5%.", "Waits were 12 days."]
    wrong = ["The mean depth was 45 metres.", "The mean depth was 4 metres.", "Survival was 3.1%."]
    report = check({"d.md": "\n\n".join(right + wrong), "d.evidence/s.txt": source}, real=True)
    assert [finding.verdict == "supported" for finding in report.findings] == [True] * 3 + [
        False
    ] * 3
    assert report.findings[3].verdict.flagged


def test_wrong_sentences_get_the_smallest_fix(check):
    fixes = {
        "Tern Energy reported revenue of **$999** million in 2024.": ("$999", "$67"),
        "Revenue at Tern Energy grew 43% in 2024.": ("43%", "34%"),
        "The Holm wind farm opened on June 9, 2021.": ("June", "May"),
        "The chief executive of Tern Energy is Paul Brandt.": ("Paul Brandt", "Lena Okafor"),
        '"We will not build on the open moor," Okafor told the meeting.': ("open moor", "moor"),
    }
    draft = "\n\n".join(fixes)
    findings = judged(check, draft)
    assert {f.text: f.fix and (f.fix.span.of(draft), f.fix.text) for f in findings} == fixes
    assert {finding.verdict for finding in findings} == {"contradicted"}
    assert findings[0].message == "report.txt, line 1, says $67 million, not $999 million."
    assert all(f.fix.text in f.evidence[0].quote for f in findings if "%" not in f.text)


def test_another_subject_period_or_measure_is_never_red(check):
    sentences = [
        "Gannet Power reported revenue of $310 million in 2024.",
        "Tern Energy reported revenue of $12 million in 2016.",
        "Tern Energy paid a dividend of $3 million in 2024.",
        "Gannet Power is a rival. It employs 95 people.",
        "The bakery on the corner closes at noon.",
    ]
    verdicts = {finding.verdict for finding in judged(check, "\n\n".join(sentences))}
    assert "unsupported" in verdicts
    assert verdicts <= {"unsupported", "doubtful"}


def test_a_pronoun_is_read_with_the_sentence_before(check):
    draft = "The Holm wind farm opened in 2021. It has 41 turbines."
    assert judged(check, draft)[1].fix.apply(draft).endswith("It has 14 turbines.")


def test_two_wrong_clauses_get_two_fixes(check):
    draft = "Tern Energy employs 1,820 people, and the Holm wind farm has 41 turbines."
    [finding] = judged(check, draft)
    assert finding.verdict == "contradicted"
    fixes = [(part.fix.span.of(draft), part.fix.text) for part in finding.faults]
    assert fixes == [("1,820", "1,280"), ("41", "14")]


def test_a_sentence_backed_only_in_part_does_not_pass(check):
    draft = "The Holm wind farm opened in 2021, and the mayor planted an oak."
    [finding] = judged(check, draft)
    assert finding.verdict == "unsupported"
    assert finding.focus.of(draft) == "the mayor planted an oak"


def test_sources_that_disagree_are_both_shown(check):
    [finding] = judged(
        check,
        "The Holm wind farm has 14 turbines.",
        plan="The Holm wind farm consists of 14 turbines.",
        audit="The Holm wind farm consists of 16 turbines.",
    )
    assert (finding.verdict, finding.fix) == ("doubtful", None)
    assert {passage.path.name for passage in finding.evidence} == {"plan.txt", "audit.txt"}


def test_the_key_fact_is_on_page_80(check, tmp_path):
    from reportlab.pdfgen.canvas import Canvas

    (tmp_path / "d.evidence").mkdir()
    canvas = Canvas(str(tmp_path / "d.evidence" / "long.pdf"))
    for page in range(1, 101):
        for line in range(30):
            text = f"Crew {page * 31 + line} inspected the wind farm and found the turbines sound."
            if (page, line) == (80, 15):
                text = "A storm destroyed three turbines at the wind farm."
            canvas.drawString(60, 760 - 16 * line, text)
        canvas.showPage()
    canvas.save()
    [finding] = check({"d.md": "A storm destroyed seven turbines."}, real=True).findings
    assert (finding.verdict, finding.evidence[0].place.page) == ("contradicted", 80)


def test_a_claim_too_long_for_the_window_is_unchecked_and_never_cut(check):
    draft = "The company employs " + "§‡¤ " * 400 + "no people."
    report = check({"d.md": draft, "d.evidence/report.txt": REPORT}, real=True)
    assert (report.verdict, report.complete) == ("unchecked", False)


def test_the_example_and_then_the_example_again_from_the_cache():
    arguments = ("check", ROOT / "examples/article/ferry.md", "--format", "json")
    first, second = run(*arguments), run(*arguments)
    assert (first.returncode, second.returncode) == (1, 1)
    first, second = json.loads(first.stdout), json.loads(second.stdout)
    wrong = [f for f in first["drafts"][0]["findings"] if f["verdict"] == "contradicted"]
    assert [f["evidence"][0]["locator"] for f in wrong] == ["page 2", "line 7", "line 9"]
    # The first also names its source, which the model does not see, and still has its fix.
    assert [f["fix"] and f["fix"]["text"] for f in wrong] == ["12%", "13", None]
    assert second["drafts"] == first["drafts"]
    assert (second["stats"]["judge_calls"], second["stats"]["models_loaded"]) == (0, 0)


def test_moving_a_paragraph_costs_no_call(tmp_path):
    one, other = "The Holm wind farm has 14 turbines.", "Lena Okafor runs Tern Energy."
    calls = []
    for draft in f"{one}\n\n{other}", f"# Notes\n\n{other}\n\n{one}":
        write(tmp_path, {"d.md": draft, "d.evidence/report.txt": REPORT})
        result = run("check", "d.md", "--format", "json", cwd=tmp_path)
        calls.append(json.loads(result.stdout)["stats"]["judge_calls"])
    assert calls[0] > 0 == calls[1]


def test_files_as_people_save_them_give_the_same_verdicts(check):
    claims = {
        "The Holm wind farm opened on 9 May 2021.": "supported",
        "The Holm wind farm has 41 turbines.": "contradicted",
        "The output of Holm was 12.5.": "supported",
        "The output of Skerry was 9.5.": "contradicted",
    }
    clean = {
        "d.md": "\n\n".join(claims),
        "d.evidence/report.txt": REPORT,
        "d.evidence/farms.csv": "Farm,Output\nHolm,12.5\nSkerry,7.5\n",
    }
    ways = {
        "clean": lambda name, text: text,
        "windows": lambda name, text: "\ufeff" + text.replace("\n", "\r\n"),
        "semicolons": lambda name, text: (
            text.replace(",", ";").replace(".", ",") if name.endswith("csv") else text
        ),
        "capitals": lambda name, text: text.upper() if name.endswith("csv") else text,
        "dates": lambda name, text: text.replace(
            "9 May 2021", "May 9th, 2021" if name == "d.md" else "2021-05-09"
        ),
    }
    for way, save in ways.items():
        report = check({f"{way}/{n}": save(n, text) for n, text in clean.items()}, real=True)
        assert (way, [f.verdict for f in report.findings]) == (way, list(claims.values()))


def test_a_source_that_refutes_the_figure_beats_one_that_fits_another_year_or_name(check):
    [finding] = judged(
        check,
        "The Holm farm sold 620 gigawatt hours in 2023.",
        old="The Holm farm sold 620 gigawatt hours in 2022. "
        "The Skerry farm sold 620 gigawatt hours in 2023.",
        new="The Holm farm sold 480 gigawatt hours in 2023.",
    )
    assert (finding.verdict, finding.fix.text) == ("contradicted", "480")
    assert finding.evidence[0].path.name == "new.txt"


MEETING = """Present: Ana Ruiz, Tom Park and Jo Bell.

Ana Ruiz: The north pier needs new lamps before the winter.

Tom Park: I think that the ferry fare should be frozen for two years.

Ana Ruiz: Thank you. We will come back to that.

Tom Park: Very well.
"""


def test_words_put_in_another_mouth_do_not_pass(check):
    said = "said that the ferry fare should be frozen for two years."
    right, wrong = judged(check, f"Tom Park {said}\n\nAna Ruiz {said}", minutes=MEETING)
    assert right.verdict == "supported" and wrong.verdict.flagged
    assert "Tom Park" in wrong.message and "frozen" in wrong.evidence[0].quote


def test_framing_is_skipped_unless_it_is_specific(check):
    draft = "The picture is more mixed than it appears.\n\nIt is more mixed at Holm."
    report = check({"d.md": draft, "d.evidence/report.txt": REPORT}, real=True)
    assert [(s.span.of(draft)[:11], s.reason) for s in report.skipped] == [
        ("The picture", "framing")
    ]
    assert [finding.text for finding in report.findings] == ["It is more mixed at Holm."]


def test_an_unsupported_claim_shows_the_nearest_passage_and_its_signals(tmp_path):
    draft = "The Holm wind farm has 14 turbines made in Denmark."
    write(tmp_path, {"d.md": draft, "d.evidence/report.txt": REPORT})
    result = run("check", "d.md", "--format", "json", "--explain", cwd=tmp_path)
    [finding] = json.loads(result.stdout)["drafts"][0]["findings"]
    assert finding["verdict"] == "unsupported" and "14 turbines" in finding["nearest"]["quote"]
    assert "Denmark" in draft[finding["focus"]["start"] : finding["focus"]["end"]]
    assert finding["signals"]["name_unknown"] == 1
    assert "14 turbines" in run("check", "d.md", cwd=tmp_path).stdout.partition("nearest")[2]


@pytest.mark.parametrize("broken", ["irst", "rst", "\ufffdrst"])
def test_a_letter_that_a_text_layer_lacks_is_never_a_fix(check, broken):
    said = "We opened the {} wind farm on the island"
    draft = f'"{said.format("first")}," Okafor told the meeting.'
    [finding] = judged(check, draft, report=f'"{said.format(broken)}," Okafor told the meeting.')
    assert finding.fix is None and finding.verdict != "contradicted"
