"""Who gets in, on a desk that the test runs itself."""

import json
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from dac.settings import load_settings
from dac_server.desk import app, database
from dac_server.desk.accounts import Accounts
from dac_server.desk.board import Board
from dac_server.web import routes as review
from support import run
from support.page import SALES, STAFF

FILES = {"private.md": f"{SALES} {STAFF}", "ledger.txt": SALES}
PAGES = {"/", "/{name}", "/review/", "/review/{name}"}
DOORS = {"/api/me", "/api/invitation", "/api/join", "/oidc/start", "/oidc/callback"}
ABOUT_ONESELF = {"/api/board", "/api/sign-out", "/review/api/drafts"}
OWNERS = {"/api/people", "/api/invite", "/api/person", "/api/settings"}
EDITORS = {"/api/upload", "/api/renew", "/api/assign", "/api/fetch", "/review/api/reattach"}


@pytest.fixture(scope="module")
def routes(tmp_path_factory):
    """From the application itself, so that a new route is tried without being named here."""
    folder = tmp_path_factory.mktemp("routes")
    with closing(database.connect(folder)) as opened:
        built = app.application(Board(folder, load_settings()), Accounts(opened), "http://x", None)
    return {route.path: min(route.methods) for route in built.routes}


@pytest.fixture(scope="module")
def private(owner):
    name = owner.upload(FILES)
    owner.checked(name)
    return name


def everything(desk):
    return {path: path.read_bytes() for path in desk.folder.rglob("*") if path.is_file()}


def attempt(visitor, routes, draft):
    query = {"draft": draft, "kind": "audit", "source": "private/private.evidence/ledger.txt"}
    return {
        path: visitor.request(method, path, params=query, json={} if method == "POST" else None)
        for path, method in routes.items()
        if path not in PAGES | {"/api/sign-out"} or not visitor.do("me")["person"]
    }


@pytest.mark.parametrize("who", ["stranger", "revoked", "signed out", "reviewer of another"])
def test_every_route_keeps_out_whoever_does_not_belong(desk, owner, private, routes, who):
    visitor, open_to_them = desk.visitor(), PAGES | DOORS
    if who == "reviewer of another":
        visitor = desk.member(owner, who, "reviewer", owner.upload({"o.md": STAFF, "s.txt": STAFF}))
        open_to_them |= ABOUT_ONESELF
    elif who != "stranger":
        member = desk.member(owner, who, "owner", private)
        visitor.cookies = type(member.cookies)(member.cookies)
        visitor.headers.update(member.headers)
        assert visitor.ask("people").status_code == 200
        if who == "revoked":
            owner.do("person", {"id": member.id, "action": "revoke"})
        else:
            member.do("sign-out", {})
    before = everything(desk)
    answers = attempt(visitor, routes, private)
    refusal = 403 if who == "reviewer of another" else 401
    closed = {path: r.status_code for path, r in answers.items() if path not in open_to_them}
    assert closed == dict.fromkeys(routes.keys() - open_to_them, refusal)
    assert len(closed) > 20
    assert not [path for path, r in answers.items() if "private" in r.text or "Sales" in r.text]
    assert everything(desk) == before


@pytest.mark.parametrize(("role", "closed"), [("reviewer", OWNERS | EDITORS), ("editor", OWNERS)])
def test_each_role_is_kept_to_its_own_routes(desk, owner, private, routes, role, closed):
    answers = attempt(desk.member(owner, f"Some {role}", role, private), routes, private)
    refused = {path for path, r in answers.items() if "That is for the desk's" in r.text}
    assert refused == closed
    assert answers["/api/download"].status_code == answers["/review/api/source"].status_code == 200


def test_the_open_pages_are_the_package_s_own_files(desk):
    stranger = desk.visitor()
    for prefix, folder in ("/", app.STATIC), ("/review/", review.STATIC):
        for file in folder.iterdir():
            response = stranger.get(prefix + file.name)
            assert response.content == file.read_bytes()
            assert "default-src 'self'" in response.headers["Content-Security-Policy"]
    for path in ("/private/private.md", "/.dac-desk/desk.sqlite3", "/review/..%2Froutes.py"):
        assert stranger.get(path).status_code == 404


