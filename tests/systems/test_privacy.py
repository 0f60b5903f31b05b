"""What dac and its workers ask of the kernel. strace sees what native libraries do too."""

import os
import re
import signal
import subprocess
import sys
from json import dumps, load
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import psutil
import pytest
from PIL import Image, ImageDraw

from support import DAC, require, write
from support import lsp as support_lsp

FILES = {"a.md": "The museum opened in 1989.", "a.evidence/s.txt": "The museum opened in 1998."}
_CALLS = "connect,sendto,sendmsg,sendmmsg,open,openat,creat,mkdir,mkdirat,rename,renameat,renameat2"


@pytest.fixture
def traced(model, tmp_path, cache_dir, monkeypatch):
    """Gives a `dac` that is traced. It may connect to nothing, and write only where it is told."""
    work, home, scratch, log = (tmp_path / name for name in ("work", "home", "tmp", "log"))
    for folder in (write(work, FILES), home, scratch):
        folder.mkdir(exist_ok=True)
    for name in [name for name in os.environ if name.startswith(("HF_", "ORT_", "XDG_CACHE"))]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("TMPDIR", str(scratch))
    monkeypatch.chdir(work)
    strace = f"{require('strace')} -f -y --seccomp-bpf -e trace={_CALLS} -o {log}"
    program = write(tmp_path, {"dac": f'#!/bin/sh\nexec {strace} {DAC} "$@"\n'}) / "dac"
    program.chmod(0o755)
    yield str(program)
    calls = log.read_text(errors="replace").splitlines()
    assert any("onnxruntime" in call for call in calls)
    assert not [call for call in calls if re.search(r"sa_family=AF_INET", call)]
    writes = (
        c for c in calls if re.search(r"O_WRONLY|O_RDWR|O_CREAT|^\d+ +(mkdir|rename|creat)", c)
    )
    paths = {work / name for call in writes for name in re.findall(r'"([^"]*)"', call)}
    allowed = [cache_dir, scratch, work / "a.md.review.jsonl", Path(os.devnull)]
    others = [p for p in paths if not any(map(p.is_relative_to, allowed))]
    compiled = sys.pycache_prefix or "__pycache__"
    others = [path for path in others if not path.match("/dev/shm/sem.*")]  # A lock in memory.
    assert [path for path in others if compiled not in str(path)] == []
    assert [*home.iterdir(), *scratch.iterdir()] == []


def test_a_check_with_a_scan_among_its_sources(traced):
    picture = Image.new("RGB", (900, 200), "white")
    ImageDraw.Draw(picture).text((30, 60), "The shop sells maps.", "black", font_size=48)
    picture.save("a.evidence/page.png")
    result = subprocess.run([traced, "check", "a.md", "--format=json"], capture_output=True)
    assert (result.returncode, b"page.png" in result.stdout) == (1, True)


def test_a_review(traced):
    def ask(route, body=None):
        data = body and dumps(body).encode()
        return load(build_opener(ProxyHandler({})).open(f"{url}api/{route}draft=a.md", data, 240))

    with subprocess.Popen(
        [traced, "review", "a.md", "--no-open"], stdout=subprocess.PIPE
    ) as tracer:
        url, state = tracer.stdout.readline().decode().strip(), {"version": -1, "checking": True}
        [server] = psutil.Process(tracer.pid).children()
        try:
            while state["checking"]:
                state = ask(f"draft?after={state['version']}&")
            made = {"sentences": ["0-0"], "action": "dismiss", "reviewer": "A"}
            assert ask("decide?", made | {"revision": state["revision"]})["draft"]["signedOff"]
        finally:
            server.send_signal(signal.SIGINT)


async def test_an_editor_session(traced, monkeypatch):
    monkeypatch.setattr(support_lsp, "DAC", traced)
    async with support_lsp.editor(Path.cwd(), real=True) as client:
        assert await client.checked("a.md") == [("contradicted", "1989")]
        await client.act("a.md", "1989", "Dismiss")
        assert await client.settled("a.md") == []
