"""Logs that dac 0.1.0 wrote, with an approval of every claim, before citations were set apart."""

import json
import shutil
from pathlib import Path

import pytest

from support.documents import w_paragraph, word_file

SAMPLE = Path(__file__).with_name("first-reading")
pytestmark = pytest.mark.usefixtures("read_in_process")


def raised(text):
    look = '<w:rPr><w:vertAlign w:val="superscript"/></w:rPr>'
    return f"<w:r>{look}<w:t>{text}</w:t></w:r>"


def field(shown):
    item = {"itemData": {"title": "Quays", "author": [{"family": "Holt"}]}}
    code = f"ADDIN ZOTERO_ITEM CSL_CITATION {json.dumps({'citationItems': [item]})}"
    begin, separate, end = (
        f'<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>' for kind in ("begin", "separate", "end")
    )
    return f"{begin}<w:r><w:instrText>{code}</w:instrText></w:r>{separate}{shown}{end}"


def letter(year="1987", marks="8,9", work="(Holt, 2019)", verb="counted"):
    return word_file(
        w_paragraph(f"The gate closed in {year}", field(raised(marks)), "."),
        w_paragraph("Tolls doubled.", raised("3,4"), " The wall is grey.", raised("5–7")),
        w_paragraph(
            f"Holt {verb} the sheds", raised("4"), ". They date from 1911", raised("2"), "."
        ),
        w_paragraph("Trade fell", raised("1"), raised(","), raised("2"), "."),
        w_paragraph("The quay has 14 cranes ", field(f"<w:r><w:t>{work}</w:t></w:r>"), "."),
    )


@pytest.fixture
def unsigned(check, tmp_path):
    def unsigned(name, content=None):
        """How each claim that has lost its approval starts."""
        shutil.copytree(SAMPLE, tmp_path, dirs_exist_ok=True)
        files = {name: content or (SAMPLE / name).read_bytes()}
        report = check(files, evidence=[tmp_path / "notes.html"])
        assert len(report.findings) >= 7 and (content or not report.orphans)
        return [" ".join(item.text.split()[:2]) for item in report.to_sign if not item.signed_off]

    return unsigned


def test_every_decision_on_markdown_holds(unsigned):
    # That release skipped this sentence, so nobody approved it.
    assert unsigned("report.md") == ["Please note"]


def test_every_decision_on_latex_holds(unsigned):
    assert unsigned("paper.tex") == []


def test_every_decision_on_word_holds(unsigned):
    assert unsigned("letter.docx", letter()) == []


@pytest.mark.parametrize(
    ("edit", "lapsed"),
    [
        ({"year": "1978"}, ["The gate"]),
        ({"marks": "8"}, ["The gate"]),
        ({"marks": "8,9,10"}, ["The gate"]),
        ({"work": "(Holt, 2020)"}, ["The quay"]),
        ({"verb": "built"}, ["Holt built", "They date"]),
    ],
)
def test_an_edit_in_word_still_makes_one_lapse(unsigned, edit, lapsed):
    assert unsigned("letter.docx", letter(**edit)) == lapsed


@pytest.mark.parametrize(
    ("name", "old", "new", "lapsed"),
    [
        ("report.md", "in 1923", "in 1932", ["The quay"]),
        ("report.md", "repaid", "not repaid", ["The fee"]),
        ("report.md", "repaid", "repaid<sup>1</sup>", ["The fee"]),
        ("paper.tex", r"\mycite{notes}", r"\mycite{other}", ["They were"]),
        ("paper.tex", r"\citep{notes}", r"\citep{notes,other}", ["The quay"]),
    ],
)
def test_an_edit_in_text_still_makes_one_lapse(unsigned, name, old, new, lapsed):
    text = (SAMPLE / name).read_text("utf-8").replace(old, new)
    assert [start for start in unsigned(name, text) if start != "Please note"] == lapsed


def test_an_error_confirmed_in_a_citation_stays_with_its_sentence(check, tmp_path):
    shutil.copytree(SAMPLE, tmp_path, dirs_exist_ok=True)
    log = tmp_path / "report.md.review.jsonl"
    [line] = [line for line in log.read_text("utf-8").splitlines() if "See Holt v. Wu" in line]
    log.write_text(line.replace("approve", "confirm") + "\n", "utf-8")
    report = check({"report.md": (SAMPLE / "report.md").read_bytes()})
    assert [f.text[:12] for f in report.findings if f.confirmed] == ["The port won"]


def test_a_decision_outlasts_another_reading_of_an_unchanged_source(check, tmp_path):
    shutil.copytree(SAMPLE, tmp_path, dirs_exist_ok=True)
    log = tmp_path / "paper.tex.review.jsonl"
    seen = '"quote": "The quay has 14 cranes."'
    assert seen in log.read_text("utf-8")
    log.write_text(log.read_text("utf-8").replace(seen, '"quote": "Thequay has14"'), "utf-8")
    draft = {"paper.tex": (SAMPLE / "paper.tex").read_bytes()}
    assert check(draft).findings[0].signed_off
    changed = (SAMPLE / "notes.html").read_bytes() + b"<p>More."
    assert not check(draft | {"notes.html": changed}).findings[0].signed_off
