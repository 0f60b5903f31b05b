"""Diagnostics: where they land, when they come, and what they cost."""

import os

import pytest
from lsprotocol import types

from support import write
from support.lsp import FACTS, FRONT, editor

RIGHT = "The bridge opened in 1932."
WRONG = "The ferry carried 999 passengers."
Severity = types.DiagnosticSeverity


@pytest.fixture
def calls(tmp_path, tmp_path_factory, monkeypatch):
    """Gives the sentences that the judge has been asked about."""
    write(tmp_path, {"facts.txt": FACTS})
    log = tmp_path_factory.mktemp("judge") / "log"
    log.touch()
    monkeypatch.setenv("SCRIPTED_LOG", str(log))
    return lambda: log.read_text().splitlines()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
async def test_the_underline_lands_on_the_wrong_figure(tmp_path, encoding):
    write(tmp_path, {"facts.txt": "\ufeff😀 Préface.\fEnd.\u2028Next.\r\n\r\n😀 " + FACTS})
    texts = [
        f"{FRONT}😀 The ferry 🚢 carried **999** passengers.",
        f"{FRONT}{RIGHT}\nThe ferry\ncarried 999 passengers.\n".replace("\n", "\r\n"),
        f"{FRONT}Été?\f 漢字?\u2028 Why?\x85\n\n{WRONG}",
        f"{FRONT}Half \ud83d? {WRONG}",
    ]
    async with editor(tmp_path, encoding=encoding) as client:
        for n, text in enumerate(texts):
            assert await client.checked(f"{n}.md", text) == [("contradicted", "999")]
            [found] = await client.settled(f"{n}.md")
            assert (found.source, found.severity) == ("dac", Severity.Error)
            [related] = found.related_information
            assert related.location.uri == client.uri("facts.txt")
            assert client.read(related.location) == "The ferry carried 410 passengers."
            await client.act(f"{n}.md", "999", "Change")
            assert client.text(f"{n}.md") == text.replace("999", "410")
            assert await client.settled(f"{n}.md") == []


async def test_typing_costs_few_calls_and_leaves_no_stale_underline(tmp_path, calls):
    other = "The tunnel is 77 kilometres long."
    async with editor(tmp_path, debounce=3) as client:
        await client.checked("a.md", f"{FRONT}{WRONG}\n\n{other}\n")
        client.history.clear()
        before, texts = len(calls()), {}
        for n in range(1, 201):
            typed = WRONG.replace("999", ("some " * 40)[:n] + "999")
            client.change("a.md", f"{FRONT}{typed}\n\n{other}\n")
            texts[client.versions[client.uri("a.md")]] = client.text("a.md")
        await client.settled("a.md")
    assert len(calls()) - before <= 6
    assert {p.version for p in client.history} == set(texts)
    for published in client.history:
        errors = [d for d in published.diagnostics if d.code == "contradicted"]
        assert [client.cut(texts[published.version], d.range) for d in errors] == ["77"]


async def test_results_stream_in_nearest_the_edit_first_with_progress(tmp_path, calls):
    lines = [f"The ferry carried {n} passengers." for n in range(1, 7)]
    async with editor(tmp_path, env={"SCRIPTED_DELAY": "0.3"}) as client:
        await client.checked("a.md", FRONT + "\n\n".join(lines))
        assert len({len(p.diagnostics) for p in client.history}) > 2
        told = [value for values in client.progress_reports.values() for value in values]
        assert any("sentences to check" in (value.message or "") for value in told)
        client.replace("a.md", "carried 5", "carried 50")
        await client.settled("a.md")
    assert calls()[6] == "The ferry carried 50 passengers."


