"""The ways of particular servers, and of proxies."""

import socketserver
import threading

import pytest

from support.chat_server import KEY, ChatServer, completion, opinion

FACT = "The ferry carried 120 people in May."
GOOD = opinion("supported", FACT)


@pytest.fixture
def proxies(monkeypatch):
    def proxies(address):
        for name in ("http_proxy", "https_proxy", "all_proxy", "no_proxy"):
            monkeypatch.delenv(name, raising=False)
            monkeypatch.delenv(name.upper(), raising=False)
        monkeypatch.setenv("ALL_PROXY", address)

    return proxies


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost"])
@pytest.mark.parametrize("scheme", ["http", "socks5", "socks4"])
def test_a_server_on_this_machine_is_never_reached_through_a_proxy(
    server, judged, proxies, host, scheme
):
    server.answer = lambda _: GOOD
    with ChatServer(lambda _: GOOD) as proxy:
        proxies(f"{scheme}://127.0.0.1:{proxy.server_port}")
        report = judged(FACT, FACT, openai_base_url=server.url.replace("127.0.0.1", host))
    assert (report.verdict, len(server.requests), proxy.requests) == ("supported", 1, [])


def test_another_is_reached_through_a_socks_proxy(judged, proxies):
    class Refusing(socketserver.BaseRequestHandler):
        def handle(self):
            greetings.append(self.request.recv(3)[0])
            self.request.sendall(b"\x05\xff")

    greetings = []
    with socketserver.TCPServer(("127.0.0.1", 0), Refusing) as proxy:
        threading.Thread(target=proxy.serve_forever, args=(0.05,), daemon=True).start()
        proxies(f"socks5h://127.0.0.1:{proxy.server_address[1]}")
        report = judged(FACT, FACT, openai_base_url="http://chat.invalid/v1")
        proxy.shutdown()
    assert (set(greetings), report.verdict) == ({5}, "unchecked")
    assert "cannot be reached" in report.findings[0].message


def test_a_proxy_of_an_unknown_kind_is_named(server, judged, proxies):
    proxies(f"socks4://me:secret@127.0.0.1:{server.server_port}")
    [finding] = judged(FACT, FACT, openai_base_url="http://chat.invalid/v1").findings
    assert "proxy" in finding.message and "secret" not in finding.message


@pytest.mark.parametrize(
    ("tokens", "verdict"), [(64, "unchecked"), (900, "unsupported"), (0, "unsupported")]
)
def test_a_prompt_that_the_server_has_cut_gives_no_verdict(server, judged, tokens, verdict):
    server.answer = lambda _: completion(opinion("unsupported"), prompt_tokens=tokens)
    assert judged(FACT, FACT).verdict == verdict


@pytest.mark.parametrize(
    ("thoughts", "verdict"), [(GOOD, "supported"), (f"Perhaps {GOOD}?", "unchecked")]
)
def test_json_that_arrives_as_reasoning_is_read(server, judged, thoughts, verdict):
    server.answer = lambda _: completion("", reasoning_content=thoughts)
    assert judged(FACT, FACT).verdict == verdict


@pytest.mark.parametrize("end", ["", "/", "/chat/completions"])
def test_the_query_of_an_address_stays_at_its_end(server, judged, end):
    server.answer = lambda _: GOOD
    judged(FACT, FACT, openai_base_url=f"{server.url}{end}?api-version=2024-10-21")
    [request] = server.requests
    assert request.path == "/v1/chat/completions?api-version=2024-10-21"
    assert request.headers["api-key"] == KEY
