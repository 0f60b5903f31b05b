import pytest

from dac.drafts.draft import read_draft
from dac.errors import DacError
from support.documents import archive, w_paragraph, w_run, w_table, word_file

NOTE = '<w:r><w:footnoteReference w:id="1"/></w:r>'
START, END = '<w:commentRangeStart w:id="1"/>', '<w:commentRangeEnd w:id="1"/>'
MARK = '<w:r><w:commentReference w:id="1"/></w:r>'


@pytest.fixture
def read(tmp_path):
    def read(*body, **parts):
        (tmp_path / "d.docx").write_bytes(word_file(*body, **parts))
        return read_draft(tmp_path / "d.docx")

    return read


def texts(draft):
    return [claim.prose.text for claim in draft.claims]


def targets(draft):
    return [[(link.target, link.page) for link in claim.links] for claim in draft.claims]


def test_insertions_count_and_deletions_and_hidden_text_do_not(read):
    draft = read(
        w_paragraph(
            "Revenue rose ",
            "<w:del><w:r><w:delText>21</w:delText></w:r></w:del>",
            f"<w:ins>{w_run('12')}</w:ins>",
            f"<w:moveFrom>{w_run('9')}</w:moveFrom>",
            w_run("7", "<w:vanish/>"),
            "% in 2023.",
        )
    )
    assert texts(draft) == ["Revenue rose 12% in 2023."]
    assert draft.claims[0].span.of(draft.text) == "Revenue rose 12% in 2023."


def test_tables_notes_equations_and_superscripts(read):
    power = w_run("6", '<w:vertAlign w:val="superscript"/>')
    draft = read(
        w_paragraph("It held 10", power, " cells.", NOTE),
        w_table(["Site", "The plant closed in May."]),
        w_paragraph("The share was ", "<m:oMath><m:r><m:t>12%</m:t></m:r></m:oMath>", " in all."),
        footnotes=["The count took nine weeks."],
    )
    assert texts(draft) == [
        "It held 10^6 cells.",
        "The plant closed in May.",
        "The share was 12% in all.",
        "The count took nine weeks.",
    ]


def test_a_footnote_cites_for_the_sentence_before_its_mark(read):
    body = w_paragraph("Sales rose 5%.", NOTE, " Costs fell 3%.")
    assert targets(read(body, footnotes=["results.pdf, p. 4."])) == [[("results.pdf", 4)], []]


def test_a_comment_cites_for_every_sentence_that_it_covers(read):
    draft = read(
        w_paragraph("Sales rose 1%.", START, " Sales rose 2%. Sales rose 3%."),
        w_paragraph("Sales rose 4%. ", END, MARK, "Sales rose 5%."),
        comments=["a.pdf"],
    )
    assert [bool(links) for links in targets(draft)] == [False, True, True, True, False]


def test_a_comment_on_a_point_and_a_hyperlink(read):
    link = f'<w:hyperlink r:id="link1">{w_run("fell")}</w:hyperlink>'
    body = w_paragraph("Sales rose 5%.", START, END, MARK, " Costs ", link, " 3%.")
    draft = read(body, comments=["a.pdf"], links=["sources\\b%20c.pdf"])
    assert targets(draft) == [[("a.pdf", None)], [("sources/b c.pdf", None)]]


def test_a_hyperlink_stored_as_a_field(read):
    start = r'<w:r><w:instrText> HYPERLINK "s\\a.pdf" </w:instrText></w:r>'
    end = '<w:r><w:fldChar w:fldCharType="end"/></w:r>'
    draft = read(w_paragraph("Sales rose 5%. ", start, "Costs", end, " fell 3%. Staff grew 4%."))
    assert targets(draft) == [[], [("s/a.pdf", None)], []]


@pytest.mark.parametrize(
    "data", [b"", b"\xd0\xcf\x11\xe0 locked", archive({"a": "b"}), word_file("<w:p>")]
)
def test_a_damaged_file_is_named(tmp_path, data):
    (tmp_path / "d.docx").write_bytes(data)
    with pytest.raises(DacError, match=r"d\.docx .* Save a new copy"):
        read_draft(tmp_path / "d.docx")
