"""A citation leads to its source with no set-up."""

import asyncio
import json
import unicodedata
from contextlib import aclosing
from xml.sax.saxutils import quoteattr

import pytest

from dac.evidence import bibliography
from dac.settings import load_settings
from dac.verify.checker import Checker
from dac.verify.plan import Request
from support import write
from support.documents import pdf_file, w_paragraph, w_run, word_file
from support.scripted import ScriptedJudge

pytestmark = pytest.mark.usefixtures("read_in_process")

CLAIM = "The quay has 14 cranes"
BODY = "The quay has 41 cranes."
RIVAL = {"d.evidence/rival.txt": "The quay has 15 cranes."}
TITLE = "Cranes of the northern quays"
FRONT = "---\nbibliography: refs.bib\n---\n"


def judged(check, draft, files, name="d.md"):
    report = check({name: draft} | RIVAL | {f"d.evidence/{n}": text for n, text in files.items()})
    assert report.complete
    return report.findings[0]


def assert_led_to(finding, name):
    assert (finding.verdict, finding.evidence[0].path.name) == ("contradicted", name)
    assert "all the evidence" not in finding.message


@pytest.mark.parametrize(
    ("citation", "name", "head"),
    [
        ("(Holt, 2019)", "holt2019.txt", ""),
        ("(Holt & Wu, 2019)", "Holt et al. - 2019 - Cranes.txt", ""),
        ("(Núñez, 2019)", "nunez_2019.txt", ""),
        ("(van der Berg, 2019)", "VanDerBerg2019.txt", ""),
        ("(Holt, 2019)", "holt.txt", ""),
        ("(World Harbour Office, 2019)", "who-2019.txt", ""),
        ("(Holt and Wu, 2019)", "p7.md", "# Cranes\n\nBy Ana M. Holt and Bo Wu\n\nMay 2019"),
        ("(doi:10.1234/ab.7)", "p7.txt", "https://doi.org/10.1234/AB.7"),
        ("(arXiv:1901.01234)", "1901.01234v2.txt", ""),
        ("[3]", "03.txt", ""),
        ("[@holt_2019_cranes]", "Holt - 2019.txt", ""),
    ],
)
def test_by_the_sources_name_or_opening(check, citation, name, head):
    assert_led_to(judged(check, f"{CLAIM} {citation}.", {name: f"{head}\n\n{BODY}"}), name)


@pytest.mark.parametrize(
    "entry",
    [
        f"Holt, A. M., & Wu, B. (2019). {TITLE}. *Port Studies*, 4, 1–9.",
        f"Holt AM, Wu B. {TITLE}. Port Stud. 2019;4:1-9.",
        f"A. M. Holt and B. Wu, “{TITLE},” Port Studies, 2019.",
        f"Ana Holt and Bo Wu. 2019. {TITLE}. In Port Studies.",
        "Holt, A. (2019). [A survey](d.evidence/p7.md).",
        "Holt, A. (2019). A survey. Saved as p7.md.",
    ],
)
@pytest.mark.parametrize("citation", ["[2]", "(Holt, 2019)"])
def test_through_the_reference_list(check, citation, entry):
    draft = f"{CLAIM} {citation}.\n\n# References\n\n1. Wu, B. (2020). Other work.\n2. {entry}"
    assert_led_to(judged(check, draft, {"p7.md": f"# {TITLE}\n\n{BODY}"}), "p7.md")


def test_a_letter_after_the_year_tells_two_works_apart(check):
    listed = f"Holt, A. (2019a). Tides of the southern bays.\n\nHolt, A. (2019b). {TITLE}."
    files = {"a.md": f"# Tides of the southern bays\n\n{CLAIM}.", "b.md": f"# {TITLE}\n\n{BODY}"}
    finding = check(
        {"d.md": f"{CLAIM} (Holt, 2019b).\n\n# References\n\n{listed}"}
        | {f"d.evidence/{name}": text for name, text in files.items()}
    ).findings[0]
    assert finding.verdict == "doubtful"
    assert finding.message.startswith("b.md") and "a.md, line 3, backs it" in finding.message


@pytest.mark.parametrize("citation", ["[@k]", "(Müller, 2019)"])
def test_through_an_entry_that_names_no_file(check, citation):
    entry = rf"@article{{k, author={{J{{\"o}}rg M{{\"u}}ller}}, year=2019, title={{{TITLE}}}}}"
    files = {"d.md": f"{FRONT}{CLAIM} {citation}.", "refs.bib": entry}
    report = check(files | RIVAL | {"d.evidence/p7.pdf": pdf_file([f"{TITLE}.", BODY])})
    assert_led_to(report.findings[0], "p7.pdf")
    assert report.problems == ()


def test_a_typed_citation_reaches_the_file_that_its_entry_names(check):
    item = {"id": "k", "author": [{"family": "Holt"}], "issued": {"date-parts": [[2019]]}}
    draft = f"---\nbibliography: refs.json\n---\n{CLAIM} (Holt, 2019)."
    files = {"refs.json": json.dumps([item | {"file": "lib/x.txt"}]), "lib/x.txt": BODY}
    assert_led_to(check({"d.md": draft} | files | RIVAL).findings[0], "x.txt")


def test_through_a_bibitem(check):
    draft = (
        rf"\begin{{document}}{CLAIM} \cite{{k}}. \begin{{thebibliography}}{{9}}"
        rf"\bibitem{{k}} A.~Holt. \newblock \emph{{{TITLE}}}. 2019."
        r"\end{thebibliography}\end{document}"
    )
    assert_led_to(judged(check, draft, {"p7.md": f"# {TITLE}\n\n{BODY}"}, "d.tex"), "p7.md")


