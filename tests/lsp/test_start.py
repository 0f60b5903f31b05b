"""What the server does before, and without, its slow imports."""

import json
import subprocess
import sys

import pytest
from lsprotocol.converters import get_converter
from pytest_lsp import client_capabilities

from dac_server.lsp import greeting
from dac_server.lsp.app import create
from dac_server.lsp.engine import Engine
from support import write


def initialize(capabilities):
    params = {"processId": None, "capabilities": capabilities}
    request = {"jsonrpc": "2.0", "id": 0, "method": "initialize", "params": params}
    return json.dumps(request).encode()


class Sent(list):
    def write(self, data):
        self.append(json.loads(data.partition(b"\r\n\r\n")[2]))


@pytest.mark.parametrize("client", [None, "visual-studio-code", "neovim", "emacs"])
async def test_the_early_reply_is_the_one_that_pygls_would_give(client):
    message = initialize(get_converter().unstructure(client_capabilities(client)) if client else {})
    server, sent = create(Engine()), Sent()
    server.protocol.set_writer(sent)
    server.receive(message)
    server.ended.set()
    await server.serve()
    assert sent == [greeting.answer(message)]


@pytest.mark.parametrize("message", [b"{", b"[]", initialize(None), initialize({"general": 1})])
def test_anything_odd_is_left_to_pygls(message):
    assert greeting.answer(message) is None


def imports(code, folder):
    command = [sys.executable, "-c", f"{code}\nimport sys; print(*sys.modules)"]
    return subprocess.check_output(command, cwd=folder, text=True).split()


@pytest.mark.parametrize(("module", "more"), [("stdio", "pygls lsprotocol asyncio"), ("app", "")])
def test_nothing_heavy_is_imported_before_it_is_needed(tmp_path, module, more):
    heavy = f"spacy numpy pydantic onnxruntime openai bm25s diskcache dac.verify {more}".split()
    loaded = imports(f"import dac_server.cli.app, dac_server.lsp.{module}", tmp_path)
    assert not set(heavy) & set(loaded)


def test_a_draft_that_is_opened_again_is_divided_without_spacy(tmp_path):
    write(tmp_path, {"a.md": "Dr. Ames came in 1990. She left in 1995.", "a.evidence/s.txt": "No."})
    code = (
        "from pathlib import Path; from dac.verify.plan import *\n"
        "print(*(claim.span.start for claim in prepare(Request(Path('a.md'))).claims))"
    )
    first, second = imports(code, tmp_path), imports(code, tmp_path)
    assert first[:2] == second[:2] == ["0", "23"]
    assert ("spacy" in first, "spacy" in second) == (True, False)
