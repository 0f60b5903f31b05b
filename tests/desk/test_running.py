"""Starting, restoring and HTTPS. Every server here is the test's own."""

import re
import shutil
import socket
import sqlite3
import ssl
import subprocess
import time
from contextlib import closing, contextmanager, suppress

import httpx2
import pytest

from dac.errors import DacError
from dac_server.desk import database
from dac_server.desk.accounts import Accounts
from support import ROOT, require, run, write
from support.desk import PATIENCE, Desk
from support.page import STAFF

FILES = {"a.md": STAFF, "s.txt": STAFF}


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("nowhere", "is not a folder"),
        (". --host 0.0.0.0", "--host needs --url"),
        (". --url https://example.org/desk", "no path"),
        (". --oidc-issuer https://example.org", "go together"),
        (". --oidc-issuer http://example.org --oidc-client-id x", "starting with https://"),
        (". --owner-link", "holds no desk yet"),
    ],
)
def test_options_that_cannot_work_are_refused_before_anything_is_made(tmp_path, options, cause):
    result = run("serve", *options.split(), cwd=tmp_path)
    assert (result.returncode, cause in result.stderr, list(tmp_path.iterdir())) == (2, True, [])


def test_a_copy_of_the_folder_restores_all_and_git_gets_no_secret(tmp_path):
    (first := tmp_path / "first").mkdir()
    with Desk(first, "--owner", "Owner B") as desk:
        assert desk.url.startswith("http://127.0.0.1:")
        assert "Stop that one first" in run("serve", first, "--port", 0).stderr
        owner = desk.visitor(desk.link)
        names = [owner.upload(FILES), owner.upload(FILES)]
        reviewer = desk.member(owner, "Reviewer B", "reviewer", names[1])
        reviewer.decide(names[1], "", "approve")
        desk.stop()
        desk.command[desk.command.index(first)] = shutil.move(first, second := tmp_path / "second")
        desk.start()
        assert [owner.row(name)["state"] for name in names] == ["open", "signed-off"]
        assert [row["name"] for row in reviewer.do("board")["drafts"]] == ["a-2/a.md"]
        write(second, {names[1]: STAFF.replace("40", "41")})
        assert owner.row(names[1])["errors"] == 1
    subprocess.run(["git", "init", "-q"], cwd=second, check=True)
    tracked = subprocess.check_output(["git", "ls-files", "-o", "--exclude-standard"], cwd=second)
    assert b"a-2/a.md.review.jsonl" in tracked and b".dac-desk" not in tracked
    assert "2 drafts" in run("check", ".", cwd=second, scripted=True).stdout


def test_the_first_format_opens_and_a_failed_migration_changes_nothing(tmp_path, monkeypatch):
    (tmp_path / database.HOME).mkdir()
    with closing(sqlite3.connect(tmp_path / database.HOME / database.FILE)) as old:
        old.executescript((ROOT / "tests/desk/format-1.sql").read_text())
    step, released = "ALTER TABLE people ADD COLUMN team TEXT;", database.MIGRATIONS
    monkeypatch.setattr(database, "MIGRATIONS", [*released, f"{step} Nonsense"])
    with pytest.raises(DacError, match="cannot be used"):
        database.connect(tmp_path)
    monkeypatch.setattr(database, "MIGRATIONS", [*released, step])
    with closing(database.connect(tmp_path)) as opened:
        accounts = Accounts(opened)
        people = [(p.name, p.role, p.revoked) for p in accounts.people()]
        assert people == [
            ("Owner A", "owner", 0),
            ("Reviewer B", "reviewer", 0),
            ("Left", "editor", 1),
        ]
        assert (accounts.assignments(), accounts.setting("key")) == ({"a/a.md": [2]}, "sample")
        assert accounts.signed_in("session").name == "Owner A"
        assert accounts.invited("invitation").name == "Reviewer B"
    monkeypatch.setattr(database, "MIGRATIONS", released)
    with pytest.raises(DacError, match="Upgrade dac"):
        database.connect(tmp_path)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def caddy(folder, public, private):
    """The manual's own Caddyfile, on loopback and with Caddy's own authority."""
    recipe = re.search(r"```caddyfile\n(.*?)```", (ROOT / "docs/desk.md").read_text(), re.S)[1]
    recipe = recipe.replace("desk.example.org", f"localhost:{public}").replace("8420", str(private))
    local = "admin off\nskip_install_trust\nauto_https disable_redirects\ndefault_bind 127.0.0.1"
    write(folder, {"Caddyfile": f"{{\n{local}\n}}\n{recipe}"})
    home = {name: str(folder) for name in ("HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME")}
    with subprocess.Popen([require("caddy"), "run"], cwd=folder, env=home) as process:
        try:
            deadline = time.monotonic() + PATIENCE
            while process.poll() is None and time.monotonic() < deadline:
                with suppress(OSError, httpx2.TransportError):
                    root = folder / "caddy/pki/authorities/local/root.crt"
                    trust = ssl.create_default_context(cafile=root)
                    httpx2.get(f"https://localhost:{public}", verify=trust, trust_env=False)
                    break
                time.sleep(0.1)
            yield trust
        finally:
            process.kill()


def test_the_recipe_for_https(tmp_path):
    public, private = free_port(), free_port()
    (folder := tmp_path / "desk").mkdir()
    options = "--url", f"https://localhost:{public}", "--port", private
    with caddy(tmp_path / "caddy", public, private) as trust, Desk(folder, *options) as desk:
        assert desk.link.startswith(f"https://localhost:{public}/#join=")
        owner = desk.visitor(desk.link, verify=trust)
        assert [(c.name[:7], c.secure) for c in owner.cookies.jar] == [("__Host-", True)] * 2
        draft = owner.upload(FILES | {"large.bin": "x" * 1_500_000})
        assert owner.decide(draft, "", "approve").json()["draft"]["signedOff"]
        assert "max-age" in owner.get("/").headers["Strict-Transport-Security"]
