"""From a draft's citations to copies in its evidence, and back."""

import hashlib
import json
import subprocess
from contextlib import aclosing

import pytest

from dac.errors import DacError
from dac.fetch.client import Limits
from dac.fetch.fetcher import Fetcher
from dac.settings import Settings
from dac.verify.plan import Request, prepare
from support import require, run, write
from support.documents import pdf_file
from support.lsp import editor

CLAIM = "The quay has 14 cranes"
PDF = (200, {"Content-Type": "application/pdf"}, pdf_file([f"{CLAIM}."]))
HOSTS = ["a.test", "doi.org", "arxiv.org"]


async def fetched(site, draft):
    """Every name leads to the test's own server."""
    fetcher = Fetcher(Request(draft, flags=Settings(fetch_hosts=HOSTS)))
    async with aclosing(fetcher.run(limits=Limits(pause=0), resolver=site.resolve)) as results:
        return [result async for result in results]


def test_what_a_draft_cites(tmp_path):
    text = """---
bibliography: refs.bib
---
It is [long](http://a.test/1#top), as http://a.test/1 says. It is old (doi:10.1234/a(1)b).
It is wide [1]. It is deep [@k]. It is busy [@own]. It is at `http://a.test/code`.[^n]

[^n]: See www.a.test/note.

# References

1. Holt, A. (2019). Quays. https://doi.org/10.1234/c. arXiv:1901.01234.
"""
    entries = r"""@misc{k, url={http://a.test/a\_b}} @misc{unused, url={http://a.test/u}}
@misc{own, doi={10.1234/own}, file={own.txt}}"""
    write(tmp_path, {"d.md": text, "refs.bib": entries, "own.txt": "x"})
    assert sorted(Fetcher(Request(tmp_path / "d.md")).wanted) == [
        ["http://a.test/1"],
        ["http://a.test/a_b"],
        ["https://arxiv.org/abs/1901.01234", "https://doi.org/10.1234/c"],
        ["https://doi.org/10.1234/a(1)b"],
        ["https://www.a.test/note"],
    ]


async def test_dois_and_arxiv_ids_lead_to_the_pdf(site, tmp_path, monkeypatch):
    pem = tmp_path / "a.pem"
    names = ",".join(f"DNS:{host}" for host in HOSTS)
    options = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=a.test"
    command = [require("openssl"), *options.split(), "-addext", f"subjectAltName={names}"]
    subprocess.run([*command, "-keyout", pem, "-out", pem], check=True, capture_output=True)
    monkeypatch.setenv("SSL_CERT_FILE", str(pem))
    site.secure(pem)
    landing = '<meta name="citation_pdf_url" content="{}"><p>We count cranes.</p>'
    site.pages = {
        "/10.1234/a": (302, {"Location": "https://a.test/paper"}, ""),
        "/paper": landing.format("paper.pdf"),
        "/paper.pdf": PDF,
        "/pdf/1901.01234": PDF,
        "/10.1234/b": landing.format("locked.pdf"),
    }
    cites = ["doi:10.1234/a", "arXiv:1901.01234", "doi:10.1234/b"]
    write(tmp_path, {"d.md": " ".join(f"{CLAIM} ({cite})." for cite in cites)})
    results = await fetched(site, tmp_path / "d.md")
    assert [result.path.suffix for result in results] == [".pdf", ".pdf", ".html"]
    assert "only the abstract" in results[2].message
    cited = prepare(Request(tmp_path / "d.md")).evidence.cited
    assert list(cited.values()) == [(result.path,) for result in results]


