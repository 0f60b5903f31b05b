"""What each of WordprocessingML's elements reads as."""

import io
import json
import zipfile
from base64 import b64encode
from html import escape

import pytest

from dac.drafts.draft import read_draft
from dac.text import word
from dac.verify.calculations import wrong_calculations
from support.documents import archive, w_paragraph, w_run, w_table, word_file

UP = '<w:vertAlign w:val="superscript"/>'


def prose(data):
    return [block.prose.text for block in word.parse(data, "d.docx").markup.blocks]


def links(data):
    block = word.parse(data, "d.docx").markup.blocks[0]
    return [(link.kind, link.target, link.page) for _, link in block.links]


def changed(data, change, **more):
    with zipfile.ZipFile(io.BytesIO(data)) as file:
        return archive({name: change(file.read(name).decode()) for name in file.namelist()} | more)


def related(data, kind, target):
    kinds = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    new = f'<Relationship Id="x" Type="{kinds}/{kind}" Target="{target}"/><Relationship Id="f"'
    return changed(data, lambda xml: xml.replace('<Relationship Id="f"', new))


def mark(step, held=""):
    return f'<w:r><w:fldChar w:fldCharType="{step}">{held}</w:fldChar></w:r>'


def field(code, shown, inner=""):
    """The code is cut in two, as Word often does."""
    halves = (
        f"<w:r><w:instrText>{escape(half)}</w:instrText></w:r>" for half in (code[:9], code[9:])
    )
    return mark("begin") + "".join(halves) + inner + mark("separate") + shown + mark("end")


def sign(font, code):
    return f'<w:r><w:sym w:font="{font}" w:char="{code}"/></w:r>'


def control(properties, held):
    return f"<w:sdt><w:sdtPr>{properties}</w:sdtPr><w:sdtContent>{held}</w:sdtContent></w:sdt>"


@pytest.mark.parametrize(
    ("xml", "reading"),
    [
        (sign("Symbol", "F02D") + sign("Symbol", "00B1") + sign("Symbol", "F0D6"), "−±√"),
        (sign("Wingdings", "F0FC") + sign("Other", "F021"), "✓\ufffd"),
        (w_run("m", '<w:rFonts w:ascii="Symbol"/>') + w_run("\uf0b0"), "μ°"),
        (w_run("1", "<w:strike/>") + w_run("2", '<w:dstrike w:val="on"/>'), ""),
        (w_run("1", '<w:strike w:val="0"/>') + w_run("2", '<w:vanish w:val="false"/>'), "12"),
        ("<w:r><w:t>1</w:t><w:ptab/><w:t>2</w:t><w:softHyphen/><w:noBreakHyphen/></w:r>", "1 2-"),
        (f"<w:r><w:ruby><w:rt>{w_run('1')}</w:rt>"
         f"<w:rubyBase>{w_run('2')}</w:rubyBase></w:ruby></w:r>", "2"),
        (control("<w:showingPlcHdr/>", w_run("Click here")) + control("", w_run("1")), "1"),
        (f'<w:smartTag><w:fldSimple w:instr="REF a">{w_run("1")}</w:fldSimple></w:smartTag>', "1"),
        (field("IF 1 = ", w_run("yes"), field("REF secret", w_run("7"))), "yes"),
        ("<w:r><w:object/></w:r>", "\ufffc"),
    ],
)  # fmt: skip
def test_runs(xml, reading):
    assert prose(word_file(w_paragraph("a", xml, "z"))) == [f"a{reading}z"]


def test_a_style_can_strike_text_out(tmp_path):
    import docx

    document = docx.Document()
    document.styles.add_style("Old", 2).font.strike = True
    document.styles.add_style("Older", 2).base_style = document.styles["Old"]
    document.styles.add_style("Chapter", 1).base_style = document.styles["Heading 2"]
    document.add_paragraph("Cars", "Chapter")
    document.add_paragraph("It takes 15").add_run("12", "Older")
    document.save(file := io.BytesIO())
    blocks = word.parse(file.getvalue(), "d.docx").markup.blocks
    assert [(b.prose.text, b.level) for b in blocks] == [("Cars", 2), ("It takes 15", 0)]


