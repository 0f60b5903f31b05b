"""The Word copy."""

import io
import subprocess
import zipfile

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls, qn

from dac.errors import DacError
from dac.reports import word
from dac.text.word import parse
from support import require

SALES, STAFF = "Sales rose 125 percent in 2023.", "The firm employs 40 people."
SOURCE = {"a.evidence/s.txt": f"{SALES}\n\n{STAFF}"}


def saved(document):
    document.save(data := io.BytesIO())
    return data.getvalue()


@pytest.fixture
def copy_of(check):
    def copy_of(data, every=False, **files):
        report = check({"a.docx": data} | SOURCE | files)
        return word.render(report, parse(data, "a.docx").text, every=every)

    return copy_of


@pytest.fixture
def draft():
    """The wrong figure is split over two runs, and somebody has already commented on it."""
    document = docx.Document()
    document.add_heading("Year", 1)
    paragraph = document.add_paragraph("Is it so?\tSales rose 2")
    paragraph.add_run("15 percent").bold = True
    paragraph.add_run(f" in 2023. {STAFF}").italic = True
    document.add_comment(paragraph.runs[1], "Really?", "Editor")
    document.add_table(1, 1).cell(0, 0).text = "The yard opened in 1990."
    return saved(document)


def commented(document):
    """Each comment's author and first word, with the text that it spans before any change."""
    spans, open_now = {}, set()
    for element in document.element.body.iter():
        if element.tag == qn("w:commentRangeStart"):
            open_now.add(number := int(element.get(qn("w:id"))))
            spans[number] = ""
        elif element.tag == qn("w:commentRangeEnd"):
            open_now.remove(int(element.get(qn("w:id"))))
        elif element.tag in (qn("w:t"), qn("w:delText")) and not ours(element):
            for number in open_now:
                spans[number] += element.text
    return [(c.author, c.text.split()[0], spans[c.comment_id]) for c in document.comments]


def ours(text):
    return any(change.get(qn("w:author")) == "dac" for change in text.iterancestors(qn("w:ins")))


def letters(data):
    """Each character with its formatting, as the file reads with dac's changes rejected."""
    texts = docx.Document(io.BytesIO(data)).element.body.iter(qn("w:t"), qn("w:delText"))
    return [
        (letter, [look.tag for look in text.getparent().xpath("w:rPr/*")])
        for text in texts
        if not ours(text)
        for letter in text.text
    ]


def test_each_finding_is_a_comment_on_its_sentence(copy_of, draft):
    document = docx.Document(io.BytesIO(copy_of(draft, every=True)))
    assert commented(document) == [
        ("Editor", "Really?", "15 percent"),
        ("dac", "Contradicted:", "Sales rose 215 percent in 2023."),
        ("dac", "Supported:", STAFF),
        ("dac", "Unsupported:", "The yard opened in 1990."),
    ]
    assert f"s.txt, line 1: “{SALES}”\nFix: 215 → 125" in list(document.comments)[1].text


def test_by_default_only_what_needs_attention_is(copy_of, draft):
    said = [first for _, first, _ in commented(docx.Document(io.BytesIO(copy_of(draft))))]
    assert said == ["Really?", "Contradicted:", "Unsupported:"]


def test_accepting_gives_the_fix_and_rejecting_gives_the_original(copy_of, draft):
    copy = copy_of(draft)
    assert parse(copy, "copy").text == parse(draft, "draft").text.replace("215", "125")
    assert letters(copy) == letters(draft)
    with zipfile.ZipFile(io.BytesIO(draft)) as ours, zipfile.ZipFile(io.BytesIO(copy)) as theirs:
        assert ours.read("word/styles.xml") == theirs.read("word/styles.xml")


def test_a_fix_inside_somebodys_tracked_insertion(copy_of):
    document = docx.Document()
    run = '<w:r><w:t xml:space="preserve">rose 215 percent in 2023.</w:t></w:r>'
    insertion = parse_xml(f'<w:ins {nsdecls("w")} w:id="7" w:author="Editor">{run}</w:ins>')
    document.add_paragraph("Sales ")._p.append(insertion)
    copy = copy_of(draft := saved(document))
    body = docx.Document(io.BytesIO(copy)).element.body
    assert (parse(copy, "copy").text.strip(), letters(copy)) == (SALES, letters(draft))
    assert body.xpath(".//w:ins/@w:author") == ["Editor", "dac", "Editor"]
    assert not body.xpath(".//w:ins//w:ins")
    assert len(set(body.xpath(".//w:ins/@w:id | .//w:del/@w:id"))) == 4


def test_a_finding_in_a_footnote_is_a_comment_on_its_mark(copy_of, tmp_path):
    text = f"{STAFF}[^1] Is it so?\n\n[^1]: {SALES.replace('125', '215')}"
    subprocess.run([require("pandoc"), "-o", tmp_path / "p.docx"], input=text.encode(), check=True)
    document = docx.Document(io.BytesIO(copy_of((tmp_path / "p.docx").read_bytes())))
    [note] = document.comments
    assert note.text.startswith("On “Sales rose 215")
    assert note.text.endswith("Fix: 215 → 125")
    start = f".//w:commentRangeStart[@w:id={note.comment_id}]"
    assert document.element.xpath(f"{start}/following-sibling::w:r[1]/w:footnoteReference")


def test_an_incomplete_check_says_so_at_the_top(copy_of, draft):
    copy = copy_of(draft, **{"a.evidence/bad\x01.pdf": "not a PDF"})
    top = list(docx.Document(io.BytesIO(copy)).comments)[1].text
    assert "The check is incomplete.\nError: bad .pdf" in top


def test_a_draft_that_changed_since_the_check_is_refused(check, draft):
    with pytest.raises(DacError, match="changed during the check"):
        word.render(check({"a.docx": draft} | SOURCE), "Other words.")


def test_libreoffice_sees_the_comments_and_the_change(copy_of, draft, tmp_path):
    (tmp_path / "copy.docx").write_bytes(copy_of(draft))
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = [require("soffice"), profile, "--headless", "--convert-to", "fodt", "copy.docx"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True, timeout=600)
    opened = (tmp_path / "copy.fodt").read_text()
    assert opened.count("<office:annotation ") == 3
    assert "<text:deletion>" in opened
    assert "<text:insertion>" in opened
