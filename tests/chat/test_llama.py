"""Every strategy against a real llama.cpp server. The model is too small to be right."""

import re

import pytest

from dac.cache import Cache
from dac.errors import DacError
from dac.experiments.cases import Case, Pair
from dac.experiments.strategies import MULTIPLICATION, VERIFICATION
from dac.experiments.verification import write_article
from dac.findings import Stats, Verdict
from dac.judges.chat.client import ChatClient
from dac.settings import Settings
from support.llama import llama_server

FACT, DRAFT = "The ferry carried 120 people.", "The ferry carried 210 people."
CASE = Case(id="1", group="1", evidence=FACT, draft=DRAFT, label="contradicted")
PAIR = Pair(id="1", group="1", a=12, b=34)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with llama_server(tmp_path_factory.mktemp("llama")) as url:
        yield Llama(url)


class Llama:
    def __init__(self, url):
        self._url = url

    def settings(self, **changes):
        ours = {"openai_base_url": self._url, "openai_model": "smollm2", "deadline": 600}
        return Settings(judge="openai", cache=False, concurrency=1, **ours, **changes)


async def attempt(server, strategy, item, **settings):
    """The answer or the error, as text."""
    stats = Stats()
    client = ChatClient(server.settings(**settings), Cache(None), stats)
    try:
        result = await strategy(client, item)
    except DacError as error:
        return str(error), stats
    finally:
        await client.close()
    return getattr(result, "answer", result), stats


async def test_the_converted_model_is_sane(server):
    reply, _ = await attempt(server, ChatClient.ask, "What is the capital of France? One word.")
    assert "Paris" in reply


# The server enforces each schema, so a reply is either valid or runs into the token limit.
@pytest.mark.parametrize("name", VERIFICATION)
async def test_verification(server, name):
    answer, stats = await attempt(server, VERIFICATION[name], CASE)
    assert re.fullmatch("supported|contradicted|.*was cut off.*", answer)
    assert stats.prompt_tokens > 0 < stats.completion_tokens


@pytest.mark.parametrize("name", MULTIPLICATION)
async def test_multiplication(server, name):
    # This model never tells decomposed prompting to finish, and cannot split a number.
    excuse = {"dep": "cap on calls", "dac": "no usable", "dac-no-dp": "no usable"}.get(name)
    cap = 4 if name == "dep" else None
    # Single digits need no split, so this one gets as far as solve.
    pair = Pair(id="1", group="1", a=7, b=8) if name == "dac-no-dp" else PAIR
    answer, stats = await attempt(server, MULTIPLICATION[name], pair, max_calls=cap)
    assert answer.isdigit() or "was cut off" in answer or (excuse and excuse in answer), answer
    assert stats.prompt_tokens > 0 < stats.completion_tokens


async def test_writing_an_article(server):
    article, stats = await attempt(server, write_article, CASE)
    assert "not the JSON" not in article
    assert (stats.judge_calls, stats.completion_tokens > 0) == (1, True)


def test_the_chat_judge(judged):
    report = judged(DRAFT, FACT)
    (finding,) = report.findings
    assert finding.verdict is not Verdict.UNCHECKED or "was cut off" in finding.message
    assert all(passage.quote == FACT for passage in finding.evidence)
    assert (report.stats.judge_calls, report.stats.completion_tokens > 0) == (1, True)


async def test_a_prompt_past_the_servers_window_is_an_error_that_says_so(server):
    error, _ = await attempt(server, ChatClient.ask, "ferry " * 5000)
    assert "context size" in error
