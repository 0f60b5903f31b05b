"""The guard on addresses, the limits, and what is no evidence."""

import gzip
import subprocess
import time
from contextlib import aclosing
from ipaddress import ip_address

import pytest

from dac.errors import DacError
from dac.fetch import guard, pages
from dac.fetch.client import Client, Download, Limits
from support import require

TEXT = "<p>The quay has 14 cranes.</p>"
ARTICLE = "<p>The board met in May and heard a long report on the state of the quay.</p>" * 40


def client(site, allowed=("a.test",), **limits):
    return aclosing(Client(allowed, Limits(**{"pause": 0} | limits), site.resolve))


async def refusal(client, address):
    with pytest.raises(DacError) as raised:
        await client.get(address)
    return raised.value.code


@pytest.mark.parametrize(
    "address",
    """127.0.0.1 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 169.254.169.254 100.100.100.200 224.0.0.1
    168.63.129.16 192.0.0.192 ::1 :: fe80::1 fd00::1 fec0::1 ff0e::1 ::ffff:10.0.0.1 ::10.0.0.1
    64:ff9b::a00:1 64:ff9b:1::1 2002:a00:1::1""".split(),
)
def test_these_numbers_are_not_public(address):
    assert not guard.is_public(ip_address(address))


def test_public_numbers_and_the_users_own_are_allowed():
    assert guard.is_allowed("a.test", "93.184.216.34", [])
    assert guard.is_allowed("a.test", "64:ff9b::5db8:d822", [])
    assert guard.is_allowed("wiki.test", "10.1.2.3", ["Wiki.test"])
    assert guard.is_allowed("a.test", "10.1.2.3", ["10.1.0.0/16"])
    assert not guard.is_allowed("notwiki.test", "10.2.0.1", ["wiki.test", "10.1.0.0/16"])


async def test_a_name_that_leads_to_a_private_address_gets_no_request(site):
    async with client(site, allowed=()) as http:
        assert await refusal(http, "http://a.test/") == "private-address"
    assert site.asked == []


@pytest.mark.parametrize(
    ("target", "code"), [("http://b.test/x", "private-address"), ("file:///x", "bad-address")]
)
async def test_each_redirect_is_checked(site, target, code):
    site.pages = {"/": (302, {"Location": target}, ""), "/x": TEXT}
    async with client(site) as http:
        assert await refusal(http, "http://a.test/") == code
    assert site.asked == ["a.test/"]


async def test_the_address_that_was_checked_is_the_one_used(site, monkeypatch):
    monkeypatch.setenv("HTTP_PROXY", site.url)  # A proxy would be asked for the whole address.
    site.pages = {"/": (301, {"Location": "/x"}, ""), "/x": TEXT}
    async with client(site) as http:
        download = await http.get("http://a.test/")
    assert (download.address, download.data) == ("http://a.test/x", TEXT.encode())
    assert (site.looked_up, site.asked) == (["a.test"] * 2, ["a.test/", "a.test/x"])


async def test_the_certificate_must_be_that_of_the_name(site, tmp_path, monkeypatch):
    pem = tmp_path / "a.pem"
    options = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=a.test"
    command = [require("openssl"), *options.split(), "-addext", "subjectAltName=DNS:a.test"]
    subprocess.run([*command, "-keyout", pem, "-out", pem], check=True, capture_output=True)
    monkeypatch.setenv("SSL_CERT_FILE", str(pem))
    site.secure(pem)
    site.pages = {"/": TEXT}
    async with client(site, allowed=["a.test", "b.test"]) as http:
        assert (await http.get("https://a.test/")).data == TEXT.encode()
        assert await refusal(http, "https://b.test/") == "connection"


def drip(handler):
    handler.wfile.write(b"HTTP/1.0 200 OK\r\nX: ")
    for _ in range(600):
        handler.wfile.write(b"x")
        time.sleep(0.05)


