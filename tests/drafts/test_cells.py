from pathlib import Path

import pytest

from dac.drafts.draft import read_draft
from support.documents import w_paragraph, w_table, word_file

ROWS = [["Bay", "Boats", "Port"], ["North", "12", "Oban"], ["South", "1,400", "Wick"]]
VALUES = [
    ("12", "North", "Boats"), ("Oban", "North", "Port"),
    ("1,400", "South", "Boats"), ("Wick", "South", "Port"),
]  # fmt: skip


def pipes(head, *rows):
    return "\n".join(f"| {' | '.join(row)} |" for row in [head, ["-"] * len(head), *rows]) + "\n"


def tabular(body):
    return rf"\begin{{tabular}}{{lrr}}{body}\end{{tabular}}"


def values(draft):
    return [(c.prose.text, c.labels.row, c.labels.column) for c in draft.claims if c.labels]


def read(text, name="d.md"):
    return read_draft(Path(name), text)


@pytest.mark.parametrize("name", ["d.md", "d.tex", "d.docx"])
def test_each_value_is_a_claim_with_its_labels(tmp_path, name):
    body = tabular(r"\\ \hline ".join(" & ".join(row) for row in ROWS))
    files = {
        "d.md": f"{pipes(*ROWS)}\nTable: Fleet in 2020\n".encode(),
        "d.tex": rf"\begin{{table}}{body}\caption{{Fleet in 2020}}\end{{table}}".encode(),
        "d.docx": word_file(w_paragraph("Table 2. Fleet in 2020"), w_table(*ROWS)),
    }
    (tmp_path / name).write_bytes(files[name])
    draft = read_draft(tmp_path / name)
    assert values(draft) == VALUES
    cells = [claim for claim in draft.claims if claim.labels]
    assert {claim.labels.caption for claim in cells} == {"Fleet in 2020"}
    assert [claim.span.of(draft.text) for claim in cells] == [value for value, _, _ in VALUES]
    labels = [item.span.of(draft.text) for item in draft.skipped if item.reason == "table label"]
    assert labels == ["Bay", "Boats", "Port", "North", "South"]


def test_stacked_headers_subheadings_and_labels_left_blank():
    text = tabular(
        r"\toprule & & \multicolumn{2}{c}{Boats} \\ Bay & Kind & 2019 & 2020 \\ \midrule"
        r"\multicolumn{4}{l}{Scotland} \\ North & Sail & 1 & 2 \\ & Motor & 3 & -- \\ \bottomrule"
    )
    assert values(read(text, "d.tex")) == [
        ("1", "Scotland, North, Sail", "Boats, 2019"),
        ("2", "Scotland, North, Sail", "Boats, 2020"),
        ("3", "Scotland, North, Motor", "Boats, 2019"),
    ]


def test_a_table_without_a_header_loses_no_row():
    expected = [("340 m", "Length", ""), ("12", "Lamps", "")]
    assert values(read(tabular(r"Length & 340 m \\ Lamps & 12"), "d.tex")) == expected
    assert values(read(pipes(["", ""], ["Length", "340 m"], ["Lamps", "12"]))) == expected


def test_a_column_that_numbers_the_rows_does_not_name_them():
    text = pipes(["#", "Bay", "Boats"], ["1", "North", "12"], ["2", "South", "9"])
    assert values(read(text)) == [("12", "North", "Boats"), ("9", "South", "Boats")]


def test_a_cell_cites_for_itself_or_else_through_its_row():
    rows = ["North", "12", "[3](b.pdf)", "[log](a.pdf)"], ["South", "9", "4", ""]
    draft = read(pipes(["Bay", "Boats", "Piers", "Source"], *rows))
    assert [[link.target for link in c.links] for c in draft.claims] == [
        ["a.pdf"], ["b.pdf"], [], [],
    ]  # fmt: skip


def test_a_cell_that_holds_a_sentence_is_read_as_one():
    [claim] = read(pipes(["Bay", "Note"], ["North", "The pier closed in May."])).claims
    assert (claim.prose.text, claim.labels) == ("The pier closed in May.", None)


def test_checking_can_be_off_for_a_table():
    draft = read("<!-- dac: off -->\n\n" + pipes(*ROWS))
    assert (draft.claims, {item.reason for item in draft.skipped}) == ([], {"checking is off"})
