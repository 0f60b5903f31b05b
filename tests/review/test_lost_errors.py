"""A confirmed error never turns into a pass without somebody's decision."""

import json

import pytest

from dac.errors import DacError
from dac.findings import Span
from dac.review import Choice, Shown, log_path
from dac.verify.outcome import exit_code
from support import run, write

CAFE = "The café employs 40 people."


@pytest.fixture
async def confirmed(desk):
    desk.write(CAFE, a=CAFE)
    await desk.decide("The", "confirm", reviewer="Reviewer B")
    return desk


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-be", "utf-32", "cp1252"])
async def test_a_log_in_another_encoding_is_an_error_and_takes_no_more_lines(confirmed, encoding):
    log = log_path(confirmed.path)
    log.write_bytes(saved := log.read_text("utf-8").encode(encoding))
    report = await confirmed.check()
    assert (exit_code(report, "never"), len(report.problems)) == (2, 1)
    assert "is not UTF-8" in report.problems[0].message
    with pytest.raises(DacError, match="Save it as UTF-8"):
        await confirmed.decide("The")
    assert log.read_bytes() == saved


async def test_so_is_a_log_that_a_formatter_has_spread_over_lines(confirmed):
    log = log_path(confirmed.path)
    log.write_text(
        "\n".join(json.dumps(json.loads(r), indent=2) for r in log.read_bytes().splitlines())
    )
    assert exit_code(await confirmed.check(), "contradicted") == 2


@pytest.mark.parametrize("marker", [{"dac.toml": ""}, {}])
@pytest.mark.parametrize("new", ["final/report.md", "drafts/2024/final.md"])
async def test_a_draft_that_moves_without_its_log_does_not_pass(desk, marker, new):
    def check():
        return run("check", new, "-e", "s.txt", cwd=desk.folder, scripted=True)

    desk.path = (
        write(desk.folder, {"drafts/report.md": CAFE, "s.txt": CAFE} | marker) / "drafts/report.md"
    )
    await desk.decide("The", "confirm")
    write(desk.folder, {new: CAFE})
    assert check().returncode == 0  # A copy is another draft.
    desk.path.unlink()
    result = check()
    assert result.returncode == 2
    assert f"dac review {new} --reattach drafts/report.md" in " ".join(result.stdout.split())
    run("review", new, "--reattach", "drafts/report.md", cwd=desk.folder)
    assert check().returncode == 1


async def test_it_holds_when_the_links_change_only_because_the_draft_moved(desk):
    text = "The firm [employs](sources/2023/a.txt) 40 people."
    sources = {f"sources/{year}/a.txt": "The firm employs 40 people." for year in (2023, 2024)}
    write(desk.folder, {"report.md": text, "dac.toml": "", **sources})
    await desk.decide("The", "confirm")
    old, desk.path = desk.path, desk.folder / "final/report.md"
    write(desk.folder, {"final/report.md": (text := text.replace("(", "(../"))})
    old.unlink()
    log_path(old).rename(log_path(desk.path))
    assert await desk.actions() == ["confirm"]
    desk.path.write_text(text.replace("2023", "2024"))
    assert await desk.lapses() == [["What the sentence cites has changed."]]


async def test_a_writer_that_comes_between_reading_and_writing_is_noticed(desk):
    desk.write(f"{CAFE} Rent is 9 pounds.", a=CAFE)
    first, second = await desk.review(), await desk.review()
    await desk.decide("The", "confirm", reviewer="Reviewer B")

    def approval(at):
        return [Choice(desk.path, Span(at, at), "approve", shown=Shown(frozenset(), "skipped"))]

    with pytest.raises(DacError, match="Reviewer B has confirmed an error here"):
        first.record(approval(0), "Reviewer A")
    second.record(approval(35), "Reviewer A")
    assert await desk.actions() == ["confirm", "approve"]


async def test_a_verdict_that_was_not_on_screen_stops_a_decision(desk):
    desk.write(CAFE.replace("40", "44"), a=CAFE)
    with pytest.raises(DacError, match="verdict on this sentence has just changed"):
        await desk.decide("The", shown=Shown(frozenset(), "supported"))
    assert not log_path(desk.path).exists()
