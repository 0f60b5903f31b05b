import os
import pickle
import random
import sqlite3
import sys
from contextlib import closing

import diskcache
import pytest

from dac.cache import SUBFOLDER, Cache, digest
from support import write

LARGE = random.Random(0).randbytes(100_000).hex()  # Gets a file of its own.


@pytest.fixture
def filled(cache_dir):
    with closing(Cache(cache_dir)) as cache:
        cache.set("small", [0.5, "é"])
        cache.set("large", LARGE)
    return cache_dir / SUBFOLDER


@pytest.fixture
def cache(cache_dir):
    with closing(Cache(cache_dir)) as cache:
        yield cache


def sql(folder, statement, *values):
    with closing(sqlite3.connect(folder / "cache.db")) as database, database:
        database.execute(statement, values)


def test_answers_outlast_the_process_and_are_private(filled, cache):
    assert [cache.get(key) for key in ("small", "large", "other")] == [[0.5, "é"], LARGE, None]
    assert filled.stat().st_mode & 0o077 == 0


def test_keys_tell_content_apart():
    assert len({digest("a", "bc"), digest("ab", "c"), digest("a", ["bc"]), digest("\ud800")}) == 4


def test_a_pickle_is_never_loaded(filled, cache, tmp_path):
    class Trap:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "sprung"),)

    planted = diskcache.core.MODE_PICKLE, pickle.dumps(Trap())
    sql(filled, "UPDATE Cache SET mode = ?, value = ?, filename = NULL", *planted)
    assert cache.get("small") is None
    assert not (tmp_path / "sprung").exists()


DAMAGE = {
    "not a database": lambda folder: (folder / "cache.db").write_bytes(b"junk" * 2000),
    "cut short": lambda folder: os.truncate(folder / "cache.db", 5000),
    "a column gone": lambda folder: sql(folder, "ALTER TABLE Cache DROP COLUMN mode"),
    "a bad setting": lambda folder: sql(
        folder, "UPDATE Settings SET value = 'junk' WHERE key = 'eviction_policy'"
    ),
    "a file cut short": lambda folder: os.truncate(next(folder.rglob("*.val")), 10),
    "a file gone": lambda folder: next(folder.rglob("*.val")).unlink(),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_cache_is_rebuilt_and_its_neighbours_spared(damage, filled, cache, cache_dir):
    write(cache_dir, {"models/m/graph.onnx": "kept"})
    DAMAGE[damage](filled)
    assert cache.get("large") is None
    cache.set("large", 1)
    with closing(Cache(cache_dir)) as later:
        assert (later.get("large"), cache.trouble, later.trouble) == (1, None, None)
    assert (cache_dir / "models/m/graph.onnx").read_text() == "kept"


def test_a_folder_that_cannot_be_made_is_reported(tmp_path):
    cache = Cache(write(tmp_path, {"file": ""}) / "file")
    cache.set("key", 1)
    assert cache.get("key") == 1
    assert "DAC_CACHE_DIR" in cache.trouble


def test_a_read_only_cache_is_reported_and_left_alone(filled, cache, monkeypatch):
    connect = sqlite3.connect
    with monkeypatch.context() as patch:  # Permissions would not stop root.
        patch.setattr(
            sqlite3, "connect", lambda path, **kw: connect(f"file:{path}?mode=ro", uri=True, **kw)
        )
        cache.set("key", 1)
    assert cache.get("key") == 1
    assert "readonly" in cache.trouble
    with closing(Cache(filled.parent)) as later:
        assert later.get("large") == LARGE


def test_clearing_under_a_running_process_does_it_no_harm(filled, cache, cache_dir):
    assert cache.get("large") == LARGE
    Cache(cache_dir).clear()
    assert cache.get("large") is None
    cache.set("new", LARGE)
    with closing(Cache(cache_dir)) as later:
        assert (later.get("new"), later.get("small"), cache.trouble) == (LARGE, None, None)


@pytest.fixture
def script(start, cache_dir):
    head = (
        "import itertools, pathlib, random; from dac.cache import Cache\n"
        "from support import faults\n"
        f"cache = Cache(pathlib.Path({str(cache_dir)!r}))\n"
        "def value(n): return random.Random(n).randbytes(n % 2 * 50_000 + 9).hex()\n"
    )
    return lambda body: start(sys.executable, "-c", head + body)


def value(n):
    return random.Random(n).randbytes(n % 2 * 50_000 + 9).hex()


@pytest.mark.parametrize("n", [0, 1])
def test_a_full_disk_is_reported_and_loses_nothing(n, filled, script, cache):
    process = script(
        "cache.get('small'); faults.fill_disk()\n"
        f"cache.set('new', value({n})); print(cache.get('new') == value({n}), cache.trouble)"
    )
    output, errors = process.communicate(timeout=120)
    assert output.startswith("True The cache in"), errors
    assert (cache.get("large"), cache.get("new"), cache.trouble) == (LARGE, None, None)


def test_a_kill_during_writes_keeps_each_finished_one(script, cache):
    writer = script("for n in itertools.count(): cache.set(str(n), value(n)); print(n, flush=True)")
    for _ in range(40):
        writer.stdout.readline()
    writer.kill()
    finished = 40 + len(writer.stdout.read().split())
    assert [cache.get(str(n)) for n in range(finished)] == [value(n) for n in range(finished)]
    assert cache.get(str(finished)) in (None, value(finished))


def test_processes_that_start_at_once_on_an_empty_cache(script, cache):
    body = "print(flush=True); first = int(input())\n"
    body += "for n in range(first, first + 40): cache.set(str(n), value(n))\nprint(cache.trouble)"
    writers = [script(body) for _ in range(3)]
    for writer in writers:
        writer.stdout.readline()
    for n, writer in enumerate(writers):
        print(n * 20, file=writer.stdin, flush=True)
    assert [writer.communicate(timeout=120) for writer in writers] == [("None\n", "")] * 3
    assert [cache.get(str(n)) for n in range(80)] == [value(n) for n in range(80)]
