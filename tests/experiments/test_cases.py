import gzip
import json

import pytest

from dac.errors import DacError
from dac.experiments.cases import load_cases
from support import write

CASE = {"evidence": "Ice melts.\u2028So it does.", "draft": "Ice melts.", "label": "supported"}


def lines(*rows):
    return "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)


def test_our_format_however_it_was_saved(tmp_path):
    text = lines(CASE | {"id": 7, "title": None, "rationale": ["Ice melts."]}, CASE)
    windows = "\ufeff" + text.replace("\n", "\r\n") + "\r\n"
    write(tmp_path, {"a.jsonl": text, "b.jsonl": windows, "c.gz": gzip.compress(text.encode())})
    a, b, c = (load_cases(tmp_path / name) for name in ("a.jsonl", "b.jsonl", "c.gz"))
    assert a == b == c
    assert [case.id for case in a] == ["7", "2"]
    assert a[0].group == a[1].group
    assert a[0].rationale == ["Ice melts."]


def test_the_title_leads_the_evidence_file(tmp_path):
    titled = CASE | {"title": 'Ice, "wet"', "evidence": "a,b"}
    write(tmp_path, {"set": lines(titled, titled | {"format": "csv"})})
    assert [case.sources for case in load_cases(tmp_path / "set")] == [
        {"evidence.txt": 'Ice, "wet"\n\na,b'},
        {"evidence.csv": '"Ice, ""wet"""\na,b'},
    ]


def test_halueval_gives_two_cases_a_document(tmp_path):
    row = {"document": "Ice melts.", "right_summary": "Melts.", "hallucinated_summary": "Burns."}
    right, wrong = load_cases(write(tmp_path, {"data.json": lines(row)}) / "data.json")
    assert (right.draft, right.label) == ("Melts.", "supported")
    assert (wrong.draft, wrong.label) == ("Burns.", "inconsistent")
    assert right.group == wrong.group


def test_scifact_gives_a_case_for_each_cited_abstract(tmp_path):
    evidence = {"1": [{"label": "SUPPORT"}], "2": [{"label": "CONTRADICT"}]}
    claim = {"id": 9, "claim": "Ice melts.", "evidence": evidence, "cited_doc_ids": [1, 2, 3, 3]}
    write(tmp_path, {"claims.jsonl": lines(claim)})
    with pytest.raises(DacError, match=r"corpus\.jsonl"):
        load_cases(tmp_path / "claims.jsonl")
    papers = ({"doc_id": n, "title": "Ice", "abstract": ["One.\n", "Two."]} for n in (1, 2, 3))
    cases = load_cases(write(tmp_path, {"corpus.jsonl": lines(*papers)}) / "claims.jsonl")
    assert [(case.id, case.label) for case in cases] == [
        ("scifact-9-1", "supported"),
        ("scifact-9-2", "contradicted"),
        ("scifact-9-3", "unsupported"),
    ]
    assert cases[0].document == "Ice\n\nOne. Two."


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("set", "\n", "holds no cases"),
        ("set", lines(CASE) + "{oops", "line 2: this is not a case"),
        ("set", "[1]\n", "line 1: this is not a case"),
        ("set", "3\n", "line 1: this is not a case"),
        ("set", lines(CASE | {"label": "true"}), "line 1: `label` is wrong"),
        ("set", json.dumps(CASE | {"draft": "\ud83d"}), "line 1: it holds half of a Unicode"),
        ("set", lines({"hallucinated_summary": "x"}), "'document' is missing"),
        ("set", lines(CASE | {"id": "a"}) * 2, "2 cases with the id 'a'"),
        ("set", lines(CASE).encode("utf-16"), "not UTF-8"),
        ("set.gz", gzip.compress(lines(CASE).encode(), mtime=0)[:-9], "cannot be unpacked"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_file_is_refused_with_its_fault(tmp_path, name, content, message):
    with pytest.raises(DacError, match=message):
        load_cases(write(tmp_path, {name: content}) / name)