@pytest.mark.parametrize("ending", ["<w:rPr><w:del/></w:rPr>", '<w:framePr w:dropCap="drop"/>'])
def test_a_paragraph_without_its_mark_runs_on(ending):
    first = w_paragraph(f"<w:pPr>{ending}</w:pPr>", "It has 1")
    assert prose(word_file(first, w_paragraph("2 lamps."), first)) == [
        "It has 12 lamps.",
        "It has 1",
    ]


def test_cells_stay_in_their_columns():
    def row(properties, *cells):
        held = (f"<w:tc><w:tcPr>{own}</w:tcPr>{w_paragraph(text)}</w:tc>" for text, own in cells)
        return f"<w:tr><w:trPr>{properties}</w:trPr>{''.join(held)}</w:tr>"

    rows = [
        row('<w:tblHeader/><w:gridBefore w:val="1"/>',
            ("Boats", '<w:hMerge w:val="restart"/>'), ("", "<w:hMerge/>")),
        row("", ("North", '<w:vMerge w:val="restart"/>'),
            ("1", ""), ("9", "<w:cellDel/>"), ("2", "")),
        row("<w:del/>", ("East", ""), ("7", ""), ("8", "")),
        row("", ("", "<w:vMerge/>"), ("3", '<w:gridSpan w:val="2"/>')),
    ]  # fmt: skip
    [table] = word.parse(word_file(f"<w:tbl>{''.join(rows)}</w:tbl>"), "d.docx").markup.tables
    grid = [["", "Boats", ""], ["North", "1", "2"], ["North", "3", ""]]
    assert ([cells for _, cells in table.grid], table.header) == (grid, 1)


def m(tag, *held):
    parts = (part if part.startswith("<") else f"<m:r><m:t>{part}</m:t></m:r>" for part in held)
    return f"<m:{tag}>{''.join(parts)}</m:{tag}>"


def over(top, bottom):
    return m("f", m("num", top), m("den", bottom))


@pytest.mark.parametrize(
    ("parts", "reading"),
    [
        ([m("d", m("e", "12+8")), "×5=100"], "(12+8)×5=100"),
        ([over("12+8", "4"), "=5"], "(12+8)/4=5"),
        (["8÷", over("1", "2"), "=16"], "8÷(1/2)=16"),
        (["2", over("1", "2"), "×4=10"], "2 1/2×4=10"),
        ([m("rad", "<m:deg/>", m("e", "9+16")), "=5"], "√(9+16)=5"),
        ([m("rad", m("deg", "3"), m("e", "27")), "+1=4"], "27^(1/3)+1=4"),
        ([m("sSup", m("e", "2"), m("sup", "1+2")), "+1=9"], "2^(1+2)+1=9"),
        (["2+", "<w:del><m:r><m:t>9</m:t></m:r></w:del>", "2=4"], "2+2=4"),
        (["2+", "<m:r><w:del><m:t>9</m:t></w:del></m:r>", "2=4"], "2+2=4"),
        ([m("d", m("dPr", '<m:begChr m:val="|"/><m:endChr m:val="|"/>'), m("e", "2−5")), "=3"],
         "|2−5|=3"),
        ([m("nary", m("naryPr", '<m:chr m:val="∑"/>'), m("sub", "i"), m("e", "x"))], "∑_i x"),
    ],
)  # fmt: skip
def test_an_equation_keeps_its_meaning(tmp_path, parts, reading):
    (tmp_path / "d.docx").write_bytes(word_file(w_paragraph(m("oMath", *parts))))
    draft = read_draft(tmp_path / "d.docx")
    assert (draft.text.strip(), wrong_calculations([draft])) == (reading, [])


def test_strict_open_xml_is_read():
    def strict(xml):
        for part in "wordprocessingml", "officeDocument":
            xml = xml.replace(
                f"schemas.openxmlformats.org/{part}/2006", f"purl.oclc.org/ooxml/{part}"
            )
        return xml

    assert prose(changed(word_file(w_table(["a", "b"])), strict)) == ["a", "b"]


def test_a_lost_picture_does_no_harm_and_an_embedded_document_is_named():
    data = word_file(w_paragraph("a"))
    assert prose(related(data, "image", "../NULL")) == ["a"]
    [missed] = word.parse(related(data, "aFChunk", "comments.xml"), "d.docx").markup.missed
    assert "embedded document" in missed