def test_one_draft_s_address_opens_nothing_of_another(desk, owner, private):
    own = owner.upload({"own.md": STAFF, "s.txt": STAFF})
    reviewer = desk.member(owner, "Reviewer C", "reviewer", own)
    reviewer.checked(own)
    source = "private/private.evidence/ledger.txt"
    assert reviewer.ask("review/source", draft=own, source=source).status_code == 404
    assert reviewer.ask("review/remove", {"source": source}, draft=own).status_code == 403
    file = "../../../private/private.md"
    assert (
        reviewer.ask("download", draft=own, kind="version", number=1, file=file).status_code == 404
    )
    assert [row["name"] for row in reviewer.do("board")["drafts"]] == [own]


def test_a_page_that_waits_for_news_gets_none_once_its_draft_is_taken_away(desk, owner, private):
    reviewer = desk.member(owner, "Reviewer D", "reviewer", private)
    version = owner.checked(private)["version"]
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(reviewer.ask, "review/draft", draft=private, after=version)
        while "Reviewer D" not in owner.row(private)["present"]:
            pass
        owner.do("assign", {"person": reviewer.id, "given": False}, draft=private)
        owner.decide(private, "Sales", "note", reason="For editors only")
        assert waiting.result().status_code == 403


def test_a_decision_has_the_name_of_whoever_is_signed_in(desk, owner, private):
    reviewer = desk.member(owner, "Reviewer E", "reviewer", private)
    ids = reviewer.decide(private, "employs", "approve", reviewer="Owner A").json()["ids"]
    owner.do("review/undo", {"ids": ids, "reviewer": "Reviewer E"}, draft=private)
    lines = (desk.folder / f"{private}.review.jsonl").read_text().splitlines()
    assert [json.loads(line)["reviewer"] for line in lines[-2:]] == ["Reviewer E", "Owner A"]
    assert owner.ask("invite", {"name": " reviewer  e", "role": "reviewer"}).status_code == 409


@pytest.mark.parametrize("end", ["used", "expired", "withdraw", "revoke", "link"])
def test_a_link_works_once_and_can_be_ended(desk, owner, end):
    invited = owner.do("invite", {"name": f"Invited, {end}", "role": "editor"})
    token, visitor = {"token": invited["link"].partition("#join=")[2]}, desk.visitor()
    assert visitor.do("invitation", token) == {"name": invited["name"], "role": "editor"}
    assert token["token"].encode() not in b"".join(everything(desk).values())
    if end == "used":
        assert desk.visitor(invited["link"]).do("me")["person"]["name"] == invited["name"]
    elif end == "expired":
        with closing(sqlite3.connect(desk.folder / database.HOME / database.FILE)) as db, db:
            db.execute("UPDATE invitations SET expires = expires - 7 * 86400")
    else:
        owner.do("person", {"id": invited["id"], "action": end})
    refused = visitor.ask("join", token)
    assert (refused.status_code, visitor.do("me")["person"]) == (403, None)
    assert "Ask the desk's owner" in refused.text


def test_the_desk_always_has_an_owner_who_can_get_back_in(desk, owner):
    me = owner.do("me")["person"]
    for action in "revoke", "editor":
        assert owner.ask("person", {"id": me["id"], "action": action}).status_code == 400
    link = run("serve", desk.folder, "--owner-link").stdout.split()[-1]
    assert desk.visitor(link).do("me")["person"] == me


def test_a_request_from_another_site_or_for_another_host_is_refused(desk, owner):
    for token in "", desk.visitor().headers["X-CSRFToken"]:
        sent = owner.post("/api/settings", json={"fetch": True}, headers={"X-CSRFToken": token})
        assert sent.status_code == 403
    assert owner.do("board")["fetch"] is False
    assert owner.get("/api/board", headers={"Host": "desk.example.org"}).status_code == 400


def test_requests_are_limited_in_size_and_rate(desk, owner):
    assert owner.ask("invite", {"name": "x" * 1_100_000, "role": "editor"}).status_code == 413
    stranger = desk.visitor(headers={"X-Forwarded-For": "127.0.0.9"})
    codes = [stranger.ask("join", {"token": "wrong"}).status_code for _ in range(121)]
    assert codes == [403] * 120 + [429]
    assert desk.member(owner, "Elsewhere").do("me")["person"]["name"] == "Elsewhere"
