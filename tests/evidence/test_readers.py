"""Text, Word, web pages, mail, JSON and transcripts."""

import pytest

from dac.errors import DacError
from support.documents import located, readings, source, w_paragraph, w_table, word_file


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.txt", "\ufeffResults\r\n\r\nRevenue rose\r\nby 12%."),
        ("a.md", "# Results\n\nRevenue **rose**\nby 12%."),
        ("a.tex", "\\section{Results}\n% 21\nRevenue \\emph{rose}\nby 12\\%."),
    ],
)
def test_text_is_located_by_line_and_quoted_verbatim(name, text):
    assert located(name, text) == [("line 1", "Results"), ("line 3", "Revenue rose by 12%.")]
    content = source(name, text)
    assert content.units[1].span.of(content.text) == text[text.index("Revenue") :]


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.md", "| Bay | Catch |\n|---|--:|\n| North | **12** |"),
        ("a.tex", r"\begin{tabular}{lr}\hline Bay & Catch \\ North & 12 \\ \hline\end{tabular}"),
        ("a.html", "<table><tr><th>Bay<th>Catch<tr><td><p>North<td>12</table>"),
        ("a.docx", word_file(w_table(["Bay", "Catch"], ["North", "12"]))),
        ("a.json", '[{"Bay": "North", "Catch": 12}, {}]'),
    ],
    ids=lambda value: value[:6],
)
def test_tables_in_documents_reach_the_table_checks(name, data):
    content = source(name, data)
    [table] = content.tables
    assert (table.header, table.rows[0].cells) == (["Bay", "Catch"], ["North", "12"])
    assert [unit.reading for unit in content.units] == ["Bay is North; Catch is 12."]


def test_word_is_located_by_paragraph_and_note():
    note = '<w:r><w:footnoteReference w:id="1"/></w:r>'
    body = w_paragraph("Sales rose."), w_paragraph(), w_paragraph("Costs fell.", note)
    assert located("a.docx", word_file(*body, footnotes=["By 3%."])) == [
        ("paragraph 1", "Sales rose."),
        ("paragraph 2", "Costs fell."),
        ("footnote 1", "By 3%."),
    ]


def test_a_web_page_loses_its_scripts_and_menus_and_keeps_the_rest():
    page = """<title>Oysters</title><style>p {}</style><script>var a = "It fell.";</script>
        <nav>Home</nav><div role="navigation">Back</div><p hidden>Old.</p><!-- Older. -->
        <p>It held 10<sup>6</sup> cells on 4&nbsp;km<sup>2</sup>.<sup><a href="#n">3</a></sup>
        It rose <b>1</b>2%.<br><br>Later</p><aside>Costs fell 3%.</aside>
        <table><tr><th>Founded<td>1999<tr><th>Staff<td>40</table>"""
    assert located("a.html", page) == [
        ("paragraph 1", "Oysters"),
        ("paragraph 2", "It held 10^6 cells on 4 km²."),
        ("paragraph 2", "It rose 12%."),
        ("paragraph 3", "Later"),
        ("paragraph 4", "Costs fell 3%."),
        ("paragraph 5", "Founded: 1999"),
        ("paragraph 6", "Staff: 40"),
    ]


def test_cells_that_span_keep_the_others_in_their_columns():
    page = """<table><caption>Catch</caption><tr><th>Bay<th>Port<th>Cod
        <tr><td rowspan=2>North<td>Alby<td>1<tr><td>Brae<td>2<tr><td colspan=2>All<td>3</table>"""
    assert located("a.html", page)[-2:] == [
        ("table 1, row 3", "Bay is North; Port is Brae; Cod is 2."),
        ("table 1, row 4", "Bay is All; Cod is 3."),
    ]


