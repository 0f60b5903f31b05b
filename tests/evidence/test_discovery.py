"""Which files in a folder are drafts."""

import json

import pytest

from dac.verify.discovery import drafts_in
from dac.verify.plan import Request
from support import run, write

ROSE = "Revenue rose 12% in 2023."
LINKS = f"---\nevidence: s\n---\n{ROSE}"


@pytest.fixture
def found(tmp_path):
    def found(files, **request):
        drafts, warnings = drafts_in(Request(write(tmp_path / "p", files), **request))
        return [draft.path.name for draft in drafts], [warning.path.name for warning in warnings]

    return found


def test_sources_hidden_files_and_outputs_are_not_drafts(found):
    files = {"a.md": LINKS, "s/notes.md": ROSE, "b.txt": ROSE, "b.evidence/x.md": LINKS}
    files |= {".old/c.md": LINKS, "~$a.docx": "", "a.checked.docx": "", "node_modules/d.md": LINKS}
    assert found(files) == (["a.md", "b.txt"], [])


def test_a_readme_is_passed_over_with_a_warning_whatever_it_links(found):
    files = {"README.md": "See [this](a.md), [that](gone.md) and [more](NEWS.md).", "NEWS.md": ROSE}
    assert found(files | {"a.md": LINKS, "s/x.txt": ROSE}) == (["a.md"], ["NEWS.md", "README.md"])


def test_rules_make_drafts_but_not_of_their_sources(found):
    rules = 'exclude = ["old"]\n[[drafts]]\nmatch = "**/*.md"\nevidence = "s"'
    files = {"dac.toml": rules, "a.md": ROSE, "z/b.md": ROSE, "s/notes.md": ROSE, "old/c.md": ROSE}
    assert found(files) == (["a.md", "b.md"], [])


def test_a_page_that_another_links_to_is_still_checked(found):
    files = {"a.md": "[It](b.md) [rose](x.txt).", "b.md": "It [rose](x.txt).", "x.txt": ROSE}
    assert found(files) == (["a.md", "b.md"], [])


def test_a_latex_paper_is_one_draft(found):
    main = r"\documentclass{article}\begin{document}\input{a}\input{z/b}\end{document}"
    files = {"main.tex": main, "a.tex": r"It rose \cite{k}.", "z/b.tex": ROSE, "k.txt": ROSE}
    assert found(files) == (["main.tex"], [])


def test_evidence_on_the_command_line_serves_every_other_file(found, tmp_path):
    files = {"a.md": ROSE, "b.md": ROSE, "s/x.md": ROSE}
    assert found(files, evidence=[tmp_path / "p/s"]) == (["a.md", "b.md"], [])


def test_a_link_out_of_the_folder_is_not_followed(found, tmp_path):
    write(tmp_path, {"out.md": LINKS, "p/dac.toml": ""})
    (tmp_path / "p/far.md").symlink_to("../out.md")
    assert found({}) == ([], ["far.md"])


def test_one_bad_draft_fails_the_run_and_the_others_are_checked(tmp_path):
    write(tmp_path, {"a.md": LINKS, "b.md": LINKS.encode("utf-16"), "s/x.txt": ROSE})
    result = run("check", ".", "--format", "json", cwd=tmp_path, scripted=True)
    verdicts = {draft["path"]: draft["verdict"] for draft in json.loads(result.stdout)["drafts"]}
    assert (result.returncode, verdicts) == (2, {"a.md": "supported", "b.md": "unchecked"})
