"""The real server with the real model, in pytest-lsp and in Neovim."""

import json
import os
import re
import socket
import subprocess
from pathlib import Path

import pytest

from support import DAC, ROOT, require, write
from support.lsp import FRONT, editor

SOURCE = """\
Lindqvist Glassworks (a fictional firm) was founded in 1921.

The Orsa plant employs 340 people.

The plant makes bottles for breweries and dairies.
"""
WRONG = "The Orsa plant employs 870 people."
DRAFT = f"{FRONT}Café 😀?\f Ready? {WRONG}\n\nLindqvist Glassworks was founded in 1921.\n"


@pytest.fixture(autouse=True)
def files(tmp_path):
    write(tmp_path, {"facts.txt": SOURCE, "a.md": DRAFT})


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
async def test_checking_editing_and_reopening(tmp_path, model, encoding):
    async with editor(tmp_path, real=True, encoding=encoding) as client:
        marks = await client.checked("a.md")
        assert marks == [("contradicted", "870")]
        assert "employs 340 people" in await client.hover("a.md", "870")
        assert "founded in 1921" in await client.hover("a.md", "1921")

        first = await client.run("dac.stats")
        client.replace("a.md", "Café", "# A heading\n\nCafé")
        await client.settled("a.md")
        assert client.marks("a.md") == marks
        assert (await client.run("dac.stats"))["judge_calls"] == first["judge_calls"] > 0

        # Once the new wording has been judged elsewhere, nothing in this draft is left to pay for.
        await client.checked("b.md", f"{FRONT}Lindqvist Glassworks was established in 1921.")
        paid = (await client.run("dac.stats"))["judge_calls"]
        client.replace("a.md", "was founded", "was established")
        await client.settled("a.md")
        assert client.marks("a.md") == marks
        assert (await client.run("dac.stats"))["judge_calls"] == paid > first["judge_calls"]

    async with editor(tmp_path, real=True, encoding=encoding) as client:
        assert await client.checked("a.md") == marks
        stats = await client.run("dac.stats")
        assert (stats["judge_calls"], stats["models_loaded"], stats["sources_read"]) == (0, 0, 0)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_neovim_set_up_as_documented(tmp_path, model, monkeypatch, encoding):
    setup = re.search(r"```lua\n(.*?)```", (ROOT / "docs/editors.md").read_text(), re.S)[1]
    monkeypatch.setenv("PATH", str(Path(DAC).parent), prepend=os.pathsep)
    script = Path(__file__).with_name("neovim.lua")
    command = [
        require("nvim"),
        "--headless",
        "--clean",
        "-n",
        "-l",
        script,
        setup,
        "a.md",
        encoding,
    ]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=900)
    assert done.returncode == 0, done.stderr
    result = json.loads(done.stdout)
    assert result["encoding"] == encoding
    assert result["before"] == [{"code": "contradicted", "text": "870"}]
    assert "employs 340 people" in result["hover"]
    assert result["after"] == []
    assert result["text"] == DRAFT.replace("870", "340").rstrip()


async def test_a_first_start_with_no_network_says_so_and_recovers(tmp_path, cache_dir, models):
    with socket.socket() as closed:  # Ours, and not listening.
        closed.bind(("127.0.0.1", 0))
        hub = f"http://127.0.0.1:{closed.getsockname()[1]}"
        env = {"HF_ENDPOINT": hub, "HF_HUB_CACHE": str(cache_dir / "hub"), "no_proxy": "127.0.0.1"}
        async with editor(tmp_path, real=True, env=env) as client:
            await client.checked("a.md")
            found = await client.settled("a.md")
            assert {diagnostic.code for diagnostic in found} == {"unchecked"}
            [warning] = [diagnostic for diagnostic in found if diagnostic.severity == 2]
            assert "could not be downloaded" in warning.message
            told = [value for values in client.progress_reports.values() for value in values]
            assert any("the model" in (value.message or "") for value in told)

            (cache_dir / "models").rename(cache_dir / "half-done")
            (cache_dir / "models").symlink_to(models)
            await client.run("dac.check", client.uri("a.md"))
            await client.settled("a.md")
            assert client.marks("a.md") == [("contradicted", "870")]
