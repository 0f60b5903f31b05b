"""Signing in through a provider that the test runs itself."""

import pytest
from playwright.sync_api import expect

from support.desk import Desk
from support.provider import CLIENT, SECRET, new_key, provider


@pytest.fixture(scope="module")
def company():
    with provider() as running:
        yield running


@pytest.fixture(scope="module")
def desk(tmp_path_factory, company):
    options = "--oidc-issuer", company.issuer, "--oidc-client-id", CLIENT
    folder = tmp_path_factory.mktemp("desk")
    settings = {"DAC_CACHE_DIR": str(folder / ".cache"), "DAC_OIDC_CLIENT_SECRET": SECRET}
    with Desk(folder, *options, **settings) as running:
        yield running


@pytest.fixture(scope="module")
def owner(desk, company):
    visitor = desk.visitor(desk.link)
    assert visitor.do("me")["person"] is None  # The link alone is not enough here.
    assert arrive(company, visitor, sub="a") == "Owner A"
    return visitor


def arrive(company, visitor, **claims):
    """The name that they are signed in with, or why they are not."""
    company.claims = claims
    visitor.get("/oidc/start", follow_redirects=True)
    me = visitor.do("me")
    return me["person"]["name"] if me["person"] else me["notice"]


def test_only_those_whom_the_owner_added_get_in(desk, company, owner):
    invited = owner.do("invite", {"name": "B", "role": "reviewer", "email": "B@example.org"})
    address = {"email": "b@example.org"}
    verified = address | {"email_verified": True}
    assert "not on this desk" in arrive(company, desk.visitor(), sub="b", **address)
    assert "another person" in arrive(company, desk.visitor(invited["link"]), sub="a")
    assert arrive(company, desk.visitor(), sub="b", **verified) == "B"
    assert arrive(company, desk.visitor(), sub="b", email="renamed@example.org") == "B"
    assert "not on this desk" in arrive(company, desk.visitor(), sub="c", **verified)
    owner.do("person", {"id": invited["id"], "action": "revoke"})
    assert "not on this desk" in arrive(company, desk.visitor(), sub="b", **verified)


@pytest.mark.parametrize(
    "fault",
    [{"aud": "other"}, {"iss": "other"}, {"nonce": "other"}, {"exp": 1}, {"key": 1}],
    ids=str,
)
def test_a_token_that_is_not_for_this_sign_in_is_refused(desk, company, owner, monkeypatch, fault):
    if "key" in fault:
        monkeypatch.setattr(company, "signer", new_key())
    assert "did not succeed" in arrive(company, desk.visitor(), sub="a", **fault)


def test_a_browser_that_did_not_set_out_cannot_arrive(desk, company, owner):
    company.claims, first, second = {"sub": "a"}, desk.visitor(), desk.visitor()
    back = first.get(first.get("/oidc/start").headers["Location"]).headers["Location"]
    second.get(back)
    assert second.do("me")["person"] is None


def test_in_a_browser(desk, company, owner, page):
    company.claims = {"sub": "z", "email": "<b>z</b>@example.org"}
    page.goto(desk.url)
    page.get_by_role("link", name="Sign in with your company account").click()
    expect(page.locator("#door")).to_contain_text("<b>z</b>@example.org is not on this desk")
    page.goto(owner.do("invite", {"name": "Z", "role": "editor"})["link"])
    page.get_by_role("button", name="Sign in").click()
    expect(page.locator("#me")).to_have_text("Z, editor")
    page.get_by_role("button", name="Sign out").click()
    page.get_by_role("link", name="Sign in with your company account").click()
    expect(page.locator("#me")).to_have_text("Z, editor")