async def test_what_the_editor_says_is_on_screen_is_checked_first(tmp_path, calls):
    text = FRONT + "\n\n".join(f"The ferry carried {n} passengers." for n in range(1, 200))
    async with editor(tmp_path) as client:
        client.open("a.md", text)
        shown = types.Range(*(client.at("a.md", f"carried {n} ") for n in (150, 151)))
        client.protocol.notify("dac/visible", {"uri": client.uri("a.md"), "range": shown})
        await client.settled("a.md")
    assert [call.split()[3] for call in calls()[:3]] == ["150", "151", "1"]


async def test_closing_in_mid_check_stops_it_and_reopening_finishes_it(tmp_path, calls):
    text = FRONT + "\n\n".join(f"The ferry carried {n} passengers." for n in range(1, 9))
    async with editor(tmp_path, env={"SCRIPTED_DELAY": "0.3"}) as client:
        client.open("a.md", text)
        await client.until(lambda: client.marks("a.md"))
        client.close("a.md")
        await client.until(lambda: not client.diagnostics[client.uri("a.md")])
        assert len(calls()) < 8
        assert len(await client.checked("a.md", text)) == 8


async def test_a_source_that_is_edited_replaced_deleted_or_added(tmp_path, calls):
    def says(words):
        return lambda: any(words in d.message for d in client.diagnostics[client.uri("a.md")])

    async with editor(tmp_path) as client:
        assert await client.checked("a.md", FRONT + WRONG) == [("contradicted", "999")]
        write(tmp_path, {"facts.txt": FACTS.replace("410", "411")})
        await client.until(says("411"))
        write(tmp_path, {"new": FACTS.replace("410", "412")})
        (tmp_path / "new").replace(tmp_path / "facts.txt")
        await client.until(says("412"))
        (tmp_path / "facts.txt").unlink()
        await client.until(says("does not exist"))
        await client.settled("a.md")
        assert ("unchecked", "facts.txt") in client.marks("a.md")
        assert not says("412")()
        write(tmp_path, {"facts.txt": WRONG})
        await client.until(lambda: client.status("a.md").counts.supported == 1)
        assert await client.settled("a.md") == []

        assert await client.checked("b.md", WRONG) == []
        write(tmp_path, {"b.evidence/facts.txt": FACTS})
        await client.until(lambda: client.marks("b.md") == [("contradicted", "999")])


async def test_what_cannot_be_checked_is_said_once_and_marked_on_each_sentence(tmp_path, calls):
    write(tmp_path, {"scan.pdf": b"not a PDF", "bad/dac.toml": "fail_on = 3"})
    async with editor(tmp_path) as client:
        text = f"{FRONT}{RIGHT[:-1]} [](gone.txt). {WRONG[:-1]} [](scan.pdf).\n"
        await client.checked("a.md", text)
        found = await client.settled("a.md")
        assert {d.code for d in found} == {"unchecked"}
        warnings = [client.cut(text, d.range) for d in found if d.severity == Severity.Warning]
        assert len(warnings) == 2 and "gone.txt" in warnings[0] and "scan.pdf" in warnings[1]
        assert sum(d.severity == Severity.Hint for d in found) == 2

        await client.checked("bad/a.md", WRONG)
        [found] = await client.settled("bad/a.md")
        assert "`fail_on` is wrong" in found.message
        write(tmp_path, {"bad/dac.toml": ""})
        await client.until(lambda: not client.marks("bad/a.md"))

        await client.checked("huge.md", FRONT + "word\n" * 1_100_000)
        [found] = await client.settled("huge.md")
        assert "5 MB" in found.message


async def test_settings_change_without_a_restart(tmp_path, calls):
    async with editor(tmp_path) as client:
        await client.checked("a.md", f"{FRONT}{WRONG} Owls hunt at night.")
        assert [d.severity for d in await client.settled("a.md")] == [Severity.Error, Severity.Hint]
        client.configure(severity={"contradicted": "information", "unsupported": "off"})
        assert [d.severity for d in await client.settled("a.md")] == [Severity.Information]
        client.configure(check_on="never")
        [found] = await client.settled("a.md")
        assert "`check_on` is wrong" in found.message
        # A workspace's settings travel the same way, so these are not the editor's to give.
        client.configure(judge="nonsense", cache_dir=str(tmp_path / "elsewhere"))
        assert len(await client.settled("a.md")) == 2
        assert not (tmp_path / "elsewhere").exists()


