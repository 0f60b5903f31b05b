import pytest

from dac import DacError, Settings
from dac.project import Project, find_project
from support import write


def test_the_nearest_settings_file_then_the_repository_then_the_folder(tmp_path):
    deep = write(tmp_path, {"a/b/c/draft.md": ""}) / "a/b/c"
    assert find_project(deep).root == deep
    write(tmp_path, {"a/b/.git": "gitdir: elsewhere"})
    assert (find_project(deep).root, find_project(deep).configured) == (deep.parent, False)
    write(tmp_path, {"dac.toml": "", "a/dac.toml": ""})
    assert (find_project(deep).root, find_project(deep).configured) == (tmp_path / "a", True)


def test_nothing_above_the_top_is_read(tmp_path):
    top = write(tmp_path, {"dac.toml": "broken", "top/draft.md": ""}) / "top"
    (top / "dac.toml").symlink_to(tmp_path / "dac.toml")
    project = find_project(top, top=top)
    assert (project.root, project.configured) == (top, False)


@pytest.fixture
def project(tmp_path):
    write(tmp_path, dict.fromkeys(["p/a.md", "p/.env", "p2/a.md", "library/a.md"], ""))
    (tmp_path / "p/out.md").symlink_to(tmp_path / "p2/a.md")
    (tmp_path / "p/in.md").symlink_to(".env")
    (tmp_path / "p/loop.md").symlink_to("loop.md")
    return Project(tmp_path / "p", Settings(evidence_folders=[tmp_path / "library"]))


@pytest.mark.parametrize("name", ["a.md", "../p/a.md", "../library/a.md", "loop.md"])
def test_what_may_be_linked(project, name):
    assert project.confine(project.root / name).name == name.rpartition("/")[2]


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("../p2/a.md", "outside-project"),
        ("out.md", "outside-project"),
        (".env", "hidden-link"),
        ("in.md", "hidden-link"),
        ("../library/.git/config", "hidden-link"),
    ],
)
def test_what_may_not(project, name, code):
    with pytest.raises(DacError) as caught:
        project.confine(project.root / name)
    assert caught.value.code == code


@pytest.mark.parametrize(
    ("pattern", "matches"),
    [
        ("scans", True), ("./scans/", True), ("**/*.{pdf,png}", True), ("scans/*/a.pdf", True),
        ("*.pdf", False), ("scan", False),
    ],
)  # fmt: skip
def test_patterns_count_from_the_root(project, pattern, matches):
    assert project.matches(project.root / "scans/old/a.pdf", [pattern]) == matches


def test_a_pattern_that_expands_without_end_is_refused(project):
    with pytest.raises(DacError, match="too many"):
        project.matches(project.root / "a.md", ["{a,b}" * 30])
