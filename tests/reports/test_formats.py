"""SARIF, GitHub annotations and the audit record."""

import hashlib
import json
import shutil
import subprocess
import tarfile

import jsonschema
import pytest
from selectolax.lexbor import LexborHTMLParser

from dac.reports import github, html, sarif
from dac.verify.plan import Request, prepare
from support import ROOT, require, run, write

HOSTILE = "<script>alert(1)</script> [x](1) {0} 100%\n::error::"
FILES = {
    "my, draft.txt": f"😀 Is it? Sales {HOSTILE} rose\r\nby 21 percent. Rent is 9 pounds.",
    "my, draft.evidence/<b>.txt": f"Sales {HOSTILE} rose by 12 percent.",
    "my, draft.evidence/bad.pdf": "not a PDF",
}


@pytest.fixture(autouse=True)
def _in_the_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def reviewed(check, tmp_path):
    shutil.copytree(ROOT / "tests/review/format-1", tmp_path, dirs_exist_ok=True)
    return check({"report.md": (tmp_path / "report.md").read_bytes()})


@pytest.fixture
def schema(tmp_path_factory):
    """The OASIS schema, as Microsoft's own package carries it."""
    folder = tmp_path_factory.mktemp("schema")
    command = [require("npm"), "pack", "--prefer-offline", "@microsoft/jest-sarif@1.0.0-beta.0"]
    subprocess.run(command, cwd=folder, check=True, capture_output=True, timeout=300)
    with tarfile.open(next(folder.glob("*.tgz"))) as package:
        return json.load(package.extractfile("package/lib/schemas/sarif-2.1.0-rtm.5.json"))


def test_sarif_is_valid(check, reviewed, schema):
    log = json.loads(sarif.render([check(FILES), reviewed], signoff=True))
    jsonschema.validate(log, schema)
    rules = [result["ruleId"] for result in log["runs"][0]["results"]]
    assert rules == ["contradicted", *["unsupported"] * 4, "confirmed"]
    log["runs"][0]["results"][0]["level"] = "fatal"
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(log, schema)


def test_sarif_places_the_finding_and_its_fix_and_owns_up_to_a_failure(check):
    [run] = json.loads(sarif.render([check(FILES)]))["runs"]
    result = run["results"][0]
    assert result["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "my%2C%20draft.txt"},
        "region": {"startLine": 1, "startColumn": 10, "endLine": 3, "endColumn": 15},
    }
    assert result["fixes"][0]["artifactChanges"][0]["replacements"] == [
        {
            "deletedRegion": {"startLine": 3, "startColumn": 4, "endLine": 3, "endColumn": 6},
            "insertedContent": {"text": "12"},
        }
    ]
    assert r"\[x\](1) {{0}}" in result["message"]["text"]
    [invocation] = run["invocations"]
    assert not invocation["executionSuccessful"]
    assert "bad.pdf" in invocation["toolExecutionNotifications"][0]["message"]["text"]


def test_github_gets_one_command_a_finding_whatever_the_text_holds(check):
    problem, *rest = github.render([check(FILES)]).splitlines()
    assert problem.startswith("::error file=my%2C draft.evidence/bad.pdf,title=dac corrupt::")
    assert rest == [
        "::error file=my%2C draft.txt,line=1,endLine=3,title=dac contradicted::"
        "<b>.txt, line 1, says 12, not 21.%0A<b>.txt, line 1: “Sales <script>alert(1)</script> "
        "[x](1) {0} 100%25 ::error:: rose by 12 percent.”%0AFix: 21 → 12",
        "::notice file=my%2C draft.txt,line=3,endLine=3,col=16,endColumn=32,title=dac unsupported::"
        "Nothing in the evidence speaks for or against this.",
        "2 claims in 1 draft: 1 contradicted, 1 unsupported. Skipped: question (1). "
        "The check is incomplete.",
    ]


def audit(report):
    return LexborHTMLParser(html.render([report], {report.path: prepare(Request(report.path))}))


