"""Getting a model onto the machine, and what may go wrong on the way."""

import asyncio
import os
import shutil
from contextlib import closing

import pytest

from dac import DacError, Settings, Verdict
from dac.cache import Cache
from dac.errors import JudgeUnavailableError
from dac.findings import Stats
from dac.models import worker_scorer as scorer_module
from dac.models.catalogue import PRESETS, choose
from dac.models.worker_scorer import WorkerScorer
from dac.settings import load_settings
from support import DAC, faults, run, write
from support.hub import NAME, checkpoint

FACT = "The bridge opened in 1932."
FILES = {"a.md": FACT, "a.evidence/s.txt": f"{FACT[:-1]} and was painted grey."}


def chosen():
    return choose(load_settings())


def scores(*claims, heard=None, stats=None):
    """What a fresh process makes of each claim: its scores, or the error."""

    async def go():
        with closing(Cache(load_settings().cache_dir)) as cache:
            listener = (heard if heard is not None else []).append
            scorer = WorkerScorer(load_settings(), cache, stats or Stats(), listener)
            results = []
            for claim in claims:
                results += await asyncio.gather(scorer.score(FACT, claim), return_exceptions=True)
            await scorer.close()
            return results

    return asyncio.run(go())


def works():
    usual, alarming = scores("It is a bridge.", "It opens every day.")
    return usual.entailed > 0.9 and alarming.contradicted > 0.9


def refusal():
    [error] = scores("It is a bridge.")
    assert isinstance(error, JudgeUnavailableError)
    assert not chosen().ready
    assert not list(chosen().folder.parent.glob("*.partial"))
    return str(error)


def test_first_use_downloads_and_converts_and_later_use_needs_no_hub(hub):
    heard, stats = [], Stats()
    [first] = scores("It is a bridge.", heard=heard)
    steps = dict.fromkeys(activity.label.split()[0] for activity in heard)
    assert list(steps) == ["Preparing", "Downloading", "Converting", "Loading"]
    shutil.rmtree(hub.home)
    hub.requests.clear()
    assert scores("It is a bridge.", stats=stats) == [first]
    assert stats == Stats(cache_hits=1)
    assert works()
    assert hub.requests == []


def test_no_network_is_no_pass_and_the_next_start_recovers(hub, tmp_path):
    with type(hub)() as gone:
        pass
    write(tmp_path, FILES)
    result = run("check", "a.md", "--fail-on", "never", cwd=tmp_path, env={"HF_ENDPOINT": gone.url})
    assert (result.returncode, result.stderr) == (2, "Downloading the model...\n")
    assert "could not be downloaded" in result.stdout
    assert "dac models download" in result.stdout
    assert works()


def test_half_a_download(hub):
    hub.fault = "cut"
    assert "could not be downloaded" in refusal()
    hub.fault = None
    assert works()


def test_a_kill_during_the_download(hub, start):
    hub.fault = "stall"
    process = start(DAC, "models", "download", start_new_session=True)
    assert hub.halfway.wait(120)
    os.killpg(process.pid, 9)
    process.wait()
    assert not chosen().ready
    hub.fault = None
    assert works()


