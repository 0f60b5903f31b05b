"""Evidence for a whole draft: every way to link it, and what a link may not reach."""

import os

import pytest

from dac.errors import DacError
from dac.settings import Settings
from dac.verify.plan import Request, fingerprint, prepare, survey
from support import write
from support.documents import pdf_file

ROSE = "Revenue rose 12% in 2023."


def linking(target):
    return f"---\nevidence: {target}\n---\n{ROSE}"


def codes(result):
    return [problem.code for problem in result.problems]


@pytest.fixture
def plan(tmp_path):
    def plan(files, **request):
        return prepare(Request(write(tmp_path, files) / next(iter(files)), **request))

    return plan


def names(plan):
    return [path.name for path in plan.evidence.sources]


@pytest.mark.parametrize(
    "files",
    [
        {"d.md": linking("s/a.txt")},
        {"d.md": "\ufeff" + linking("s\\a.txt").replace("\n", "\r\n")},
        {"d.txt": linking("[s]")},
        {"d.md": linking("'**/a.{txt,pdf}'")},
        {"d.md": linking("s\\*.txt")},
        {"d.tex": "% evidence: s/a.txt\r\nRevenue rose 12\\% in 2023."},
        {"d.md": ROSE, "d.evidence/deep/A.TXT": ROSE},
        {"p/d.md": ROSE, "dac.toml": '[[drafts]]\nmatch = "p/*.md"\nevidence = "s"'},
        {"p/d.md": linking("../s/*.txt"), ".git/HEAD": ""},
        {"d.md": "Revenue [rose](s/a.txt) 12% in 2023."},
    ],
)
def test_each_way_of_linking(check, files):
    report = check(files | {"s/a.txt": ROSE})
    assert ([f.verdict for f in report.findings], report.problems) == (["supported"], ())


def test_evidence_named_by_the_user_may_lie_anywhere(plan, tmp_path):
    found = plan({"p/d.md": ROSE, ".far/a.txt": ROSE}, evidence=[tmp_path / ".far/*.txt"])
    assert (names(found), found.problems) == (["a.txt"], ())


def test_the_users_own_folders_may_be_linked(plan, tmp_path):
    files = {"p/d.md": linking("../library/a.txt"), "library/a.txt": ROSE}
    flags = Settings(evidence_folders=[tmp_path / "library"])
    assert names(plan(files, flags=flags)) == ["a.txt"]
    assert names(plan(files, flags=flags, top=tmp_path / "p")) == []


