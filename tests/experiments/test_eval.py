"""`dac eval` as its user runs it."""

import json
import os
import shutil
import signal
import subprocess
import threading
from functools import partial

import pytest

from dac.cache import Cache
from dac.errors import DacError
from dac.experiments.cases import pairs
from dac.experiments.evaluation import Evaluation, Experiment
from dac.experiments.runner import Outcome, Runner
from dac.findings import Stats
from dac.settings import Settings
from support import DAC, ROOT, run, write
from support.chat_server import ChatServer, failure, opinion

FACT = "The ferry carried 120 people in May."
DRAFTS = [
    (FACT, "supported"),
    ("The ferry carried 210 people in May.", "contradicted"),
    ("The ferry was painted blue.", "unsupported"),
    ("Was it full?", "supported"),
]
CHAT = ["--judge", "openai", "--format", "json"]


@pytest.fixture
def labelled(tmp_path):
    rows = ({"evidence": FACT, "draft": d, "label": label, "group": d} for d, label in DRAFTS)
    return write(tmp_path, {"set.jsonl": "\n".join(map(json.dumps, rows))}) / "set.jsonl"


@pytest.fixture
def server():
    reply = {"answer": "aligned", "reasoning": "So.", "statements": [], "article": "News. More."}
    with ChatServer(lambda _: json.dumps(reply)) as server:
        yield server


def results(process, code=0):
    assert process.returncode == code, process.stderr
    return json.loads(process.stdout)["results"]


def test_the_table(labelled):
    result = run("eval", "set.jsonl", "--leave-out-unsupported", cwd=labelled.parent, scripted=True)
    assert result.returncode == 0, result.stderr
    lines = [" ".join(line.split()) for line in result.stdout.splitlines()]
    assert lines[:4] == [
        "set.jsonl: n = 4, model large, positive = not-supported",
        "",
        "strategy accuracy balanced precision recall F1 G-mean",
        "product 66.7 75.0 50.0 100.0 66.7 70.7",
    ]
    assert lines[-5:] == [
        "product, by label contradicted doubtful unsupported supported no claim failed",
        "contradicted 1 0 0 0 0 0",
        "supported 0 0 0 1 1 0",
        "unsupported 0 0 1 0 0 0",
        "Left out of the scores: 1 labelled unsupported, of which 0 flagged.",
    ]


def test_the_product_on_the_real_local_judge(labelled, model):
    (result,) = results(run("eval", labelled, "--positive", "flagged", "--format", "json"))
    assert result["verdicts"]["contradicted"] == {"contradicted": 1}
    assert result["verdicts"]["supported"] == {"supported": 1, "no claim": 1}
    assert result["calls"] > 0


def test_failed_cases_are_counted_and_tried_again(labelled, server):
    good = opinion("supported", FACT)
    server.answer = lambda request: "" if "210" in request.prompt else good
    (first,) = results(run("eval", labelled, *CHAT, env=server.env), code=2)
    assert (first["cases"], first["failed"], first["calls"]) == (4, 1, 3)
    assert first["verdicts"]["contradicted"] == {"failed": 1}
    server.answer = lambda _: good
    (second,) = results(run("eval", labelled, *CHAT, env=server.env))
    assert (second["failed"], second["calls"], second["prompt_tokens"]) == (0, 4, 40)


def test_an_interrupted_run_resumes(labelled, server):
    usual, stuck = server.answer, threading.Event()

    def answer(request):
        if len(server.requests) == 3:
            stuck.set()
            server.closing.wait()
        return usual(request)

    server.answer = answer
    arguments = ["eval", labelled, "--strategy", "io", *CHAT]
    env = os.environ | server.env | {"DAC_CONCURRENCY": "1"}
    with subprocess.Popen(
        [DAC, *arguments],
        env=env,
        stderr=subprocess.PIPE,
        preexec_fn=partial(signal.signal, signal.SIGINT, signal.SIG_DFL),  # CI may ignore it.
    ) as process:
        try:
            assert stuck.wait(300)
            process.send_signal(signal.SIGINT)
            assert b"Traceback" not in process.communicate(timeout=300)[1]
        finally:
            process.kill()
    assert process.returncode == 130
    (result,) = results(run(*arguments, env=server.env))
    assert (result["cases"], result["calls"], result["cache_hits"]) == (4, 4, 0)
    assert len(server.requests) == 5


