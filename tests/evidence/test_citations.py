"""A sentence is judged against what it cites."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dac.evidence import bibliography
from dac.settings import Settings
from dac.verify.plan import Request, prepare
from support import write
from support.documents import pdf_file, w_paragraph, word_file

ROSE = "Revenue rose 12% in 2023"
FRONT = "---\nevidence: s\nbibliography: refs.bib\n---\n"


@pytest.fixture
def plan(tmp_path):
    def plan(text, files, **request):
        write(tmp_path, {"p/d.md": FRONT + text, "p/refs.bib": "", "p/s/other.txt": ROSE} | files)
        return prepare(Request(tmp_path / "p/d.md", **request))

    return plan


def cited(plan):
    found = plan.evidence.cited.values()
    return [path.name for paths in found if isinstance(paths, tuple) for path in paths]


@pytest.mark.parametrize(
    ("citation", "path"),
    [
        ("[x](s/Annual%20report.pdf)", "s/Annual report.pdf"),
        ("[x](d.pdf)", "d.pdf"),
        ("[x](/docs/a.pdf)", "docs/a.pdf"),
        ("^[See the Annual report.pdf, p. 4.]", "s/2023/Annual report.pdf"),
        ("^[In “annual REPORT.pdf”.]", "s/Annual report.pdf"),
        ("^[From (docs\\a.pdf).]", "docs/a.pdf"),
        ("[[a.pdf]]", "deep/er/a.pdf"),
        ("[[Interview]]", "notes/Interview.md"),
        ("[@Ruiz2020]", "s/ruiz2020.pdf"),
        ("[@Ruiz2020]", "ruiz2020.txt"),
    ],
)
def test_the_cited_file_is_found(plan, citation, path):
    found = plan(f"{ROSE} {citation}.", {f"p/{path}": "x"})
    assert (cited(found), found.problems) == ([path.split("/")[-1]], ())


@pytest.mark.parametrize(
    "link",
    ["[x](chart.png)", "[x](d.md#top)", "[x](s/)", "[x](other.md)", "[[Not yet written]]",
     "@handle",
     "[x](mailto:a@example.com)", "^[At example.com/a.pdf]", "[x](https://example.com/a.pdf)"],
)  # fmt: skip
def test_other_links_cite_nothing(plan, link):
    found = plan(f"{ROSE} {link}.", {"p/other.md": FRONT})
    assert (found.evidence.cited, found.problems, len(found.claims)) == ({}, (), 1)


@pytest.mark.parametrize(
    ("field", "paths"),
    [
        ("a.pdf", ["a.pdf"]),
        ("Full Text PDF:files/12/Ruiz - 2020.pdf:application/pdf", ["files/12/Ruiz - 2020.pdf"]),
        ("PDF:/z/a.pdf:application/pdf;Snapshot:/z/b.html:text/html", ["/z/a.pdf", "/z/b.html"]),
        (r"Oysters\: a.pdf:C\:\\Z\\a\; b.pdf:application/pdf", ["C:/Z/a; b.pdf"]),
        (r":papers/a\_b.pdf:PDF", ["papers/a_b.pdf"]),
        (r":a.pdf:PDF:https\://example.com/b.pdf", ["a.pdf"]),
        (r":C$\backslash$:/Z/a{\_}b.pdf:pdf", ["C:/Z/a_b.pdf"]),
        (r"C:\Z\a.pdf;/z/b.pdf", ["C:/Z/a.pdf", "/z/b.pdf"]),
        ("file:///z/a%20b.pdf", ["/z/a b.pdf"]),
        (":cover.png:PNG", []),
    ],
)
def test_file_fields(field, paths):
    assert list(bibliography.files(field)) == paths


@given(st.lists(st.from_regex(r"(/?[a-z][a-z é:;_&%]{1,9}){1,3}\.pdf", fullmatch=True), max_size=4))
def test_escaped_file_fields_round_trip(paths):
    escaped = [path.replace(":", r"\:").replace(";", r"\;") for path in paths]
    for form in (":{}:PDF", "Full Text:{}:application/pdf"):
        assert list(bibliography.files(";".join(map(form.format, escaped)))) == paths


@pytest.mark.parametrize(
    ("entries", "path"),
    [
        ("@article{k, file = {Text:files/1/a.pdf:application/pdf}}", "files/1/a.pdf"),
        ('\ufeff@Online{K,\r\n FILE = ":a.pdf:PDF",\r\n}', "a.pdf"),
        (r"@book{k, file = {:C\:\\Elsewhere\\a.pdf:PDF}}", "s/a.pdf"),
        ("@book{k, file = {:a.pdf:PDF}}\n@Comment{jabref-meta: fileDirectory:lib;}", "lib/a.pdf"),
        ("@book{broken, title = {x\n\n@book{k, year=1}\n@book{k, file = {a.pdf}}", "a.pdf"),
        ("@book{k, note = {x}, note = {y}, file = {a.pdf}}", "a.pdf"),
    ],
)
def test_a_key_leads_through_its_entry(plan, entries, path):
    found = plan(f"{ROSE} [@k]. @k found 12 cases.", {"p/refs.bib": entries, f"p/{path}": "x"})
    assert (cited(found), found.problems) == (["a.pdf", "a.pdf"], ())


def test_csl_json(tmp_path):
    text = f"---\nbibliography: refs.json\n---\n{ROSE} [@k]."
    write(tmp_path, {"d.md": text, "refs.json": json.dumps([{"id": "k", "file": "a.pdf"}])})
    write(tmp_path, {"a.pdf": "x"})
    assert cited(prepare(Request(tmp_path / "d.md"))) == ["a.pdf"]
    write(tmp_path, {"refs.json": '{"not": "a list"}'})
    assert prepare(Request(tmp_path / "d.md")).problems[0].code == "bad-bibliography"


def test_a_library_outside_the_project_needs_the_users_leave(plan, tmp_path):
    files = {"p/refs.bib": f"@book{{k, file = {{{tmp_path}/z/a.pdf}}}}", "z/a.pdf": "x"}
    refused = plan(f"{ROSE} [@k].", files)
    assert not cited(refused) and "evidence_folders" in refused.problems[0].message
    flags = Settings(evidence_folders=[tmp_path / "z"])
    assert cited(plan(f"{ROSE} [@k].", files, flags=flags)) == ["a.pdf"]


def test_a_key_with_no_file_gets_one_warning_and_its_sentences_are_judged(plan):
    found = plan(f"{ROSE} [@k]. Costs fell 3% [@k]. Staff grew 4% [@k; @other].", {})
    assert (len(found.claims), [s.reason for s in found.skipped]) == (3, ["front matter"])
    assert [(p.code, p.severity) for p in found.problems] == [("no-file", "warning")]


def test_a_draft_whose_keys_have_no_files_and_that_has_no_evidence_does_not_pass(check):
    report = check({"d.md": f"{ROSE} [@k]."})
    assert [item.reason for item in report.skipped] == ["citation has no file"]
    assert ([p.code for p in report.problems], report.complete) == (
        ["no-file", "no-evidence"],
        False,
    )


def test_a_draft_whose_every_claim_is_skipped_does_not_pass(plan):
    found = plan(f"{ROSE} [x](a.txt).", {"p/a.txt": "x", "p/dac.toml": 'exclude = "a.txt"'})
    assert [p.code for p in found.problems] == ["no-claims"]


@pytest.mark.parametrize("others", [{}, {"p/d.evidence/a.txt": ROSE}])
@pytest.mark.parametrize(
    ("target", "code"),
    [("gone.pdf", "missing"), ("../out.txt", "outside-project"), (".h.txt", "hidden-link")],
)
def test_a_broken_link_leaves_its_sentence_unchecked(check, target, code, others):
    text = f"Revenue [rose]({target}) 12% in [2023]({target})."
    report = check({"p/d.md": text, "out.txt": ROSE, "p/.h.txt": ROSE} | others)
    assert [finding.verdict for finding in report.findings] == ["unchecked"]
    assert [p.code for p in report.problems if p.code != "no-evidence"] == [code]


def test_links_are_not_followed_where_checking_is_off(plan):
    assert plan(f"{ROSE}.\n\n<!-- dac: off -->\n\nSee [this](gone.pdf).", {}).problems == ()


@pytest.mark.parametrize(
    ("cited_text", "other_text", "verdict", "words"),
    [
        (ROSE, "Revenue rose 21% in 2023", "supported", "a.txt"),
        ("Revenue rose 21% in 2023", "The sky is blue", "contradicted", "a.txt"),
        ("Revenue rose 21% in 2023", ROSE, "doubtful", "b.txt, line 1, backs it"),
        ("The sky is blue", ROSE, "unsupported", "b.txt, line 1, backs it"),
        ("The sky is blue", "Grass is green", "unsupported", "Not found in the cited source"),
    ],
)
def test_the_cited_source_decides(check, cited_text, other_text, verdict, words):
    files = {"d.md": f"{ROSE}.^[a.txt]", "a.txt": cited_text, "d.evidence/b.txt": other_text}
    [finding] = check(files).findings
    assert (finding.verdict, finding.cites) == (verdict, True)
    assert words in finding.message


def test_a_web_address_is_not_fetched(check):
    files = {"d.md": f"{ROSE}.^[https://example.com/a]", "d.evidence/a.txt": ROSE}
    [finding] = check(files).findings
    assert finding.verdict == "supported" and "not fetched" in finding.message


def test_the_page_in_a_word_footnote_is_searched_first(check):
    body = w_paragraph(f"{ROSE}.", '<w:r><w:footnoteReference w:id="1"/></w:r>')
    draft = word_file(body, footnotes=["See results.pdf, p. 3."])
    pages = pdf_file([f"{ROSE}."], ["Costs fell."], [f"{ROSE}."])
    [finding] = check({"d.docx": draft, "results.pdf": pages}).findings
    assert (finding.verdict, finding.evidence[0].place.page) == ("supported", 3)


def test_a_claim_not_found_in_a_source_that_is_read_only_in_part_is_unchecked(check):
    table = "Place,Opened\nMuseum,01/02/1931\nShop,03/04/1950\n"  # Which is the month?
    report = check({"d.md": "The [bridge](a.csv) was rebuilt twice.", "a.csv": table})
    assert [finding.verdict for finding in report.findings] == ["unchecked"]


def test_a_second_citation_with_no_file_is_named(check):
    files = {"d.md": "The bridge opened in 1932 [@a; @gone].", "a.txt": "The bridge is grey."}
    [finding] = check(files).findings
    assert "a.txt" in finding.message
    assert "citation gone" in finding.message