MAIL = """From: =?utf-8?q?In=C3=A9s_Vale?= <ines@example.com>
Subject: The count
Content-Type: multipart/mixed; boundary=b

--b
Content-Type: text/plain; charset=iso-8859-1
Content-Transfer-Encoding: quoted-printable

We paid =A3900 for the new =
boat.

> I heard it was
> a gift.
--b
Content-Type: application/pdf
Content-Disposition: attachment; filename=invoice.pdf

x
--b--
"""


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_mail_says_who_wrote_what_and_what_was_not_read(line_end):
    assert located("a.eml", MAIL.replace("\n", line_end)) == [
        ("From line", "From: Inés Vale <ines@example.com>"),
        ("Subject line", "Subject: The count"),
        ("paragraph 1", "We paid £900 for the new boat."),
        ("paragraph 2", "I heard it was a gift."),
    ]
    content = source("a.eml", MAIL)
    assert [unit.speaker for unit in content.units] == ["", "", "Inés Vale", ""]
    assert (content.title, content.authors) == ("The count", "Inés Vale")
    assert "invoice.pdf" in content.warnings[0]


def test_mail_in_html():
    mail = "Subject: x\nContent-Type: text/html\n\n<style>p {}</style><p>It cost £9.</p>"
    assert readings("a.eml", mail)[1:] == ["It cost £9."]


def test_json_keeps_numbers_as_written_and_says_what_they_are_of():
    text = '{"ports": [{"name": "Alby", "fee": {"perBoat": 7.50}, "open": true, "x": null}]}'
    assert located("a.json", text) == [
        ("$.ports[0].name", "ports name is Alby."),
        ("$.ports[0].fee.perBoat", "ports Alby fee per Boat is 7.50."),
        ("$.ports[0].open", "ports Alby open is true."),
    ]


VTT = """WEBVTT

NOTE It rose 99%.

intro
00:05.000 --> 00:07.000 align:start
<v Ana Ruiz>We counted 40 &amp; then

00:07.000 --> 00:09.000
<i>stopped</i>. It rained.

01:02:03.500 --> 01:02:05.000
<v.loud Tom>Why?
"""
SRT = """1
00:00:05,000 --> 00:00:07,000
Ana Ruiz: We counted
40
& then

2
00:00:07,000 --> 00:00:09,000
Ana Ruiz: stopped. It rained.
3
01:02:03,500 --> 01:02:05,000
>> Tom: Why?
"""


@pytest.mark.parametrize(("name", "text"), [("a.vtt", VTT), ("a.srt", SRT.replace("\n", "\r\n"))])
def test_a_transcript_has_whole_sentences_with_speaker_and_time(name, text):
    assert located(name, text) == [
        ("Ana Ruiz at 00:00:05", "We counted 40 & then stopped."),
        ("Ana Ruiz at 00:00:07", "It rained."),
        ("Tom at 01:02:03", "Why?"),
    ]
    assert [unit.speaker for unit in source(name, text).units] == ["Ana Ruiz", "Ana Ruiz", "Tom"]
    assert source(name, text).units[-1].place.seconds == 3723.5


@pytest.mark.parametrize(
    ("name", "data", "words"),
    [
        ("a.json", '{\n"a": }', "line 2"),
        ("a.json", "[" * 100_000, "cannot be read"),
        ("a.vtt", "Just words.", "no timed lines"),
        ("a.eml", "Just words.", "not an e-mail"),
        ("a.html", "<script>load()</script>", "holds no text"),
        ("a.docx", "Just words.", "damaged"),
    ],
    ids=lambda value: value[:12],
)
def test_a_file_that_is_not_what_it_says_is_named(name, data, words):
    with pytest.raises(DacError, match=f"{name}.*{words}"):
        source(name, data)


def test_a_table_that_lays_out_a_page_is_looked_through():
    inner = "<table><tr><th>Port<th>Boats<tr><td>Alby<td>12<tr><td>Dunn<td>7</table>"
    page = f"<table><tr><td>The fleet grew.<td>{inner}<tr><td>It is old.<td></table>"
    assert readings("a.html", page) == [
        "The fleet grew.",
        "Port is Alby; Boats is 12.",
        "Port is Dunn; Boats is 7.",
        "It is old.",
    ]
