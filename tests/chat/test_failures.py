"""The real openai client against a server that misbehaves: a verdict, or unchecked with a cause."""

import asyncio
import logging
import socket
import threading

import diskcache
import pytest

from dac.cache import SUBFOLDER, Cache
from dac.errors import DacError
from dac.findings import Stats, Verdict
from dac.judges.chat.client import ChatClient
from dac.judges.chat.endpoint import find_endpoint
from dac.settings import Settings
from support.chat_server import KEY, ChatServer, Reply, completion, failure, opinion

FACT = "The ferry carried 120 people in May."
GOOD = opinion("supported", FACT)
MANY = "\n\n".join(f"The ferry carried {n} people in May." for n in range(101, 113))


def verdicts(report):
    return [finding.verdict for finding in report.findings]


@pytest.mark.parametrize(
    "reply",
    [
        f"```json\n{GOOD}\n```",
        f"Here is my {{view}}:\n{GOOD}\nAnything else?",
        f"<think>Perhaps {opinion('unsupported')}?</think>\n{GOOD}",
        GOOD.replace("supported", "Supported").replace('""', "null"),
        Reply({"choices": [{"message": {"content": GOOD}}]}),
    ],
    ids=["fenced", "chatter", "thinking", "loose", "no usage"],
)
def test_a_server_that_ignores_the_schema_can_still_give_a_verdict(server, judged, reply):
    server.answer = lambda _: reply
    assert judged(FACT, FACT).verdict is Verdict.SUPPORTED


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (completion(None, refusal="I cannot help."), "refused"),
        (completion(GOOD, "content_filter"), "refused"),
        (completion(GOOD, "length"), "cut off"),
        (completion(""), "empty"),
        (completion(None), "empty"),
        (completion(f"<think>So far: {GOOD}"), "empty"),
        (Reply({"choices": []}), "empty"),
        ("It is supported.", "not the JSON"),
        (GOOD[:-9], "not the JSON"),
        (opinion("probably", FACT), "not the JSON"),
        (GOOD + opinion("unsupported"), "not the JSON"),
        ('{"a":' * 50_000, "not the JSON"),
        (Reply("<html>Sign in</html>"), "Sign in"),
        (Reply({"error": {"message": "Overloaded"}}), "Overloaded"),
        (failure(400, "The prompt exceeds the context size."), "exceeds the context size"),
        (failure(404, "No such model."), "DAC_OPENAI_MODEL"),
        (failure(429, "Slow down."), "limiting the rate"),
        (Reply({}, 429, {"retry-after": "3000"}), "limiting the rate"),
        (failure(429, "No quota.", code="insufficient_quota"), "out of credit"),
        (failure(500, "Out of memory."), "Out of memory"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "reply",
)
def test_a_failure_is_unchecked_and_is_not_kept(server, judged, cache_dir, reply, cause):
    server.answer = lambda _: reply
    report = judged(FACT, FACT, cache=True, cache_dir=cache_dir)
    assert (report.verdict, report.complete) == (Verdict.UNCHECKED, False)
    assert cause in report.findings[0].message
    server.answer = lambda _: GOOD
    assert judged(FACT, FACT, cache=True, cache_dir=cache_dir).verdict is Verdict.SUPPORTED


def test_a_passing_rate_limit_is_waited_out(server, judged):
    server.answer = lambda _: GOOD if len(server.requests) > 2 else failure(429, "Slow down.")
    assert judged(FACT, FACT).verdict is Verdict.SUPPORTED


def test_the_deadline_ends_a_reply_that_drips_for_ever(server, judged):
    server.answer = lambda _: Reply({}, drip=True)
    report = judged(MANY, FACT, deadline=0.3, concurrency=2)
    assert verdicts(report) == [Verdict.UNCHECKED] * 12
    assert all("within 0.3 seconds" in finding.message for finding in report.findings)
    assert len(server.requests) <= 5  # It does not wait once for each sentence.


def test_a_server_that_is_not_running(judged):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        report = judged(FACT, FACT, openai_base_url=f"http://127.0.0.1:{closed.getsockname()[1]}")
    assert "cannot be reached" in report.findings[0].message


def test_one_bad_reply_costs_one_claim(server, judged):
    server.answer = lambda request: "" if "101" in request.material["claim"] else GOOD
    assert verdicts(judged(MANY, FACT)) == [Verdict.UNCHECKED] + [Verdict.SUPPORTED] * 11


@pytest.mark.parametrize(
    ("complaint", "offends"),
    [
        ("This response_format type is unavailable.", lambda body: "response_format" in body),
        ("'temperature' does not support 0 here.", lambda body: "temperature" in body),
        ("System role not supported", lambda body: len(body["messages"]) > 1),
    ],
)
def test_a_refused_parameter_is_dropped_once_for_all(server, judged, complaint, offends):
    server.answer = lambda request: failure(400, complaint) if offends(request.body) else GOOD
    assert verdicts(judged(MANY, FACT)) == [Verdict.SUPPORTED] * 12
    assert len(server.requests) == 13
    assert all('"verdict"' in request.text for request in server.requests)


