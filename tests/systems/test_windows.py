"""Windows Python under Wine, as .ci/wine sets it up. It has no console, and so no Ctrl-C."""

import json
import os
import shutil
import subprocess
import time
from contextlib import contextmanager
from urllib.request import ProxyHandler, build_opener

import psutil
import pytest

from support import ROOT, require, write

_TRACED = "import faulthandler; faulthandler.dump_traceback_later(600, exit=True)"  # If it hangs.
DAC = ["-c", f"{_TRACED}; from dac_server.cli import main; main()"]
SCRIPTED = [str(ROOT / "tests/support/scripted.py")]
FILES = {"Łódź.md": "Sales rose 21 percent.", "Łódź.evidence/s.txt": "Sales rose 12 percent."}


def drive(path):
    return f"Z:{path}".replace("/", "\\")


@pytest.fixture
def windows(tmp_path, cache_dir):
    program = require("windows-python")
    (home := cache_dir / "Łódź").mkdir()
    (home / "models").symlink_to(cache_dir / "models")
    environment = {name: value for name, value in os.environ.items() if "PYTHON" not in name} | {
        "PYTHONPATH": ";".join(drive(ROOT / folder) for folder in ("", "server", "tests")),
        "PYTHONPYCACHEPREFIX": drive(os.path.dirname(program)) + "\\compiled",  # noqa: PTH120
        "DAC_CACHE_DIR": drive(home),
        "DAC_CONFIG": drive(home / "config.toml"),
    }

    @contextmanager
    def start(*arguments, cwd=tmp_path):
        pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
        with subprocess.Popen([program, *arguments], cwd=cwd, env=environment, **pipes) as process:
            try:
                yield process
            finally:
                process.kill()

    def run(*arguments, **options):
        with start(*arguments, **options) as process:
            out, err = process.communicate(timeout=900)
        return process.returncode, (out + err).decode()

    run.start = start
    return run


def test_the_example_with_the_real_model_into_a_pipe(model, windows, tmp_path):
    shutil.copytree(ROOT / "examples/article", tmp_path, dirs_exist_ok=True)
    code, said = windows(*DAC, "check", "ferry.md")
    assert (code, "fix: 21% → 12%" in said, "3 contradicted" in said) == (1, True, True), said


@pytest.mark.parametrize("command", ["doctor", "cache", "models"])
def test_a_path_outside_the_code_page_is_printed(windows, cache_dir, command):
    (cache_dir / "models").mkdir()
    code, said = windows(*DAC, command)
    assert (code, "\\Łódź\\" in said) == (0, True), said


def test_drafts_are_expanded_and_an_evidence_pattern_is_not(windows, tmp_path):
    write(tmp_path, {"a.md": "Rent is 9 pounds.", "s/1.txt": "Rent is 9 pounds.", "s/2.txt": "No."})
    code, said = windows(*SCRIPTED, "check", "*.md", "--evidence", "s/*.txt")
    assert (code, "1 claim in 1 draft: 1 supported" in said) == (0, True), said


def test_a_draft_named_in_another_case_is_not_its_own_source(windows, tmp_path):
    write(
        tmp_path, {"report.md": "---\nevidence: .\n---\nRent is 9 pounds.", "s.txt": "Tea is hot."}
    )
    assert "1 unsupported" in windows(*SCRIPTED, "check", "REPORT.md")[1]


def test_a_network_share_is_refused_without_being_asked(windows):
    script = r"""import os, pathlib, dac.project as p
project = p.find_project(pathlib.Path.cwd())
os.path.realpath = lambda path: print("asked") or path
project.confine(pathlib.Path(r"\\share.invalid\files\a.pdf"))"""
    said = windows("-c", script)[1]
    assert "lies outside the project" in said and not said.startswith("asked")


def test_the_language_server_up_to_a_first_diagnostic(windows, tmp_path):
    def send(method, **rest):
        body = json.dumps({"jsonrpc": "2.0", "method": method, **rest}).encode()
        server.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        server.stdin.flush()

    def messages():
        while header := server.stdout.readline():
            while server.stdout.readline().strip():
                pass
            yield json.loads(server.stdout.read(int(header.partition(b":")[2])))

    uri = (write(tmp_path, FILES) / "Łódź.md").as_uri().replace("///", "///z%3A/")
    document = {"uri": uri, "languageId": "markdown", "version": 1, "text": FILES["Łódź.md"]}
    with windows.start(*SCRIPTED, "lsp") as server:
        send("initialize", id=1, params={"capabilities": {}})
        send("textDocument/didOpen", params={"textDocument": document})
        first = next(m["params"] for m in messages() if "publishDiagnostics" in m.get("method", ""))
        assert (first["uri"], first["diagnostics"][0]["code"]) == (uri, "contradicted")
        server.stdin.close()
        assert server.wait(120) == 0


def test_a_review_decision(windows, tmp_path):
    def ask(route, body=None):
        address = f"{url}api/{route}draft=%C5%81%C3%B3d%C5%BA.md"
        data = body and json.dumps(body).encode()
        return json.load(build_opener(ProxyHandler({})).open(address, data, 240))

    write(tmp_path, FILES)
    with windows.start(*SCRIPTED, "review", "Łódź.md", "--no-open") as server:
        url, state = server.stdout.readline().decode().strip(), {"version": -1, "checking": True}
        while state["checking"]:
            state = ask(f"draft?after={state['version']}&")
        made = {"sentences": ["0-0"], "action": "dismiss", "reviewer": "Zoë"}
        assert ask("decide?", made | {"revision": state["revision"]})["draft"]["signedOff"]
    assert '"reviewer": "Zoë"' in (tmp_path / "Łódź.md.review.jsonl").read_text("utf-8")


def test_a_busy_worker_ends_with_its_parent(windows, tmp_path):
    def workers():
        every = psutil.process_iter(["cmdline", "environ"])
        ours = (
            p for p in every if (p.info["environ"] or {}).get("DAC_CACHE_DIR", "").endswith(home)
        )
        return [p for p in ours if "w.serve()" in " ".join(p.info["cmdline"])]

    home = os.environ["DAC_CACHE_DIR"].rpartition("/")[2] + "\\Łódź"
    script = """import asyncio; from dac.worker import Worker; from support.faults import hang
asyncio.run(Worker(600, lambda news: print(news.label, flush=True)).call(hang))"""
    with windows.start("-c", script) as parent:
        parent.stdout.readline()
        assert len(workers()) == 1
    for _ in range(600):
        if workers():
            time.sleep(0.1)
    assert not workers()


def test_the_tests_can_be_collected(windows):
    options = ["--collect-only", "-q", "-n0", "-p", "no:cacheprovider"]
    code, said = windows("-m", "pytest", *options, cwd=ROOT)
    assert code == 0, said[-5000:]
