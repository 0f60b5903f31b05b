"""Uploads, versions and the files that they leave."""

import json

import pytest

from support import ROOT, run, write
from support.page import SALES, STAFF, WRONG, YARD

FILES = {"a.md": f"{STAFF} {WRONG}\n", "s.txt": f"{SALES}\n\n{STAFF}\n\n{YARD}"}


def gate(folder, *paths):
    return run("check", *paths, "--require-signoff", cwd=folder, scripted=True).returncode


def kept(owner, draft):
    """The content of each file of each version."""

    def content(number, file):
        return owner.ask("download", draft=draft, kind="version", number=number, file=file).text

    return [
        (
            version["how"],
            version["by"],
            {f: content(version["number"], f) for f in version["files"]},
        )
        for version in owner.do("versions", draft=draft)["versions"]
    ]


def test_a_new_version_keeps_what_holds_and_shows_what_is_new(desk, owner):
    draft = owner.upload(FILES)
    assert (owner.row(draft)["errors"], owner.row(draft)["state"]) == (1, "open")
    owner.decide(draft, "Sales", "confirm")
    owner.decide(draft, "employs", "approve")
    assert gate(desk.folder, draft) == 1
    corrected = f"{STAFF} {SALES} {YARD}\n"
    assert owner.upload({"a (final).MD": corrected}, of=draft) == draft
    staff, sales, yard = owner.checked(draft)["sentences"]
    assert (sales["decision"], sales["history"][0]["lapsed"]) == (None, "The sentence has changed.")
    assert (staff["decision"]["action"], staff["new"], yard["new"]) == ("approve", False, True)
    owner.decide(draft, "", "approve")
    row = owner.row(draft)
    assert (row["state"], row["done"], row["claims"], row["errors"]) == ("signed-off", 3, 3, 0)
    assert gate(desk.folder, draft.partition("/")[0]) == 0

    owner.upload({"s.txt": STAFF}, of=draft, draft=False)
    assert owner.row(draft)["state"] == "open"
    assert kept(owner, draft) == [
        ("upload", "Owner A", {"a.md": FILES["a.md"]}),
        ("upload", "Owner A", {"a.md": corrected, "a.evidence/s.txt": FILES["s.txt"]}),
        ("upload", "Owner A", {"a.md": corrected}),
    ]


def test_an_edit_a_change_on_disk_and_a_removed_source_lose_nothing(desk, owner):
    draft = owner.upload(FILES)
    reviewer = desk.member(owner, "Reviewer B", "reviewer", draft)
    write(desk.folder, {draft: WRONG})
    state = reviewer.checked(draft)
    [fix], [file], [source] = state["sentences"][0]["fixes"], state["files"], state["sources"]
    reviewer.do("review/edit", fix | {"file": draft, "digest": file["digest"]}, draft=draft)
    assert reviewer.ask("review/remove", {"source": source}, draft=draft).status_code == 403
    added = reviewer.do("review/evidence", b"A note.", draft=draft, name="n.txt")["source"]
    reviewer.do("review/remove", {"source": added}, draft=draft)
    assert owner.do("review/remove", {"source": source}, draft=draft)["draft"]["sources"] == []
    sources = {"a.evidence/n.txt": "A note.", "a.evidence/s.txt": FILES["s.txt"]}
    assert kept(owner, draft) == [
        ("upload", "Owner A", {"a.md": FILES["a.md"]}),
        ("folder", "", {"a.md": WRONG}),
        ("edit", "Reviewer B", {"a.md": SALES} | sources),
    ]
    assert (owner.row(draft)["state"], gate(desk.folder, draft.partition("/")[0])) == (
        "incomplete",
        2,
    )


@pytest.mark.parametrize("main", ["article/ferry.md", "latex/paper.tex", "workbook/report.md"])
def test_loose_files_go_where_the_draft_looks_for_them(desk, owner, main):
    example = (draft := ROOT / "examples" / main).parent
    files = {
        path.name: path.read_bytes() for path in (draft, *example.rglob("*.*")) if path.is_file()
    }
    answer = owner.send_files(files).json()
    here = json.loads(run("check", draft, "--format", "json", scripted=True).stdout)["drafts"][0]
    state = owner.checked(answer["name"])
    assert (answer["unused"], state["complete"]) == ([], True)
    assert len(state["sources"]) == len(here["sources"])
    assert [p["code"] for p in state["problems"]] == [p["code"] for p in here["problems"]]
    assert owner.row(answer["name"])["claims"] == len(here["findings"])


def test_patterns_macros_and_files_that_are_not_read(desk, owner):
    text = f"---\nevidence: [data/*.csv]\n---\n{STAFF} [Notes](deep/er/Notes.txt)"
    files = {"p.md": text, "notes.txt": STAFF, "t.csv": "a,b\n1,2", "x.zip": "?", "run.log": "?"}
    answer = owner.send_files(files).json()
    assert answer["unused"] == ["x.zip", "run.log"]
    assert owner.checked(answer["name"])["sources"] == ["p/data/t.csv", "p/deep/er/Notes.txt"]
    paper = r"\documentclass{article}\input{set/up}\begin{document}The firm employs \n{} people."
    draft = owner.upload({"m.tex": paper, "up.tex": r"\newcommand{\n}{40}", "s.txt": STAFF})
    assert [s["verdict"] for s in owner.checked(draft)["sentences"]] == ["supported"]