@pytest.mark.parametrize(
    ("page", "code"),
    [
        ((302, {"Location": "/"}, ""), "redirects"),
        ("x" * 2000, "too-large"),
        ((200, {"Content-Length": "2000"}, ""), "too-large"),
        ((200, {"Content-Encoding": "gzip"}, gzip.compress(b"x" * 100_000)), "too-large"),
        ((200, {"Content-Length": "900"}, "cut short"), "connection"),
        ((402, {}, TEXT), "paywall"),
        ((404, {}, TEXT), "error-page"),
        ((500, {}, TEXT), "error-page"),
    ],
)
async def test_limits_and_errors(site, page, code):
    site.pages = {"/": page}
    async with client(site, size=1000, redirects=2) as http:
        assert await refusal(http, "http://a.test/") == code


async def test_a_server_that_never_finishes_is_given_up(site):
    site.pages = {"/": drip}
    async with client(site, seconds=0.3) as http:
        assert await refusal(http, "http://a.test/") == "timeout"


@pytest.mark.parametrize(
    "address", ["http://", "http://a.test:x/", "http://[a]/", "http://a.test/\0"]
)
async def test_a_malformed_address(site, address):
    async with client(site) as http:
        assert await refusal(http, address) == "bad-address"


async def test_a_host_gets_a_pause_and_is_left_alone_when_it_asks(site):
    site.pages = {"/a": TEXT, "/b": (429, {}, ""), "/c": TEXT}
    async with client(site, pause=0.2) as http:
        await http.get("http://a.test/a")
        assert [await refusal(http, f"http://a.test/{name}") for name in "bc"] == ["busy"] * 2
    assert site.asked == ["a.test/a", "a.test/b"]
    assert site.times[1] - site.times[0] > 0.19


def examined(body, media_type="text/html", charset=None, final="http://a.test/x"):
    data = body if isinstance(body, bytes) else body.encode()
    return pages.examine(Download(final, data, media_type, charset), "http://a.test/x")


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        ([f"{TEXT}<p>Subscribe now to continue reading.</p>"], "paywall"),
        ([f'<script>{{"isAccessibleForFree": "False"}}</script>{TEXT}'], "paywall"),
        (["<h1>Welcome</h1><form><input type=password></form>"], "paywall"),
        (["<title>Just a moment...</title>"], "paywall"),
        ([f"<title>Page not found | Harbour</title>{TEXT}"], "error-page"),
        ([f"<h1>404</h1>{TEXT}"], "error-page"),
        ([ARTICLE, "text/html", None, "http://a.test/"], "error-page"),
        (["<title>Harbour</title><div id=app></div><script src=a.js></script>"], "script-shell"),
        (["<script></script>"], "script-shell"),
        (["<p>Please enable JavaScript to use this site.</p>"], "script-shell"),
        ([TEXT, "application/pdf"], "error-page"),
        ([b"%PDF-1.7 cut short", "application/pdf"], "corrupt"),
        ([b"\x89PNG", "image/png"], "unknown-kind"),
        ([TEXT, "text/html", "no-such"], "not-utf-8"),
    ],
)
def test_what_stands_in_a_pages_way_is_named(arguments, code):
    with pytest.raises(DacError) as raised:
        examined(*arguments)
    assert raised.value.code == code


@pytest.mark.parametrize(
    "page",
    [
        f"<h1>404 cranes were counted</h1>{TEXT}",
        f"<title>Access denied</title>{ARTICLE}{TEXT}<p>Subscribe to read more.<script></script>",
    ],
)
def test_an_article_is_not_taken_for_an_obstacle(page):
    assert "The quay has 14 cranes." in examined(page).sentences


@pytest.mark.parametrize(
    ("head", "charset"), [("", "cp1252"), ("<meta charset=windows-1252>", None)]
)
def test_a_page_in_another_encoding_is_saved_as_utf_8(head, charset):
    page = f"{head}<p>The fee is £4.</p>".encode("cp1252")
    assert examined(page, charset=charset).sentences == ["The fee is £4."]
