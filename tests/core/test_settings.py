import os
import re
import traceback
from pathlib import Path

import pytest

from dac import DacError, Settings
from dac.project import find_project
from dac.settings import ProjectFile, load_settings, user_file
from support import ROOT, run, write

KEY = "sk-very-secret"
USERS_OWN = sorted(Settings.model_fields.keys() - ProjectFile.model_fields.keys())


def test_each_layer_overrides_those_below(tmp_path, monkeypatch):
    assert find_project(tmp_path).settings.debounce == 0.5
    user_file().write_text("debounce = 1\nreviewer = 'Me'")
    assert find_project(tmp_path).settings.debounce == 1
    write(tmp_path, {"dac.toml": "debounce = 2"})
    assert find_project(tmp_path).settings.debounce == 2
    assert find_project(tmp_path, None, {"debounce": 3}).settings.debounce == 3
    monkeypatch.setenv("DAC_DEBOUNCE", "4")
    assert find_project(tmp_path, None, {"debounce": 3}).settings.debounce == 4
    settings = find_project(tmp_path, Settings(debounce=0.5), {"debounce": 3}).settings
    assert (settings.debounce, settings.reviewer) == (0.5, "Me")


def test_severities_are_layered_one_by_one():
    user_file().write_text("severity = {unsupported = 'off', doubtful = 'error'}")
    severity = load_settings(editor={"severity": {"doubtful": "hint"}}).severity
    assert list(severity.model_dump().values()) == ["error", "hint", "off"]


def test_the_environment(monkeypatch):
    monkeypatch.setenv("DAC_EXCLUDE", f"a/*{os.pathsep}b.pdf")
    monkeypatch.setenv("DAC_EVIDENCE_FOLDERS", f"~/Zotero{os.pathsep}")
    monkeypatch.setenv("DAC_CACHE", "false")
    monkeypatch.setenv("DAC_MODEL", "")
    settings = load_settings()
    assert (settings.exclude, settings.cache, settings.model) == (("a/*", "b.pdf"), False, "large")
    assert settings.evidence_folders == (Path.home() / "Zotero",)


def test_the_users_folders_do_not_move_with_the_working_folder():
    user_file().write_text("evidence_folders = 'papers'")
    assert load_settings().evidence_folders == (user_file().parent / "papers",)


def test_what_a_project_cannot_set():
    assert {"judge", "model", "cache_dir", "evidence_folders", "openai_base_url"} <= {*USERS_OWN}


@pytest.mark.parametrize("name", USERS_OWN)
def test_neither_a_project_nor_an_editor_sets_the_users_own(name, tmp_path):
    assert load_settings(editor={name: "openai"}) == load_settings()
    write(tmp_path, {"dac.toml": f"{name} = 'openai'"})
    with pytest.raises(DacError, match=f"cannot set `{name}`.*DAC_{name.upper()}"):
        find_project(tmp_path)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("fail_on = ", "cannot be read as TOML"),
        ("fail_on = 'never'".encode("utf-16"), "UTF-8"),
        ("a = " + "[" * 5000, "cannot be read as TOML"),
        ("fail-on = 'never'", "no setting `fail-on`"),
        ("fail_on = 'often'", "`fail_on` is wrong.*'never'"),
        ("debounce = nan", "`debounce` is wrong"),
        ("format = 2", "`format` is wrong"),
        ("[[drafts]]\nmatch = '*.md'", "`drafts.0.evidence` is wrong"),
    ],
    ids=range(8),
)
def test_a_bad_file_is_named(content, message, tmp_path):
    write(tmp_path, {"dac.toml": content})
    with pytest.raises(DacError, match=f"dac.toml.*{message}"):
        find_project(tmp_path)


@pytest.mark.parametrize(
    "line", ["cache_dir = '~nobody-here/x'", 'cache_dir = "a\\u0000"', "model = ''"]
)
def test_an_impossible_path_is_named(line, monkeypatch):
    monkeypatch.delenv("DAC_CACHE_DIR")
    user_file().write_text(line)
    with pytest.raises(DacError, match=f"config.toml: `{line.split()[0]}` is wrong"):
        load_settings()


def test_a_bad_variable_is_named(monkeypatch):
    monkeypatch.setenv("DAC_THREADS", "many")
    with pytest.raises(DacError, match="DAC_THREADS"):
        load_settings()


def test_a_file_saved_on_windows(tmp_path):
    write(tmp_path, {"dac.toml": "\ufefffail_on = 'never'\r\nexclude = 'a'\r\n"})
    settings = find_project(tmp_path).settings
    assert (settings.fail_on, settings.exclude) == ("never", ("a",))


@pytest.mark.parametrize(
    "line", [f"openai_api_key = {KEY}", f"openai_api_key = ['{KEY}']", f"openai_key = '{KEY}'"]
)
def test_a_mistyped_key_is_not_repeated(line):
    user_file().write_text(line)
    with pytest.raises(DacError) as caught:
        load_settings()
    assert KEY not in "".join(traceback.format_exception(caught.value))


def test_the_key_is_never_shown(monkeypatch):
    monkeypatch.setenv("DAC_OPENAI_API_KEY", KEY)
    settings, doctor = load_settings(), run("doctor")
    assert settings.openai_api_key.get_secret_value() == KEY
    with pytest.raises(ValueError, match="openai_key") as caught:
        Settings(openai_key=KEY)
    shown = [repr(settings), settings.model_dump_json(), doctor.stdout, doctor.stderr]
    assert KEY not in "".join([*shown, str(caught.value)])


def test_the_manual_lists_every_setting_and_its_examples_load(tmp_path):
    manual = (ROOT / "docs/settings.md").read_text("utf-8")
    assert [name for name in Settings.model_fields if f"| `{name}" not in manual] == []
    own, project = re.findall(r"```toml\n(.*?)```", manual, re.S)
    user_file().write_text(own)
    assert find_project(write(tmp_path, {"dac.toml": project})).rules