@pytest.mark.parametrize(
    ("target", "code"),
    [
        ("gone.pdf", "missing"),
        ("'*.pdf'", "missing"),
        ("x" * 5000, "missing"),
        ('"a\\0\\ud800.pdf"', "missing"),
        ("d.md", "own-source"),
        (".env.txt", "hidden-link"),
        (".private/a.txt", "hidden-link"),
        ("../out.txt", "outside-project"),
        ("../gone.txt", "outside-project"),
        ("..", "outside-project"),
        ("../*.txt", "outside-project"),
        ("'{..,s}/*.txt'", "outside-project"),
        ("'*/../../*.txt'", "bad-pattern"),
        ("'{1..99999999}.txt'", "bad-pattern"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_link_is_an_error_at_its_place(plan, target, code):
    others = dict.fromkeys(["out.txt", "p/.env.txt", "p/.private/a.txt", "p/s/b.csv"], ROSE)
    found = plan({"p/d.md": linking(target)} | others)
    assert (names(found), codes(found)) == ([], [code, "no-evidence"])
    assert found.problems[0].link[1].of(linking(target)) == target


def test_a_folder_gives_its_sources_and_mentions_unknown_kinds_once(plan):
    passed = """.hidden.txt .git/a.txt ~$a.docx .~lock.a.docx# Thumbs.db chart.png d.pdf refs.bib
        d.checked.docx page_files/frame.html other.evidence.png old.xlsb slides.key""".split()
    files = {"d.md": linking("."), "a.txt": ROSE, "d.csv": ROSE, "page.html": ROSE}
    files |= {"other.md": linking("a.txt"), "report.json": '{"format": 1, "drafts": []}'}
    found = plan(files | dict.fromkeys(passed, ROSE))
    assert names(found) == ["a.txt", "d.csv", "page.html"]
    [problem] = found.problems
    assert problem.severity == "warning" and "old.xlsb, slides.key" in problem.message


def test_exclude_leaves_out_a_source_known_to_be_unreadable(check):
    files = {"d.md": linking("s"), "s/a.txt": ROSE, "s/scan.pdf": pdf_file("scan")}
    assert codes(check(files)) == ["no-text-layer"]
    assert check(files | {"dac.toml": 'exclude = ["s/scan.pdf"]'}).complete


def test_symbolic_links_that_loop_or_leave(check, tmp_path):
    write(tmp_path, {"p/s/a.txt": ROSE, "p/more/b.txt": ROSE, "out/c.txt": ROSE, "p/.h.txt": ROSE})
    links = {"again": ".", "more": "../more", "loop.txt": "loop.txt", "dangling.txt": "gone.txt"}
    links |= {"far": "../../out", "far.txt": "../../out/c.txt", "shy.txt": "../.h.txt"}
    for name, target in links.items():
        (tmp_path / "p/s" / name).symlink_to(target)
    (tmp_path / "p/more/back").symlink_to("../s")
    report = check({"p/d.md": linking("s")})
    assert sorted(path.name for path in report.sources) == ["a.txt", "b.txt"]
    assert sorted(codes(report)) == [
        "hidden-link", "missing", "outside-project", "outside-project", "unreadable",
    ]  # fmt: skip
    assert report.verdict == "supported" and not report.complete


@pytest.mark.parametrize(
    ("name", "data", "code"),
    [
        ("b.txt", b"", "empty-source"),
        ("b.md", b" \n", "empty-source"),
        ("b.txt", "日本語のテキストです".encode("shift_jis"), "not-utf-8"),
        ("b.csv", "a,b".encode("utf-16-le"), "not-utf-8"),
        ("b.pdf", b"%PDF-1.4 cut short", "corrupt"),
        ("b.xlsx", b"PK", "corrupt"),
        ("b.xlsb", b"old", "unknown-kind"),
    ],
)
def test_a_bad_source_is_named_and_the_others_still_count(check, name, data, code):
    report = check({"d.md": linking(f"[a.txt, {name}]"), "a.txt": ROSE, name: data})
    assert codes(report) == [code] and name in report.problems[0].message
    assert report.verdict == "supported" and not report.complete


def test_a_pipe_is_not_waited_for(check, tmp_path):
    os.mkfifo(tmp_path / "pipe.txt")
    report = check({"d.md": linking(".")})
    assert "unreadable" in codes(report) and report.verdict == "unchecked"


@pytest.mark.parametrize(
    ("files", "code"),
    [
        ({"d.md": ROSE}, "no-evidence"),
        ({"d.md": "", "d.evidence/a.txt": ROSE}, "no-claims"),
        ({"d.md": "# Title\n\nWhy?", "d.evidence/a.txt": ROSE}, "no-claims"),
        ({"d.md": ROSE.encode("utf-16")}, "not-utf-8"),
        ({"d.odt": ROSE}, "unknown-kind"),
        ({"d.md": ROSE, "dac.toml": "["}, "bad-settings"),
    ],
)
def test_a_draft_that_cannot_be_checked_never_passes(check, files, code):
    report = check(files)
    assert codes(report) == [code] and not report.complete


@pytest.mark.parametrize("name", ["gone.md", "x" * 300 + ".md", "x" * 300 + ".odt"], ids=len)
def test_a_mistyped_path_is_an_error(tmp_path, name):
    with pytest.raises(DacError, match=r"does not exist|cannot be read"):
        prepare(Request(tmp_path / name))


def test_a_document_in_the_editor_is_left_alone_until_it_opts_in(plan):
    text = "---\nbad: [\n---\nRevenue [rose](a.md) 12% [in](gone.md) 2023."
    alone = plan({"d.md": "", "a.md": ROSE}, text=text, named=False)
    assert (alone.claims, alone.problems) == ((), ())
    assert plan({"d.md": "", "a.txt": ROSE}, text="It [rose](a.txt) 12%.", named=False).claims
    assert codes(plan({"d.md": ""}, text=linking("*"), named=False)) == ["bad-front-matter"]
    assert plan({"d.md": "", "dac.toml": ""}, text=text, named=False).claims


def test_the_fingerprint_changes_with_the_evidence_alone(tmp_path):
    write(tmp_path, {"d.evidence/a.txt": ROSE})

    def now(text=ROSE):
        return fingerprint(survey(Request(tmp_path / "d.md", text))[0])

    before = now()
    assert now("Costs fell 3%.") == before
    write(tmp_path, {"d.evidence/a.txt": "Costs fell."})
    edited = now()
    write(tmp_path, {"d.evidence/b.txt": ROSE})
    assert before != edited != now()