def test_a_kill_during_conversion(tiny, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(scorer_module, "install", faults.install_and_die)
        [error] = scores("It is a bridge.")
    assert isinstance(error, JudgeUnavailableError)
    [partial] = chosen().folder.parent.glob("*.partial")
    assert not chosen().ready
    assert works()
    assert not partial.exists()


@pytest.mark.parametrize("source", ["hub", "tiny"])
def test_a_full_disk(source, start, request):
    request.getfixturevalue(source)
    process = start(DAC, "models", "download", preexec_fn=lambda: faults.fill_disk(100_000))
    errors = process.communicate(timeout=120)[1]
    assert (process.returncode, "space" in errors, "Traceback" in errors) == (2, True, False)
    assert not chosen().ready
    assert works()


def test_two_processes_at_once_download_once(hub, start):
    hub.fault = "stall"
    first = start(DAC, "models", "download")
    assert hub.halfway.wait(120)
    second = start(DAC, "models", "download")
    assert second.stderr.readline() == "Waiting for another dac to prepare the model...\n"
    hub.go_on.set()
    assert (first.wait(120), second.wait(120), hub.downloads()) == (0, 0, 1)
    assert works()


DAMAGE = {
    "graph": lambda folder: (folder / "graph.onnx").write_text("junk"),
    "tokenizer": lambda folder: (folder / "tokenizer.json").unlink(),
    "weights cut short": lambda folder: os.truncate(folder / "weights.bin", 70_000),
    "weights zeroed": lambda folder: (path := folder / "weights.bin").write_bytes(
        bytes(path.stat().st_size)
    ),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_converted_copy_is_made_again(damage, tiny):
    scores("Convert it.")
    DAMAGE[damage](chosen().folder)
    assert works()


def test_downloading_mends_a_damaged_copy_and_a_damaged_download(hub):
    scores("Convert it.")
    graph = chosen().folder / "graph.onnx"
    graph.write_text("junk")
    os.truncate(next(hub.home.rglob("model.safetensors")), 1000)
    assert run("models", "download").returncode == 0
    assert (graph.stat().st_size > 1000, hub.downloads()) == (True, 2)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (checkpoint(model_type="bert"), "not a DeBERTa-v3 three-way NLI checkpoint"),
        (checkpoint(["entailment", "not_entailment"]), "the labels must be"),
        ({"config.json": b"<html>"}, "not a DeBERTa-v3"),
        ({"model.safetensors": b""}, "has no model.safetensors"),
    ],
    ids=range(4),
)
def test_the_wrong_kind_of_checkpoint_is_refused_before_the_large_download(change, message, hub):
    hub.files |= change
    assert message in refusal()
    assert hub.downloads() == 0


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (checkpoint(["contradiction", "neutral", "entailment"]), "gets a known pair wrong"),
        (checkpoint(num_hidden_layers=2), "cannot be converted"),
        (checkpoint(num_attention_heads=0), "num_attention_heads"),
        (checkpoint(position_buckets=256), "cannot be converted"),
        ({"model.safetensors": b"version https://git-lfs"}, "cannot be converted"),
    ],
    ids=range(5),
)
def test_a_checkpoint_that_does_not_work_is_never_used(change, message, tiny):
    write(tiny, change)
    assert message in refusal()


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("someone/else", "has no model someone/else"),
        ("larg", "large, base"),
        ("~no-one/x", "large, base"),
    ],
)
def test_a_mistyped_name(name, message, hub, monkeypatch):
    monkeypatch.setenv("DAC_MODEL", name)
    assert message in refusal()


def test_half_precision_weights(tiny):
    write(tiny, checkpoint(dtype="float16"))
    assert works()


def test_what_makes_a_different_model(tiny):
    def identity(name):
        return choose(Settings(), name).identity

    assert identity("base") == identity(PRESETS["base"].name) != identity("large")
    assert identity(NAME) == identity(f"{NAME}@main") != identity(f"{NAME}@v2")
    before = identity(str(tiny))
    write(tiny, checkpoint(dtype="float16"))
    assert identity(str(tiny)) != before


def test_a_pair_past_the_window_gets_no_score(tiny):
    assert scores("word " * 100) == [None]


def test_a_judge_that_crashes_on_one_claim_loses_that_claim_only(tiny, monkeypatch):
    claims, stats = ["One.", "Pure poison.", "Two."], Stats()
    with monkeypatch.context() as patch:
        patch.setattr(scorer_module, "_score", faults.score_or_die)
        one, error, two = scores(*claims)
    assert one.entailed > 0.9 < two.entailed
    assert type(error) is DacError
    assert scores(*claims, stats=stats)[1].entailed > 0.9
    assert (stats.judge_calls, stats.cache_hits) == (1, 2)


def test_a_claim_that_the_judge_fails_on_is_unchecked(tiny, check, monkeypatch):
    monkeypatch.setattr(scorer_module, "_score", faults.score_or_die)
    files = {
        "a.md": "The river carried a poison. The bridge is made of stone.",
        "a.evidence/s.txt": "A poison was carried by the river. The bridge is made of grey stone.",
    }
    report = check(files, real=True)
    assert [f.verdict is Verdict.UNCHECKED for f in report.findings] == [True, False]
    assert not report.complete
