"""`dac doctor`, `dac models`, `dac cache`, and what all commands share."""

import re
import sys
from contextlib import closing

import pytest

from dac.cache import Cache
from dac.settings import user_file
from support import run, write
from support.chat_server import ChatServer, failure
from support.hub import NAME


def states(result):
    return {name: state for state, name in re.findall(r"^(ok|error) +(\w+)", result.stdout, re.M)}


def test_doctor_on_a_new_machine_downloads_nothing(hub, tmp_path):
    result = run("doctor", cwd=tmp_path)
    assert states(result) == dict.fromkeys(["settings", "project", "cache", "judge", "scans"], "ok")
    assert "dac models download" in result.stdout
    assert (result.returncode, hub.requests) == (0, [])


def test_doctor_tries_the_real_model(model, tmp_path):
    result = run("doctor", cwd=tmp_path)
    assert (result.returncode, "gets a known claim right" in result.stdout) == (0, True)


def test_doctor_names_each_thing_that_is_wrong(tmp_path):
    write(tmp_path, {"dac.toml": "judge = 'openai'", "file": ""})
    result = run("doctor", cwd=tmp_path, env={"DAC_CACHE_DIR": "file", "DAC_MODEL": "larg"})
    assert states(result) == {"settings": "ok", "scans": "ok"} | dict.fromkeys(
        ["project", "cache", "judge"], "error"
    )
    assert (result.returncode, result.stderr) == (2, "")


def test_doctor_does_not_pass_a_chat_server_that_refuses(tmp_path):
    with ChatServer(lambda _: failure(401, "Bad key")) as server:
        result = run("doctor", cwd=tmp_path, env=server.env | {"DAC_JUDGE": "openai"})
    assert (result.returncode, states(result)["judge"], len(server.requests)) == (2, "error", 1)


@pytest.mark.parametrize("command", ["doctor", "models", "cache"])
def test_bad_settings_are_named(command):
    user_file().write_text("threds = 2")
    result = run(command)
    assert (result.returncode, "no setting `threds`" in result.stdout + result.stderr) == (2, True)
    assert "Traceback" not in result.stderr


def test_models_are_listed_downloaded_and_spared_by_clearing(hub, cache_dir):
    assert f"* {NAME} (not downloaded)" in run("models").stdout
    download = run("models", "download")
    assert download.stderr == "Downloading the model...\nConverting the model (once)...\n"
    with closing(Cache(cache_dir)) as cache:
        cache.set("key", 1)
    write(cache_dir, {"mine.txt": ""})
    assert run("cache").stdout.startswith("1 entry, ")
    assert run("cache", "clear").returncode == 0
    assert run("cache").stdout.startswith("0 entries, ")
    assert f"* {NAME} (ready)" in run("models").stdout
    assert (cache_dir / "mine.txt").exists()


def test_help_loads_nothing_heavy(start):
    code = "import sys, dac, dac_server.cli.app; dac.multiply, dac.Solver; print(*sys.modules)"
    loaded = start(sys.executable, "-c", code).communicate(timeout=120)[0].split()
    assert "typer" in loaded
    assert not {"numpy", "pydantic", "spacy", "openai", "pygls", "starlette"} & set(loaded)


def test_a_bug_does_not_exit_like_a_finding(start):
    code = "from dac_server.cli import app, main; app.app = lambda **_: 1 / 0; main()"
    process = start(sys.executable, "-c", code)
    assert "This is a bug" in process.communicate(timeout=120)[1]
    assert process.returncode == 2
