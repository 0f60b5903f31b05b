"""`dac lsp --websocket`: who gets in, what is read, and CodeMirror in Chromium."""

import json
import socket
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import psutil
import pytest
from playwright.sync_api import Error, expect
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from support import DAC, ROOT, SCRIPTED_DAC, run, write
from support.lsp import FACTS, FRONT, PATIENCE
from support.lsp_web import chromium, npm, point_at, started

WRONG = "The ferry carried 999 passengers."
ORIGIN = "http://localhost:5173"
EXAMPLE = Path(__file__).with_name("codemirror")


@contextmanager
def serving(root, origin=ORIGIN, dac=SCRIPTED_DAC):
    options = ["--websocket", "0", "--root", root, "--allow-origin", origin]
    with started([*dac, "lsp", *options]) as process:
        yield process.stdout.readline().strip(), process


class Page:
    def __init__(self, connection):
        self.connection, self.heard = connection, []
        self.ask("initialize", capabilities={"experimental": {"dacStatus": True}})

    def tell(self, method, id=None, **params):
        message = {"jsonrpc": "2.0", "method": method, "params": params}
        self.connection.send(json.dumps(message | ({"id": id} if id else {})))

    def until(self, condition):
        while True:
            self.heard.append(message := json.loads(self.connection.recv(PATIENCE)))
            if condition(message):
                return message

    def ask(self, method, **params):
        self.tell(method, id=1, **params)
        return self.until(lambda message: message.get("id") == 1)

    def run(self, command, *arguments):
        return self.ask("workspace/executeCommand", command=command, arguments=arguments)["result"]

    def check(self, uri, text):
        """The messages of the draft's diagnostics."""
        document = {"uri": uri, "languageId": "markdown", "version": 1, "text": text}
        self.tell("textDocument/didOpen", textDocument=document)
        start = len(self.heard)
        self.until(lambda message: message.get("params", {}).get("state") == "done")
        lists = [m["params"].get("diagnostics") for m in self.heard[start:]]
        return [found["message"] for found in [[], *filter(None, lists)][-1]]


def test_only_named_origins_with_the_token_get_in(tmp_path):
    with serving(tmp_path, "HTTP://localhost:5173/") as (url, process):
        listening = [
            c for c in psutil.Process(process.pid).net_connections() if c.status == "LISTEN"
        ]
        assert [c.laddr.ip for c in listening] == ["127.0.0.1"]
        bare = url.partition("?")[0]
        refused = [(url, origin) for origin in ("http://localhost:5174", f"{ORIGIN}.test", "null")]
        refused += [
            (bare, ORIGIN),
            (bare, None),
            (url[:-1], ORIGIN),
            (f"{bare}?token=%C3%A9", None),
        ]
        for address, origin in refused:
            with pytest.raises(InvalidStatus, match="403"):
                connect(address, origin=origin, proxy=None)
        for origin in (ORIGIN, None):
            with connect(url, origin=origin, proxy=None) as connection:
                assert Page(connection).heard[0]["result"]["serverInfo"]["name"] == "dac"


def test_clients_are_kept_apart_and_share_one_checker(tmp_path):
    write(tmp_path, {"facts.txt": FACTS})
    uri = (tmp_path / "a.md").as_uri()
    with (
        serving(tmp_path) as (url, _),
        connect(url, proxy=None) as a,
        connect(url, proxy=None) as b,
    ):
        one, two = Page(a), Page(b)
        assert one.check(uri, FRONT + WRONG) == ["facts.txt, line 2, says 410, not 999."]
        assert two.check(uri, FRONT + WRONG.replace("999", "410")) == []
        assert "999" not in json.dumps(two.heard).replace(uri, "")
        assert [claim["text"] for claim in one.run("dac.claims", uri)] == [WRONG]
        assert two.run("dac.stats")["sources_read"] == 1

        one.connection.send("not JSON")
        assert one.until(lambda message: "error" in message)["error"]["code"] == -32700
        assert one.ask("textDocument/hover", position="here")["error"]["code"] == -32602
        one.connection.send(json.dumps({"jsonrpc": "2.0", "method": "exit"}))
        list(one.connection)  # Until it is closed.
        assert len(two.check("untitled:b", FRONT + WRONG + " word" * 300_000)) > 0


