import asyncio
import os
from pathlib import Path

import pytest

from dac import Verdict
from dac.cache import Cache
from dac.evidence import library as module
from dac.evidence.library import Library
from dac.findings import Stats
from support import faults, write

FACT = "The bridge opened in 1932."


@pytest.fixture
def stats():
    return Stats()


@pytest.fixture
def heard():
    return asyncio.Queue()


@pytest.fixture
async def library(cache_dir, stats, heard):
    library = Library(cache := Cache(cache_dir), stats, heard.put_nowait)
    yield library
    await library.close()
    cache.close()


def sources(folder, texts):
    files = {f"{n}.txt": text for n, text in enumerate(texts)}
    write(folder, files)
    return [folder / name for name in files]


async def test_one_changed_source_among_500_is_alone_read_again(
    library, stats, tmp_path, monkeypatch
):
    paths = sources(tmp_path, [f"Pier {n} is made of stone." for n in range(500)])
    first = await library.open(paths)
    assert (await library.open(paths)).index is first.index
    opened, load = [], module._load
    monkeypatch.setattr(module, "_load", lambda path: opened.append(path) or load(path))
    paths[250].write_text(FACT)
    second = await library.open(paths)
    assert (opened, stats.sources_read) == ([paths[250]], 501)
    assert second.index.search(FACT, "", None)[0].source.path == paths[250]


async def test_another_process_reads_nothing_again(library, cache_dir, tmp_path):
    paths = sources(tmp_path, [FACT])
    await library.open(paths)
    other = Library(cache := Cache(cache_dir), stats := Stats(), print)
    assert list((await other.open(paths)).sources) == paths
    assert stats.sources_read == 0
    cache.close()


async def test_a_replacement_of_the_same_size_and_date_is_noticed(library, tmp_path):
    old, new = sources(tmp_path, [FACT, FACT.replace("32", "23")])
    before = await library.open([old])
    os.utime(new, ns=(old.stat().st_atime_ns, old.stat().st_mtime_ns))
    new.replace(old)
    assert (await library.open([old])).sources[old].sha256 != before.sources[old].sha256


async def test_a_reader_that_crashes_costs_one_source(library, stats, tmp_path, monkeypatch):
    paths = sources(tmp_path, [FACT, "Pure poison.", "The river is wide."])
    with monkeypatch.context() as patch:
        patch.setattr(module, "_extract", faults.extract_or_die)
        await library.open(paths)
        opened = await library.open(paths)
    assert (list(opened.sources), stats.sources_read) == ([paths[0], paths[2]], 3)
    assert [(p.path, p.severity) for p in opened.problems] == [(paths[1], "error")]
    library.forget_failures()
    assert (await library.open(paths)).problems == ()


async def test_a_cancelled_check_does_not_start_the_reading_over(library, stats, heard, tmp_path):
    paths = sources(tmp_path, [FACT])
    check = asyncio.create_task(library.open(paths))
    await heard.get()
    check.cancel()
    assert list((await library.open(paths)).sources) == paths
    assert stats.sources_read == 1


async def test_a_source_deleted_in_mid_read_is_missing_next_time(library, heard, tmp_path):
    [path] = sources(tmp_path, [FACT])
    check = asyncio.create_task(library.open([path]))
    await heard.get()
    path.unlink()
    assert list((await check).sources) == [path]  # Whole, as it was.
    assert [problem.code for problem in (await library.open([path])).problems] == ["missing"]
    path.write_text(FACT)
    assert (await library.open([path])).problems == ()


def test_a_source_deleted_as_it_is_opened_is_no_pass(check, monkeypatch):
    read = Path.read_bytes

    def vanish(path):
        if path.name == "gone.txt":
            path.unlink()
        return read(path)

    monkeypatch.setattr(Path, "read_bytes", vanish)
    report = check({"a.md": FACT, "a.evidence/gone.txt": FACT, "a.evidence/kept.txt": FACT})
    assert (report.verdict, report.complete) == (Verdict.SUPPORTED, False)
    assert [(p.code, p.path.name) for p in report.problems] == [("missing", "gone.txt")]


async def test_what_is_no_file_is_reported_without_waiting(library, tmp_path):
    os.mkfifo(tmp_path / "pipe.txt")
    (tmp_path / "loop.txt").symlink_to("loop.txt")
    with (tmp_path / "huge.txt").open("wb") as file:
        file.truncate(200_000_001)
    opened = await library.open(sorted(tmp_path.iterdir()))
    assert [p.code for p in opened.problems] == ["too-large", "unreadable", "unreadable"]