ITEM = {
    "title": "The pier",
    "author": [{"family": "Moss", "given": "A."}, {"literal": "Port Trust"}],
    "issued": {"date-parts": [[2019, 4]]},
    "DOI": "10.1000/pier",
}
CSL = json.dumps({"citationItems": [{"itemData": ITEM, "locator": "4-6"}]})
ENDNOTE = """<EndNote><Cite><Year>2019</Year><Pages>4</Pages><record><contributors><authors>
<author>Moss, A.</author><author>Port Trust,</author></authors></contributors><titles><title>
<style>The pier</style></title></titles><electronic-resource-num>10.1000/pier
</electronic-resource-num></record></Cite></EndNote>"""
SHOWN = w_run("(Moss, ") + w_run("2019)")


def encoded(text):
    return b64encode(text.encode()).decode()


@pytest.mark.parametrize(
    "citation",
    [
        field(f" ADDIN ZOTERO_ITEM CSL_CITATION {CSL} ", SHOWN),
        field(f"ADDIN CSL_CITATION {CSL}", w_run("7", UP)),
        f'<w:fldSimple w:instr="{escape(f"ADDIN CSL_CITATION {CSL}")}">{SHOWN}</w:fldSimple>',
        control(f'<w:tag w:val="MENDELEY_CITATION_v3_{encoded(CSL)}"/>', SHOWN),
        field(f" ADDIN EN.CITE {ENDNOTE}", SHOWN),
        field(" ADDIN EN.CITE ", SHOWN,
              mark("begin", f"<w:fldData>{encoded(ENDNOTE)}</w:fldData>") + mark("end")),
    ],
    ids=["Zotero", "Mendeley", "simple field", "Mendeley Cite", "EndNote", "EndNote's data"],
)  # fmt: skip
def test_a_citation_field_is_a_link_and_no_part_of_the_sentence(citation):
    data = word_file(w_paragraph("It has 12 lamps ", citation, "."))
    assert prose(data) == ["It has 12 lamps."]
    assert links(data) == [("reference", "Moss, Port Trust 2019. The pier. doi:10.1000/pier", 4)]


def test_a_field_without_its_data_cites_what_it_shows():
    data = word_file(w_paragraph(field("ADDIN EN.CITE <", w_run("Moss (2019)")), " saw 12."))
    assert prose(data) == ["The authors saw 12."]
    assert links(data) == [("reference", "Moss 2019", None)]


def test_a_citation_in_a_footnote_cites_for_the_sentence():
    body = w_paragraph("It has 12 lamps.", '<w:r><w:footnoteReference w:id="1"/></w:r>')
    data = word_file(body, footnotes=[field(f"ADDIN CSL_CITATION {CSL}", SHOWN)])
    assert [kind for kind, _, _ in links(data)] == ["reference"]


def test_a_list_of_references_ends_with_its_field_and_an_open_field_hides_nothing():
    start, rest = field("ADDIN EN.REFLIST", "|").split("|")
    body = [w_paragraph(start, "Lee."), w_paragraph("Moss."), w_paragraph(rest, "After.")]
    body += [w_paragraph(start, "Open."), w_paragraph(mark("begin")), w_paragraph("Last.")]
    blocks = word.parse(word_file(*body), "d.docx").markup.blocks
    assert [block.role for block in blocks] == ["reference", "reference", "", "", ""]


def test_links_in_fields_of_both_kinds():
    simple = f"""<w:fldSimple w:instr='HYPERLINK "a.pdf" \\l "page=2"'>{w_run("x")}</w:fldSimple>"""
    data = word_file(w_paragraph(simple, field(' HYPERLINK "b.pdf" ', w_run("y"))))
    assert links(data) == [("path", "a.pdf", 2), ("path", "b.pdf", None)]


def test_a_raised_mark_in_several_runs_is_one_mark():
    data = word_file(w_paragraph("In 1987", *(w_run(text, UP) for text in "8,10–12"), "."))
    assert prose(data) == ["In 1987."]
    assert [target for _, target, _ in links(data)] == ["8", "10", "11", "12"]