def test_nothing_outside_the_root_is_read(tmp_path, monkeypatch):
    root, secret = tmp_path / "root", FACTS.replace("410", "31337")
    rule = '[[drafts]]\nmatch = "**/*.md"\nevidence = "facts.txt"\n'
    files = {"facts.txt": secret, "a.md": secret, "dac.toml": rule, "root-too/facts.txt": secret}
    write(tmp_path, files | {"root/.private/facts.txt": secret})
    (root / "door").symlink_to(tmp_path)
    (root / "facts.txt").symlink_to(tmp_path / "facts.txt")
    monkeypatch.setenv("DAC_EVIDENCE_FOLDERS", str(tmp_path))
    names = ["../a.md", "%2e%2e/a.md", "../root-too/a.md", "door/a.md", ".private/a.md", "a.md"]
    with serving(root) as (url, _), connect(url, proxy=None) as connection:
        page = Page(connection)
        for uri in [*(f"{root.as_uri()}/{name}" for name in names), "untitled:../a.md"]:
            assert "outside" in " ".join(page.check(uri, FRONT + WRONG))
        outside, inside = f"{root.as_uri()}/../a.md", f"{root.as_uri()}/a.md"
        page.run("dac.decide", outside, 1, len(FRONT), len(FRONT), "approve")
        assert page.run("dac.linkEvidence", inside, "../facts.txt") == {"outside": ["../facts.txt"]}
        for target in ("../", "door/", f"{tmp_path}/", ".private/"):
            text = FRONT.replace("facts.txt", target) + WRONG
            assert page.check(inside, text)
            at = {"line": 1, "character": len(f"evidence: {target}")}
            where = {"textDocument": {"uri": inside}, "position": at}
            assert page.ask("textDocument/completion", **where)["result"] == []
        where = {"textDocument": {"uri": (tmp_path / "a.md").as_uri()}, "position": at}
        assert page.ask("textDocument/hover", **where)["result"] is None
        assert page.run("dac.stats")["sources_read"] == 0
    assert "31337" not in json.dumps(page.heard)
    assert not list(tmp_path.glob("*.jsonl"))


def test_bad_options_name_the_remedy(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        for options, words in [
            (["--websocket", 0], "needs --root"),
            (["--websocket", 0, "--root", tmp_path / "none"], "needs --root"),
            (["--root", tmp_path], "go with --websocket"),
            (["--websocket", 0, "--root", tmp_path, "--allow-origin", "*"], "not an origin"),
            (["--websocket", taken.getsockname()[1], "--root", tmp_path], "Choose another"),
        ]:
            result = run("lsp", *options)
            assert (result.returncode, result.stdout) == (2, "")
            assert words in result.stderr and "Traceback" not in result.stderr


def test_the_documented_example_is_the_one_that_is_tested():
    assert (EXAMPLE / "editor.js").read_text() in (ROOT / "docs/browser-editors.md").read_text()


def test_codemirror_in_chromium_with_the_real_model(tmp_path, model):
    source = "The Orsa plant employs 340 people <img src=x onerror=alert(1)> in all.\n"
    write(tmp_path, {"root/facts.txt": source, "site/index.html": "<!doctype html><body>"})
    bundle = f"--outfile={tmp_path}/site/editor.js"
    npm(EXAMPLE, "exec", "--", "esbuild", "editor.js", "--bundle", "--format=esm", bundle)
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path / "site")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as site, chromium() as page:
        threading.Thread(target=site.serve_forever, daemon=True).start()
        origin = f"http://127.0.0.1:{site.server_port}"
        mount = "async (a) => { await (await import('/editor.js')).mount(document.body, ...a) }"
        with serving(tmp_path / "root", origin, [DAC]) as (url, _):
            text = f"{FRONT}Ready 😀? The Orsa plant employs 870 people.\n"
            arguments = [url, (tmp_path / "root/a.md").as_uri(), text]
            page.goto(origin.replace("127.0.0.1", "localhost"))
            with pytest.raises(Error, match="refused"):
                page.evaluate(mount, arguments)

            page.goto(origin)
            page.evaluate(mount, arguments)
            underline = page.locator(".cm-lintRange-error")
            expect(underline).to_have_text("870")
            point_at(page, page.locator(".cm-content"), "plant")
            expect(page.locator(".cm-lsp-hover-tooltip")).to_contain_text(source.strip())
            assert page.locator(".cm-tooltip img").count() == 0

            underline.dblclick()
            page.keyboard.type("340")
            expect(page.locator(".cm-content")).to_contain_text("employs 340 people")
            page.keyboard.press("Control+End")
            page.keyboard.type("\nThe Orsa plant employs 55 people.")
            expect(underline).to_have_text(["55"])
        site.shutdown()
