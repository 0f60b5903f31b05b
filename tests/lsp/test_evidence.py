"""Evidence that is cited, copied, lost or left behind."""

import re

import pytest

from support import run, write
from support.lsp import FACTS, FRONT, editor

WRONG = "The ferry carried 999 passengers."
RED = ("contradicted", "999")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", f"{WRONG[:-1]} [](moss2019.txt)."),
        ("a.md", f"---\nbibliography: refs.bib\n---\n\n{WRONG[:-1]} [@moss]."),
        ("a.tex", f"{WRONG[:-1]} \\cite{{moss}}.\n\n\\bibliography{{refs}}"),
    ],
)
async def test_a_draft_that_only_cites_its_sources_is_checked(tmp_path, name, text):
    entry = "@book{moss, author={Moss, Ann}, year=2019, file={moss2019.txt}}"
    write(tmp_path, {"moss2019.txt": FACTS, "refs.bib": entry, name: text})
    async with editor(tmp_path) as client:
        assert await client.checked(name) == [RED]


async def test_a_lost_source_is_named_until_the_loss_is_accepted(tmp_path):
    other = "Owls hunt at night."
    write(tmp_path, {"far/facts.txt": FACTS, "far/owls.txt": other, "desk/a.md": WRONG})
    desk, far = tmp_path / "desk", [str(path) for path in sorted((tmp_path / "far").iterdir())]
    async with editor(desk) as client:
        await client.checked("a.md")
        assert await client.run("dac.linkEvidence", client.uri("a.md"), *far) == {"outside": far}
        assert await client.run("dac.copyEvidence", client.uri("a.md"), *far)
        await client.until(lambda: client.marks("a.md") == [RED])
        (desk / "a.evidence/facts.txt").unlink()
        await client.until(lambda: "facts.txt, which is gone" in client.said("a.md"))
    async with editor(desk) as client:
        await client.checked("a.md")
        assert "facts.txt, which is gone" in client.said("a.md")
        assert client.status("a.md").problems
        await client.act("a.md", "The ferry", "Accept the loss")
        await client.until(lambda: "gone" not in client.said("a.md"))
    async with editor(desk) as client:
        assert ("unsupported", WRONG) in await client.checked("a.md")
        assert "gone" not in client.said("a.md")


async def test_the_last_source_is_missed_too_but_a_renamed_one_is_not(tmp_path):
    write(tmp_path, {"a.evidence/facts.txt": FACTS, "a.md": WRONG})
    async with editor(tmp_path) as client:
        assert await client.checked("a.md") == [RED]
        (tmp_path / "a.evidence/facts.txt").rename(tmp_path / "a.evidence/new.txt")
        await client.until(lambda: "new.txt" in client.said("a.md"))
        assert client.marks("a.md") == [RED]
        (tmp_path / "a.evidence/new.txt").unlink()
        await client.until(lambda: "new.txt, which is gone" in client.said("a.md"))


async def test_a_copy_is_replaced_when_its_original_changes(tmp_path):
    write(tmp_path, {"far/facts.txt": FACTS, "desk/a.md": WRONG})
    async with editor(tmp_path / "desk") as client:
        await client.checked("a.md")
        await client.run("dac.copyEvidence", client.uri("a.md"), "../far/facts.txt")
        await client.until(lambda: "says 410" in client.said("a.md"))
        write(tmp_path, {"far/facts.txt": FACTS.replace("410", "4100")})
        await client.until(lambda: "has changed since it was copied" in client.said("a.md"))
        await client.act("a.md", "The ferry", "Replace the copy")
        await client.until(lambda: "says 4100" in client.said("a.md"))
        await client.settled("a.md")
        assert client.marks("a.md") == [RED]


async def test_the_workspace_becomes_the_project_and_the_copy_gives_way(tmp_path):
    stale = FACTS.replace("410", "999")
    files = {"data/facts.txt": FACTS, "drafts/a.md": WRONG, "drafts/a.evidence/facts.txt": stale}
    write(tmp_path, files)
    async with editor(tmp_path) as client:
        assert await client.checked("drafts/a.md") == []
        arguments = client.uri("drafts/a.md"), "../data/facts.txt"
        assert (await client.run("dac.linkEvidence", *arguments))["workspace"] == str(tmp_path)
        assert await client.run("dac.makeProject", *arguments)
        assert await client.run("dac.linkEvidence", *arguments) is None
        await client.until(lambda: client.marks("drafts/a.md") == [RED])
        client.save("drafts/a.md")
    assert not (tmp_path / "drafts/a.evidence/facts.txt").exists()
    assert "says 410" in run("check", "drafts/a.md", cwd=tmp_path, scripted=True).stdout


@pytest.mark.parametrize("command", ["dac.linkEvidence", "dac.copyEvidence"])
async def test_a_file_that_cannot_be_read_is_refused_when_it_is_linked(tmp_path, command):
    write(tmp_path, {"a.md": WRONG, "cut.pdf": b"%PDF-1.4\n", "tune.mp3": b"\0\1"})
    async with editor(tmp_path) as client:
        await client.checked("a.md")
        for name in ("cut.pdf", "tune.mp3"):
            await client.run(command, client.uri("a.md"), name)
            assert re.match(f"Nothing was linked. .*{name}", client.messages[-1].message)
        assert client.text("a.md") == WRONG and not (tmp_path / "a.evidence").exists()


@pytest.mark.parametrize("answer", ["Move", "Not Now"])
async def test_a_renamed_draft_takes_its_evidence_and_decisions_along(tmp_path, answer):
    text = f"The bridge opened in 1900 [](a.evidence/facts.txt).\n\n{WRONG}\n"
    write(tmp_path, {"a.evidence/facts.txt": FACTS, "a.md": text})
    async with editor(tmp_path, reviewer="Desk") as client:
        client.choose = lambda _: answer
        await client.checked("a.md")
        await client.act("a.md", "1900", "Dismiss")
        await client.until(lambda: client.marks("a.md") == [RED])
        client.rename("a.md", "b.md")
        if answer != "Move":
            await client.until(lambda: "stayed behind" in client.said("b.md"))
            await client.act("b.md", "The bridge", "Move the evidence")
        await client.until(lambda: "b.evidence" in client.text("b.md"))
        await client.settled("b.md")
        await client.until(lambda: client.marks("b.md") == [RED])
    assert sorted(path.name for path in tmp_path.iterdir()) == [
        "b.evidence",
        "b.md",
        "b.md.review.jsonl",
    ]


async def test_messages_name_no_command_line_flags(tmp_path):
    drafts = {
        "none.md": f"---\nevidence: empty\n---\n\n{WRONG}",
        "missing.md": FRONT + WRONG,
        "outside.md": FRONT.replace("facts", "../facts") + WRONG,
    }
    write(tmp_path / "desk", drafts | {"empty/.keep": ""})
    async with editor(tmp_path / "desk") as client:
        for name in drafts:
            await client.checked(name)
            assert client.said(name) and not re.search(r"--\w", client.said(name))
