"""`--output` never costs the user a file."""

import io
import os

import docx
import pytest

from support import write

SALES = "Sales rose 12 percent in 2023."
FILES = {
    "a.txt": SALES.replace("12", "21"),
    "a.evidence/s.txt": SALES,
    "a.txt.review.jsonl": "",
    "dac.toml": "",
    "other.md": "Not part of this run.",
    "other.evidence/data.json": '{"sales": 12}',
    "refs.bib": "@book{a, title={A}}",
}


def everything(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def word_file(text):
    document = docx.Document()
    document.add_paragraph(text)
    document.save(data := io.BytesIO())
    return data.getvalue()


@pytest.mark.parametrize(
    "output", [*FILES, "new.md.review.jsonl", "a.evidence/../a.txt", "soft.out", "hard.out"]
)
def test_the_users_files_are_refused(dac, tmp_path, output):
    write(tmp_path, FILES)
    (tmp_path / "soft.out").symlink_to("other.md")
    (tmp_path / "hard.out").hardlink_to(tmp_path / "a.evidence/s.txt")
    before = everything(tmp_path)
    result = dac(f"a.txt -o {output}")
    assert (result.code, "was not overwritten" in result.err) == (2, True)
    assert everything(tmp_path) == before


@pytest.mark.parametrize(
    ("format", "output"),
    [
        ("text", "out.txt"),
        ("text", "out.md"),
        ("github", "out"),
        ("sarif", "out.json"),
        ("json", "a.evidence/out.json"),
        ("html", "a.evidence/out.html"),
        ("sarif", "a.evidence/out.sarif"),
    ],
)
def test_its_own_earlier_report_is_replaced(dac, tmp_path, format, output):
    assert dac(f"a.txt --format {format} -o {output}", FILES)[:2] == (1, "")
    assert "says 12, not 21" in (tmp_path / output).read_text()
    assert dac(f"a.txt --format {format} -o {output}", {"a.txt": SALES})[:2] == (0, "")
    assert "says 12, not 21" not in (tmp_path / output).read_text()


@pytest.mark.parametrize("format", ["text", "github"])
def test_a_report_saved_among_the_evidence_is_not_taken_for_a_source(dac, format):
    assert dac(f"a.txt --format {format} -o a.evidence/out.txt", FILES).code == 1
    again = dac("a.txt --format json")
    assert (again.code, "out.txt" in again.out) == (1, False)


@pytest.mark.parametrize("output", ["nowhere/out.txt", "a.evidence", "x" * 300])
def test_a_place_that_cannot_be_written_is_a_clear_error(dac, output):
    result = dac(f"a.txt -o {output}", FILES)
    assert (result.code, result.err[:7], result.err.count("\n")) == (2, "error: ", 1)


def test_a_device_is_written_to_and_not_replaced(dac, tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    reader = os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)
    assert dac("a.txt -o pipe", FILES).code == 1
    assert (os.read(reader, 10), pipe.is_fifo()) == (b"a.txt:1:1:", True)
    os.close(reader)


def test_the_word_copy_is_replaced_only_until_somebody_works_on_it(dac, tmp_path):
    files = {"a.docx": word_file(FILES["a.txt"]), "a.evidence/s.txt": SALES}
    assert dac("a.docx --format docx", files)[:2] == (1, "")
    assert dac("a.docx --format docx").code == 1
    copy = docx.Document(tmp_path / "a.checked.docx")
    assert len(copy.comments) == 1
    copy.add_paragraph("An hour's work.")
    copy.save(tmp_path / "a.checked.docx")
    before = everything(tmp_path)
    assert dac("a.docx --format docx").code == dac("a.docx --format docx -o a.docx").code == 2
    assert everything(tmp_path) == before
    assert before[tmp_path / "a.docx"] == files["a.docx"]


@pytest.mark.parametrize(
    ("paths", "message"),
    [("a.txt", "Name one .docx"), ("a.docx b.docx", "Name one .docx"), ("a.docx", "not exist")],
)
def test_a_word_copy_needs_one_word_draft(dac, paths, message):
    result = dac(f"{paths} --format docx", FILES)
    assert (result.code, message in result.err) == (2, True)