@pytest.mark.parametrize(
    ("name", "seed", "changes", "resumed"),
    [
        ("io", 0, {"concurrency": 2, "max_calls": 9}, 200),
        ("cot", 0, {}, 0),
        ("io", 1, {}, 0),
        ("io", 0, {"judge": "openai"}, 0),
        ("io", 0, {"model": "base"}, 0),
        ("io", 0, {"openai_model": "other"}, 0),
    ],
)
async def test_only_the_same_experiment_resumes(name, seed, changes, resumed):
    async def attempt(_):
        return Outcome("1")

    store = Cache(None)
    await Runner(Settings(), store, Stats()).run("io", pairs(), attempt)
    again = await Runner(Settings(**changes), store, Stats()).run(name, pairs(seed), attempt)
    assert again.resumed == resumed


def test_changed_code_does_not_resume(labelled, server, tmp_path):
    shutil.copytree(ROOT / "dac", tmp_path / "code/dac")
    env = server.env | {"PYTHONPATH": str(tmp_path / "code")}

    def resumes():
        result = run("eval", labelled, "--strategy", "io", "--judge", "openai", env=env)
        assert result.returncode == 0, result.stderr
        return "earlier run" in result.stdout

    assert [resumes(), resumes()] == [False, True]
    with (tmp_path / "code/dac/solver.py").open("a") as file:
        file.write("# Changed.\n")
    assert not resumes()


async def test_the_cap_on_calls_covers_all_strategies(labelled, server):
    experiment = Experiment(set=str(labelled), strategies=["io", "cot", "product"])
    done = await Evaluation(experiment, server.settings(max_calls=6)).run()
    assert [result.run.stats.judge_calls for result in done] == [4, 2, 0]
    assert len(server.requests) == 6


def test_articles_are_written_saved_and_scored(labelled, server, tmp_path):
    usual = server.answer
    server.answer = lambda request: (
        failure(400, "No.") if "210" in request.prompt else usual(request)
    )
    saved = tmp_path / "articles.jsonl"
    for source in [labelled, "--articles", saved], [saved]:
        (result,) = results(run("eval", *source, "--strategy", "dac", *CHAT, env=server.env), 2)
        assert (result["cases"], result["failed"]) == (4, 1)
    assert {r.material.get("statement") for r in server.requests} == {None, "News.", "More."}
    assert "they are a news article" in server.requests[-1].text


def test_multiplication(server):
    def answer(request):
        return json.dumps({"answer": f"{int(request.material['a']) * int(request.material['b'])}0"})

    server.answer = answer
    (result,) = results(run("eval", "multiplication", "--strategy", "io", *CHAT, env=server.env))
    assert (result["cases"], result["calls"]) == (200, 200)
    assert [score["value"] for score in result["scores"].values()] == [0, 1]


@pytest.mark.parametrize(
    ("fields", "settings", "message"),
    [
        ({"strategies": ["dac"]}, {"judge": "local"}, "Add --judge openai"),
        ({"set": "multiplication"}, {"judge": "local"}, "Add --judge openai"),
        ({"strategies": ["dep"]}, {}, "same as ltm"),
        ({"set": "multiplication", "strategies": ["tot"]}, {}, "no strategy 'tot'"),
        ({"set": "missing.jsonl"}, {}, "does not exist"),
        ({}, {"openai_model": None}, "No chat model is set"),
    ],
)
async def test_a_bad_request_sends_nothing(labelled, server, fields, settings, message):
    experiment = Experiment(**{"set": str(labelled)} | fields)
    with pytest.raises(DacError, match=message):
        await Evaluation(experiment, server.settings(**settings)).run()
    assert server.requests == []


@pytest.mark.parametrize("name", ["set.jsonl", "notes.md"])
async def test_articles_overwrite_nothing_else(labelled, server, name):
    path = write(labelled.parent, {"notes.md": "Mine."}) / name
    before = path.read_bytes()
    with pytest.raises(DacError, match="Name another file"):
        await Evaluation(Experiment(set=str(labelled), articles=path), server.settings()).run()
    assert path.read_bytes() == before