def test_a_complaint_that_only_mentions_a_parameter_changes_no_other_request(server, judged):
    refusal = failure(400, "Blocked: the ferry's temperature.")
    server.answer = lambda request: refusal if "101" in request.material["claim"] else GOOD
    assert verdicts(judged(MANY, FACT, concurrency=1))[0] is Verdict.UNCHECKED
    assert server.requests[-1].body["temperature"] == 0


def test_a_bad_key_fails_once(server, judged):
    server.answer = lambda _: failure(401, "Incorrect key.")
    report = judged(MANY, FACT)
    assert verdicts(report) == [Verdict.UNCHECKED] * 12
    assert len(server.requests) == 1
    assert ["DAC_OPENAI_API_KEY" in problem.message for problem in report.problems] == [True]


async def test_asking_again_gives_a_failed_server_another_chance(server):
    server.answer = lambda _: "Yes" if len(server.requests) > 1 else failure(401, "No.")
    client = ChatClient(server.settings(), Cache(None), Stats())
    for _ in range(2):
        with pytest.raises(DacError, match="refused the key"):
            await client.ask("Ready?")
    client.retry()
    assert await client.ask("Ready?") == "Yes"
    await client.close()


def test_calls_stop_at_the_cap(server, judged):
    server.answer = lambda _: GOOD
    report = judged(MANY, FACT, max_calls=5)
    assert len(server.requests) == report.stats.judge_calls == 5
    assert verdicts(report).count(Verdict.SUPPORTED) == 5
    assert verdicts(report).count(Verdict.UNCHECKED) == 7


async def test_requests_run_together_up_to_the_bound(server):
    together, slots = threading.Barrier(4, timeout=60), threading.Semaphore(4)

    def answer(request):
        within_bound = slots.acquire(blocking=False)
        if request.prompt != "0":  # The first goes alone.
            together.wait()
        slots.release()
        return str(within_bound)

    server.answer = answer
    client = ChatClient(server.settings(concurrency=4), Cache(None), Stats())
    assert await asyncio.gather(*(client.ask(str(n)) for n in range(41))) == ["True"] * 41
    await client.close()


@pytest.mark.parametrize("status", [200, 400, 401, 500])
def test_the_key_reaches_no_report_log_or_cache(server, judged, cache_dir, caplog, status):
    caplog.set_level(logging.DEBUG)
    echo = failure(status, f"You sent Bearer {KEY}")
    server.answer = lambda request: echo if "112" in request.material["claim"] else GOOD
    report = judged(MANY, FACT, cache=True, cache_dir=cache_dir)
    assert server.requests[0].headers["authorization"] == f"Bearer {KEY}"
    with diskcache.Cache(cache_dir / SUBFOLDER, disk=diskcache.JSONDisk) as store:
        kept = [(key, store[key]) for key in store]
    assert kept
    assert caplog.text
    assert KEY not in f"{report} {caplog.text} {kept}"


def test_openai_credentials_go_to_no_other_server(server, judged, monkeypatch):
    for name in ("API_KEY", "ORG_ID", "PROJECT_ID", "ADMIN_KEY"):
        monkeypatch.setenv(f"OPENAI_{name}", "private")
    server.answer = lambda _: GOOD
    assert judged(FACT, FACT, openai_api_key=None).verdict is Verdict.SUPPORTED
    assert "private" not in repr(server.requests)


@pytest.mark.parametrize(
    ("url", "key"),
    [
        ("https://api.openai.com/v1", "private"),
        ("http://api.openai.com/v1", ""),
        ("https://api.openai.com.example/v1", ""),
        ("https://api.openai.com@example.invalid/v1", ""),
    ],
)
def test_which_addresses_would_get_openais_key(monkeypatch, url, key):
    monkeypatch.setenv("OPENAI_API_KEY", "private")  # No client is made, so nothing is sent.
    assert find_endpoint(Settings(openai_base_url=url, openai_model="m")).key == key


def test_a_redirect_is_not_followed(server, judged):
    with ChatServer(lambda _: GOOD) as other:
        server.answer = lambda _: Reply({}, 307, {"location": f"{other.url}/chat/completions"})
        assert judged(FACT, FACT).verdict is Verdict.UNCHECKED
        assert other.requests == []


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"openai_base_url": None}, "DAC_OPENAI_BASE_URL"),
        ({"openai_model": None}, "DAC_OPENAI_MODEL"),
        ({"openai_base_url": "127.0.0.1:8000"}, "not a web address"),
        ({"openai_base_url": "http://127.0.0.1:port/v1"}, "not a web address"),
        ({"openai_api_key": "sk-“curly”"}, "Copy it again"),
    ],
)
def test_bad_settings_send_nothing(server, judged, monkeypatch, settings, cause):
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    assert cause in judged(FACT, FACT, **settings).findings[0].message
    assert server.requests == []