async def test_checking_on_save_and_on_demand(tmp_path, calls):
    async with editor(tmp_path, check_on="save", debounce=0) as client:
        assert await client.checked("a.md", FRONT + WRONG) == [("contradicted", "999")]
        client.replace("a.md", "999", "998")
        assert await client.settled("a.md") == []
        assert (client.status("a.md").state, calls()) == ("stale", [WRONG])
        client.save("a.md")
        await client.settled("a.md")
        assert client.marks("a.md") == [("contradicted", "998")]

        client.configure(check_on="demand", debounce=0)
        client.replace("a.md", "998", "997")
        await client.settled("a.md")
        client.save("a.md")
        assert await client.settled("a.md") == []
        await client.run("dac.check", client.uri("a.md"))
        await client.settled("a.md")
        assert client.marks("a.md") == [("contradicted", "997")]
        client.save("a.md")
        assert len(await client.settled("a.md")) == 1
        assert client.status("a.md").state == "done"


async def test_a_comment_turns_checking_off(tmp_path, calls):
    async with editor(tmp_path) as client:
        await client.checked(
            "a.md", f"{FRONT}{WRONG}\n\n<!-- dac: on -->\n\n{WRONG.replace('9', '8')}"
        )
        client.replace("a.md", WRONG, f"<!-- dac: off -->\n\n{WRONG}")
        await client.settled("a.md")
        assert client.marks("a.md") == [("contradicted", "888")]


async def test_workspaces(tmp_path, calls):
    write(
        tmp_path,
        {
            "one/facts.txt": FACTS,
            "two/dac.toml": '[[drafts]]\nmatch = "**/*.md"\nevidence = "notes"\n',
            "two/notes/n.txt": FACTS.replace("410", "222"),
            "two/notes/n.md": "Owls hunt at night.",
            "c:/my drafts;é/facts.txt": FACTS,
            "unrelated/.git/HEAD": "",
        },
    )
    async with editor(tmp_path, roots=[tmp_path / "one", tmp_path / "two"]) as client:
        text = f"{WRONG} See [the guide](missing.md) for all the rest."
        assert await client.checked("unrelated/README.md", text) == []
        assert await client.checked("two/notes/n.md") == []
        client.open("unrelated/main.py", FRONT + WRONG, "python")
        assert (await client.run("dac.stats"))["documents"] == 2
        assert (calls(), client.history, client.progress_reports) == ([], [], {})

        assert "c%3A/my%20drafts" in client.uri("./c:/my drafts;é/a.md")
        for name in ("one/a.md", "./c:/my drafts;é/a.md", "untitled:Untitled-1"):
            assert await client.checked(name, FRONT + WRONG) == [("contradicted", "999")]
        await client.checked("two/a.md", WRONG)
        assert "222" in (await client.settled("two/a.md"))[0].message
    async with editor(tmp_path, roots=[]) as client:
        assert await client.checked("one/a.md", FRONT + WRONG) == [("contradicted", "999")]
        assert await client.checked("untitled:Untitled-1", WRONG) == []


async def test_text_views_are_gone_when_the_server_is(tmp_path):
    write(tmp_path, {"facts.html": f"<p>{FACTS}</p>"})
    async with editor(tmp_path) as client:
        await client.checked("a.md", FRONT.replace(".txt", ".html") + WRONG)
        [found] = await client.settled("a.md")
        view = found.related_information[0].location.uri.removeprefix("file://")
        assert os.stat(view).st_mode & 0o777 == 0o400  # noqa: PTH116
    assert not os.path.lexists(view)