@pytest.mark.parametrize(
    ("spelt", "name"),
    [(r"M{\"{u}}ller", "Müller"), (r"M\"uller", "Müller"), (r"Gar{\c{c}}on", "Garçon"),
     (r"Mart{\'\i}n", "Martín"), (r"Gau{\ss}", "Gauß"), (r"Pe{\~n}a", "Peña")],
)  # fmt: skip
def test_tex_accents_in_a_file_name(check, spelt, name):
    assert list(bibliography.files(f":lib/{spelt}.txt:Text")) == [f"lib/{name}.txt"]


def test_an_accent_that_the_disk_stores_apart(check):
    files = {"d.md": f"{FRONT}{CLAIM} [@k].", "refs.bib": r"@book{k, file={M{\"u}ller.txt}}"}
    name = unicodedata.normalize("NFD", "Müller.txt")
    assert check(files | {name: BODY}).verdict == "contradicted"


@pytest.mark.parametrize(
    ("name", "head"),
    [
        ("holt2017.txt", "Ana Holt, 2019"),
        ("a.txt", "Cranes are tall (Holt, 2019). Holt et al. (2019) count them."),
        ("a.txt", "In 2019, Ana Holt said that cranes are tall."),
        ("a.txt", "By Ana Holt\n\nMay 2016"),
        ("holton2019.txt", ""),
    ],
)
def test_an_unmatched_citation_is_judged_against_all_and_says_so(check, name, head):
    files = {"d.evidence/b.txt": f"{CLAIM}.", f"d.evidence/{name}": f"{head}\n\nTides are high."}
    [finding] = check({"d.md": f"{CLAIM} (Holt, 2019)."} | files).findings
    assert finding.verdict == "supported"
    assert finding.message.endswith(
        "No source was matched to the citation Holt 2019; this was judged against all the evidence."
    )


def test_an_ambiguous_citation_names_the_candidates(check):
    files = {f"d.evidence/holt-2019-{n}.txt": "Tides are high." for n in "ab"}
    draft = {"d.md": f"{CLAIM} (Holt, 2019).", "d.evidence/c.txt": f"{CLAIM}."}
    [finding] = check(draft | files).findings
    assert finding.verdict == "supported"
    assert "could mean holt-2019-a.txt or holt-2019-b.txt" in finding.message


def test_an_unmatched_citation_beside_a_matched_one_may_be_any_source(check):
    files = {"d.evidence/holt2019.txt": "Tides are high.", "d.evidence/c.txt": f"{CLAIM}."}
    [finding] = check({"d.md": f"{CLAIM} (Holt, 2019; Wu, 2020)."} | files).findings
    assert finding.verdict == "supported" and "citation Wu 2020" in finding.message


def test_the_only_source_is_asked_once(tmp_path):
    write(tmp_path, {"d.md": f"{CLAIM} (Holt, 2019).", "d.evidence/holt2019.txt": BODY})
    judge = ScriptedJudge()

    async def go():
        async with aclosing(Checker(load_settings(), judge=judge)) as checker:
            return await checker.check(Request(tmp_path / "d.md"))

    assert (asyncio.run(go()).verdict, judge.asked) == ("contradicted", [f"{CLAIM}."])


def test_authors_who_are_not_those_of_the_cited_source_are_doubted(check):
    text = "The authors counted 14 cranes."
    files = {"d.evidence/holt2019.txt": text}
    draft = "{} and colleagues counted 14 cranes (Holt, 2019)."
    assert check({"d.md": draft.format("Holt")} | files).verdict == "supported"
    [finding] = check({"d.md": draft.format("Reed")} | files).findings
    assert finding.verdict == "doubtful" and "does not name Reed" in finding.message


def test_with_the_real_model(check, model):
    draft = [
        "The quay has 41 cranes (Holt, 2019).",
        "Holt et al. (2019) report that the quay opened in 1923.",
        "The quay is 520 metres long [3].",
        "Reed et al. (2015) found that dredging doubled the traffic.",
    ]
    files = {
        "d.evidence/holt2019.txt": f"{CLAIM}. The quay opened in 1923. It is 520 metres long.",
        "d.evidence/review.txt": "Wu et al. (2012) found that dredging doubled the traffic.",
    }
    findings = check({"d.md": "\n\n".join(draft)} | files, real=True).findings
    assert [f.verdict for f in findings] == ["contradicted", "supported", "supported", "doubtful"]
    assert findings[0].fix.apply(draft[0]) == f"{CLAIM} (Holt, 2019)."
    assert "credits Wu et al. 2012" in findings[3].message


def test_through_the_data_of_a_field_in_word(check):
    data = {"title": TITLE, "author": [{"family": "Holt"}], "issued": {"date-parts": [[2019]]}}
    code = f"ADDIN ZOTERO_ITEM CSL_CITATION {json.dumps({'citationItems': [{'itemData': data}]})}"
    field = f"<w:fldSimple w:instr={quoteattr(code)}>{w_run('(1)')}</w:fldSimple>"
    draft = word_file(w_paragraph(f"{CLAIM} ", field, "."))
    assert_led_to(judged(check, draft, {"p7.md": f"# {TITLE}\n\n{BODY}"}, "d.docx"), "p7.md")


def test_a_raised_number_in_word_leads_through_the_list(check):
    mark = '<w:r><w:rPr><w:vertAlign w:val="superscript"/></w:rPr><w:t>2</w:t></w:r>'
    listed = ["References", "1. Wu B. Tides. 2020.", f"2. Holt A. {TITLE}. 2019."]
    draft = word_file(w_paragraph(f"{CLAIM}.", mark), *map(w_paragraph, listed))
    assert_led_to(judged(check, draft, {"p7.md": f"# {TITLE}\n\n{BODY}"}, "d.docx"), "p7.md")
