"""A stranger's project neither shows nor names what lies outside it."""

import json
import os
import unicodedata

import pytest

from dac.findings import Span
from dac.text.links import link_to
from support import run, write

FACT = "Rent is 9 pounds."
SECRET = "The code is 4711."


@pytest.fixture
def project(tmp_path):
    outside = {
        "b.md": SECRET,
        "b.evidence/s.txt": SECRET,
        "sub/hush.txt": SECRET,
        "dac.toml": "hush = 1",
    }
    write(tmp_path / "outside", outside)
    (folder := write(tmp_path / "project", {"a.md": FACT, "x/sub/s.txt": FACT})).joinpath(
        "far"
    ).symlink_to("../outside")
    return folder


def said(project, *arguments):
    result = run(*arguments, cwd=project, scripted=True)
    told = " ".join((result.stdout + result.stderr).split())
    assert "4711" not in told and "hush" not in told and "Traceback" not in told
    return result.returncode, told


@pytest.mark.parametrize(
    "arguments",
    [
        "check b.md",
        "check far/b.md",
        "check far",
        "read b.md",
        "review b.md",
        "fetch b.md",
        "check a.md -e b.md",
    ],
)
def test_a_link_that_a_shell_names_is_not_followed_out(project, arguments):
    (project / "b.md").symlink_to("../outside/b.md")
    code, told = said(project, *arguments.split())
    assert code == 2 and ("leads out of its project" in told or "outside the project" in told)


@pytest.mark.parametrize(
    "pattern",
    ["*/sub/*", "{../outside,x}/**/*.txt", "{far,x}/sub/*", "*/../../outside/*/*"],
)
def test_no_pattern_lists_a_folder_outside(project, pattern):
    write(
        project, {"a.md": f'---\nevidence: "{pattern}"\n---\n{FACT} {SECRET.replace("4711", "1")}'}
    )
    assert said(project, "check", "a.md")[0] == 2


def test_two_stars_follow_no_link_and_a_circle_of_links_is_walked_once(project):
    write(project, {"a.md": f'---\nevidence: ["**/sub/*", "x/{"l*/" * 30}sub/*"]\n---\n{FACT}'})
    for n in range(3):
        (project / f"x/l{n}").symlink_to(".")
    assert said(project, "check", "a.md")[0] == 0


def test_a_link_in_a_folder_that_the_user_names_is_not_trusted_with_it(project):
    (project / "x/leak.txt").symlink_to("../../outside/sub/hush.txt")
    write(project, {"a.md": SECRET.replace("4711", "1")})
    assert "leak.txt lies outside" in said(project, "check", "a.md", "-e", "x")[1]


@pytest.mark.parametrize(
    "draft", ["It is so [here](../outside/{}.md).", "---\nevidence: ../outside/{}.md\n---\nIt is."]
)
def test_whether_a_file_outside_exists_is_not_told(project, draft):
    def answer(name):
        write(project, {"a.md": draft.format(name)})
        return said(project, "check", "a.md", "-e", "x")[1].replace(f"{name}.md", "")

    assert answer("b") == answer("c")


def test_a_linked_project_file_is_not_read(project):
    (project / "dac.toml").symlink_to("../outside/dac.toml")
    code, told = said(project, "check", "a.md", "-e", "x")
    assert (code, "dac.toml is a link" in told) == (2, True)


def test_the_users_own_links_still_work(project, tmp_path):
    (tmp_path / "shortcut").symlink_to("project")
    (project / "same.md").symlink_to("a.md")
    assert said(project, "check", tmp_path / "shortcut/same.md", "-e", "x")[0] == 0
    write(tmp_path / "outside", {"sub/hush.txt": FACT})
    assert run("check", "a.md", "-e", "far/sub", cwd=project, scripted=True).returncode == 0


@pytest.mark.parametrize(
    "draft",
    [
        "---\nevidence: Büro/Müller 2020.txt\n---\n{}",
        "---\nevidence: B*/Mü*\n---\n{}",
        "{} [1](<Büro/Müller 2020.txt>)",
    ],
)
@pytest.mark.parametrize(("typed", "saved"), [("NFC", "NFD"), ("NFD", "NFC")])
def test_an_accent_is_found_however_it_is_stored(check, draft, typed, saved):
    name = unicodedata.normalize(saved, "Büro/Müller 2020.txt")
    report = check({"a.md": unicodedata.normalize(typed, draft.format(FACT)), name: FACT})
    assert (report.verdict, report.problems) == ("supported", ())


def test_a_draft_under_another_name_is_not_its_own_source(tmp_path):
    write(tmp_path, {"a.md": f"---\nevidence: notes\n---\n{FACT}", "notes/s.txt": "Tea is hot."})
    os.link(tmp_path / "a.md", tmp_path / "notes/A.txt")
    report = json.loads(run("check", "a.md", "--format=json", cwd=tmp_path, scripted=True).stdout)
    assert [source["path"] for source in report["drafts"][0]["sources"]] == ["notes/s.txt"]


@pytest.mark.parametrize(
    ("address", "kind", "target"),
    [
        ("file://server/share/a.pdf", "path", "//server/share/a.pdf"),
        ("file:////server/share/a.pdf", "path", "//server/share/a.pdf"),
        ("file:///\\\\server\\share\\a.pdf", "path", "//server\\share\\a.pdf"),
        ("//server/share/a.pdf", "path", "//server/share/a.pdf"),
        ("file:///C:/files/a.pdf", "path", "C:/files/a.pdf"),
        ("file://localhost/files/a.pdf", "path", "/files/a.pdf"),
        ("file:///files/a.pdf", "path", "/files/a.pdf"),
        ("//example.org/a.pdf", "web", "//example.org/a.pdf"),
    ],
)
def test_a_network_share_is_no_web_address(address, kind, target):
    link = link_to(address, Span(0, 0))
    assert (link.kind, link.target) == (kind, target)