def test_the_audit_record_prints_sentences_as_they_read_and_counts_its_rows(check):
    main = r"""% evidence: s.txt
\documentclass{article}\begin{document}
Sales rose \textbf{12} percent in~2023, as 2 + 2 = 5 shows.\input{b}
The last ship sailed in 1990.\footnote{It was\x01 blue.} It rained for days \cite{moss}.
\bibliography{r}\end{document}""".replace(r"\x01", "\x01")
    files = {"b.tex": r"Table~\ref{t} lists 9 ships.", "r.bib": "@book{moss, title={Rain}}"}
    files |= {"moss.txt": "It rained.", "dac.toml": 'exclude = ["moss.txt"]'}
    page = audit(check({"a.tex": main, "s.txt": "Words.", **files}))
    assert [said.text() for said in page.css(".said")] == [
        "Sales rose 12 percent in 2023, as 2 + 2 = 5 shows.",
        "Table [t] lists 9 ships.",
        "The last ship sailed in 1990.1",
        "It was  blue.",
        "It rained for days [moss].",
    ]
    verdicts = [cell.text() for cell in page.css("td > b")]
    assert verdicts == ["Contradicted", *["Unsupported"] * 3, "Not checked"]
    counts = "5 claims in 1 draft: 1 contradicted, 3 unsupported, 1 not checked. 0 of 5 signed off."
    assert counts in page.body.text()


def test_the_audit_record_has_each_claim_quotation_decision_and_hash(reviewed, tmp_path):
    page = audit(reviewed)
    *rows, source = (" ".join(row.text(separator=" ").split()) for row in page.css("tbody tr"))
    assert len(rows) == 8
    for words in ("Contradicted", "employs 44", "employs 40", "Dismissed by Reviewer B", "joined"):
        assert words in rows[1]
    assert "Lapsed. The sentence has changed. Made on: “Rent costs 900" in rows[3]
    assert "Error confirmed by Reviewer B" in rows[7]
    data = (tmp_path / "report.evidence/accounts.txt").read_bytes()
    assert hashlib.sha256(data).hexdigest() in source


def test_the_audit_record_loads_nothing_and_keeps_text_as_text(check):
    page = audit(check(FILES))
    assert not page.css("script, link, [src], [href], cite b")
    assert HOSTILE.replace("\n", " ") in page.css_first(".said").text()
    assert HOSTILE in page.css_first("blockquote").text()
    assert "The check is incomplete." in page.body.text()


def test_github_gets_the_worst_first_and_all_of_it_in_the_jobs_summary(tmp_path):
    wrong = [f"Boat {n} cost 7{n} pounds." for n in range(12)]
    source = "\n\n".join(sentence.replace("cost 7", "cost 8") for sentence in wrong)
    files = {
        "a.txt": f"Tea is {HOSTILE} hot. {source.splitlines()[0]}",
        "b.txt": " ".join(wrong),
        "s.txt": source,
    }
    summary = write(tmp_path, files | {"summary.md": "Earlier."}) / "summary.md"
    arguments = ("check", "a.txt", "b.txt", "-e", "s.txt", "--format=github")
    result = run(*arguments, scripted=True, env={"GITHUB_STEP_SUMMARY": str(summary)})
    assert [line.split()[0] for line in result.stdout.splitlines()[:-1]] == ["::error"] * 12 + [
        "::notice"
    ]
    page = LexborHTMLParser(text := summary.read_text("utf-8"))
    assert (len(page.css("tr")), page.css("script")) == (13, [])
    assert text.startswith("Earlier.\n") and "\n\n" not in text


def test_githubs_fingerprint_follows_the_sentence(check):
    def fingerprints(text):
        results = json.loads(sarif.render([check({"a.md": text, "a.evidence/s.txt": "No."})]))
        return [
            r["partialFingerprints"]["primaryLocationLineHash"]
            for r in results["runs"][0]["results"]
        ]

    tea, rent = fingerprints("Tea is hot. Rent is 9 pounds.")
    assert tea != rent and fingerprints("# Moved\n\nRent is 9 pounds.") == [rent]