async def test_fetching_again_keeps_the_old_copy_and_says_what_changed(site, tmp_path):
    draft = write(tmp_path, {"d.md": f"{CLAIM} (http://a.test/x)."}) / "d.md"
    results = []
    for page in [f"<p>{CLAIM}.", f"<p id=1>{CLAIM}.", "<p>The quay has 15 cranes.", (500, {}, "")]:
        site.pages["/x"] = page
        results += await fetched(site, draft)
    assert [result.state for result in results] == ["saved", "unchanged", "changed", "failed"]
    assert (results[2].gone, results[2].new) == ((f"{CLAIM}.",), ("The quay has 15 cranes.",))
    [copy] = {result.path for result in results}
    first, last = map(json.loads, (copy.parent / "fetched.jsonl").read_text().splitlines())
    for record, path in (first, copy.parent / last["replaced"]), (last, copy):
        assert record["sha256"] == hashlib.sha256(path.read_bytes()).hexdigest()
        assert (record["address"], record["time"][-1]) == ("http://a.test/x", "Z")
    plan = prepare(Request(draft))
    assert (plan.evidence.sources, plan.problems) == ([copy], ())


def test_nothing_is_written_outside_the_project(tmp_path):
    write(tmp_path, {"p/d.md": f"{CLAIM} (http://a.test/x).", "out/a.txt": "x"})
    (tmp_path / "p/d.evidence").symlink_to(tmp_path / "out")
    with pytest.raises(DacError, match="outside the project"):
        Fetcher(Request(tmp_path / "p/d.md"))


def test_a_record_cannot_name_a_file_elsewhere(tmp_path):
    record = {"address": "http://a.test/x", "final_address": "", "time": "2026-01-01T00:00:00Z"}
    line = json.dumps(record | {"sha256": "", "file": "../../d.md"})
    write(tmp_path, {"d.md": f"{CLAIM}.", "d.evidence/fetched/fetched.jsonl": line})
    assert prepare(Request(tmp_path / "d.md")).problems[0].code == "bad-record"


def test_the_command_line(site, tmp_path):
    site.pages = {"/a": "<p>The quay has 41 cranes.", "/b": "<p>Subscribe to continue reading."}
    text = f"{CLAIM} [1]. It [is old]({site.url}/b).\n\n# References\n\n1. Quays. {site.url}/a"
    write(tmp_path, {"d.md": text})
    refused = run("fetch", "d.md", cwd=tmp_path)
    assert refused.returncode == 2 and "fetch_hosts" in refused.stdout
    env = {"DAC_FETCH_HOSTS": "127.0.0.1"}
    assert f"  {site.url}/a\n" in run("fetch", "d.md", "--dry-run", cwd=tmp_path, env=env).stdout
    assert site.asked == [] and not (tmp_path / "d.evidence").exists()
    result = run("fetch", "d.md", cwd=tmp_path, env=env)
    assert result.returncode == 2 and "paywall" in result.stdout and "1 saved" in result.stdout
    checked = run("check", "d.md", "--format=json", cwd=tmp_path, scripted=True, env=env)
    cited, unfetched = json.loads(checked.stdout)["drafts"][0]["findings"]
    assert (cited["verdict"], "all the evidence" in cited["message"]) == ("contradicted", False)
    assert "not fetched" in unfetched["message"]
    assert len(site.asked) == 2


def test_a_project_cannot_allow_private_hosts(tmp_path):
    write(tmp_path, {"d.md": f"{CLAIM}.", "dac.toml": 'fetch_hosts = ["a.test"]'})
    with pytest.raises(DacError, match="a project cannot set"):
        Fetcher(Request(tmp_path / "d.md"))


async def test_the_code_action(site, tmp_path):
    site.pages = {"/a": "<p>The quay has 41 cranes."}
    write(tmp_path, {"d.md": f"{CLAIM} ({site.url}/a)."})
    async with editor(tmp_path, env={"DAC_FETCH_HOSTS": "127.0.0.1"}) as client:
        assert await client.checked("d.md") == []
        client.choose = lambda _: "Cancel"
        await client.act("d.md", "cranes", "Fetch")
        assert site.asked == []
        client.choose = lambda _: "Fetch"
        await client.act("d.md", "cranes", "Fetch")
        await client.settled("d.md")
        assert client.marks("d.md") == [("contradicted", "14")]