@pytest.mark.parametrize(
    "link",
    [
        "---\nevidence: ../{other}/a.evidence\n---\n",
        "---\nevidence: ['../*/*/*.txt', '{top}/{other}', .versions]\n---\n",
        "See [this](../{other}/a.evidence/s.txt) and [[s.txt]]. ",
    ],
)
def test_a_draft_s_links_never_reach_another_s_files(desk, owner, link):
    other = owner.upload(FILES).partition("/")[0]
    draft = owner.upload({"b.md": link.format(other=other, top=desk.folder) + YARD, "n.txt": "No."})
    state = owner.checked(draft)
    assert ([name.rpartition("/")[2] for name in state["sources"]], state["complete"]) == (
        ["n.txt"],
        False,
    )
    assert "supported" not in [sentence["verdict"] for sentence in state["sentences"]]
    assert gate(desk.folder, draft) == 2


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"a.pdf": "%PDF"}, "cannot be a draft"),
        ({"a.docx": "not a zip"}, "a.docx"),
        ({"a.md": ""}, "a.md is empty"),
        ({"a.md": "word " * 1_100_000}, "limit of 5 MB"),
        ({"a.md": STAFF, "../s.txt": "x"}, "Rename the file"),
        ({"a.md": STAFF, ".gitattributes": "x"}, "Rename the file"),
        ({"a.md": STAFF, "aux.txt": "x"}, "Rename the file"),
        ({"a.md": STAFF, "dac.toml": "x"}, "cannot be uploaded"),
        ({"a.md": STAFF, "a.md.review.jsonl": "{}"}, "cannot be uploaded"),
        ({"a.md": STAFF, "s.txt": "x", "S.TXT": "y"}, "Two of the files"),
        ({"a.md": STAFF} | {f"{n}.txt": "x" for n in range(500)}, "Too many files"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_upload_is_told_why_and_leaves_nothing(desk, owner, files, cause):
    before = set(desk.folder.rglob("*.*"))
    refused = owner.send_files(files)
    assert refused.status_code in (400, 413) and cause in refused.json()["error"]
    assert set(desk.folder.rglob("*.*")) == before


def test_a_bad_new_version_leaves_the_old_one(desk, owner):
    draft = owner.upload(FILES)
    for files, cause in [
        ({"a.docx": "x"}, "must be a .md file"),
        ({"a.md": b"\xff\xd8\xff\x00", "s.txt": "New."}, "a.md"),
        (FILES, "Nothing differs"),
    ]:
        assert cause in owner.send_files(files, of=draft).json()["error"]
    forged = owner.ask("review/evidence", b"{}", draft=draft, name="old.md.review.jsonl")
    assert "cannot be uploaded" in forged.text
    assert kept(owner, draft) == [("upload", "Owner A", {"a.md": FILES["a.md"]})]
    assert (desk.folder / draft).with_name("a.evidence").joinpath("s.txt").read_text() == FILES[
        "s.txt"
    ]


def test_a_name_in_any_script_is_kept_and_downloads_as_it_was(owner):
    draft = owner.upload({"Łódź; „50%” 報告.md": STAFF, "s.txt": STAFF})
    assert (draft, owner.row(draft)["claims"]) == ("łódź-50-報告/Łódź; „50%” 報告.md", 1)
    audit = owner.ask("download", draft=draft, kind="audit")
    assert audit.headers["Content-Disposition"].startswith("attachment; filename*=utf-8''%C5%81")
    assert "whoever was signed in" in audit.text
    assert "Only a Word draft" in owner.ask("download", draft=draft, kind="word").text


def test_a_draft_put_there_by_hand_is_reviewed_but_not_changed(desk, owner):
    write(desk.folder, {"old/story.evidence/s.txt": STAFF, "old/story.md": STAFF})
    assert owner.row("old/story.md")["uploaded"] is False
    owner.decide("old/story.md", "", "approve")
    assert owner.row("old/story.md")["state"] == "signed-off"
    assert not owner.checked("old/story.md")["files"][0]["editable"]
    assert owner.send_files({"story.md": YARD}, of="old/story.md").status_code == 403
    assert owner.ask("review/edit", {}, draft="old/story.md").status_code == 403
    write(desk.folder, {"old/story.md": YARD})
    [row] = [row for row in owner.do("board")["drafts"] if row["name"] == "old/story.md"]
    assert row["state"] != "signed-off"


def test_nothing_is_fetched_until_the_owner_allows_it(owner, site):
    site.pages["/staff"] = f"<title>Staff</title><p>{STAFF} {SALES} {YARD}</p>" * 9
    draft = owner.upload({"web.md": f"The firm employs [40 people]({site.url}/staff)."})
    assert owner.row(draft)["state"] == "incomplete"
    assert (owner.ask("fetch", {}, draft=draft).status_code, site.asked) == (403, [])
    owner.do("settings", {"fetch": True})
    assert owner.do("fetch", {}, draft=draft)["results"] == [f"saved: {site.url}/staff"]
    assert owner.checked(draft)["sentences"][0]["verdict"] == "supported"
