import asyncio
import os
import select
import sys

import psutil
import pytest

from dac import DacError
from dac.worker import Activity, Worker, WorkerError
from support import faults, write


@pytest.fixture
def heard():
    return asyncio.Queue()


@pytest.fixture
async def worker(heard):
    worker = Worker(600, heard.put_nowait)
    yield worker
    await worker.close()


async def test_one_process_starts_on_demand_and_answers_each_caller(worker, heard):
    assert worker.pid is None
    values = ["a", b"b" * 10_000_000, None]
    assert await asyncio.gather(*(worker.call(faults.chatter, v) for v in values)) == values
    assert heard.get_nowait() == Activity("Working", 0.5)
    assert await worker.call(os.getpid) == worker.pid != os.getpid()


async def test_errors_come_back_and_the_process_stays(worker):
    pid = await worker.call(os.getpid)
    with pytest.raises(DacError, match="something else") as caught:
        await worker.call(faults.refuse)
    assert (type(caught.value), caught.value.code) == (DacError, "refused")
    with pytest.raises(WorkerError, match="invalid literal"):
        await worker.call(int, "x")
    assert worker.pid == pid


async def test_a_crash_costs_one_call(worker):
    calls = worker.call(abs, -1), worker.call(faults.die), worker.call(abs, -2)
    first, crash, last = await asyncio.gather(*calls, return_exceptions=True)
    assert (first, type(crash), last) == (1, WorkerError, 2)


async def test_a_call_that_hangs_is_ended(worker):
    pid = await worker.call(os.getpid)
    with pytest.raises(WorkerError, match="took more than"):
        await worker.call(faults.hang, timeout=0.2)
    assert not psutil.pid_exists(pid)
    assert await worker.call(abs, -1) == 1


async def test_an_idle_process_ends_and_another_takes_over():
    worker = Worker(0.05)
    pid = await worker.call(os.getpid)
    await asyncio.wait_for(worker._process.wait(), 60)
    assert await worker.call(os.getpid) != pid
    await worker.close()


async def test_a_cancelled_callers_result_is_kept_and_goes_to_nobody_else(worker, heard, tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    kept = []
    running = asyncio.create_task(worker.call(faults.read_when_told, pipe, keep=kept.append))
    waiting = asyncio.create_task(worker.call(faults.die))
    pid = await heard.get() and worker.pid
    running.cancel()
    waiting.cancel()
    pipe.write_text("late")
    assert await worker.call(os.getpid) == pid
    assert kept == ["late"]


async def test_a_listener_that_fails_does_not_shift_the_answers():
    worker = Worker(600, lambda _: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        await worker.call(faults.chatter, "first")
    assert await worker.call(str, "second") == "second"
    await worker.close()


async def test_closing_ends_a_running_call(worker, heard):
    call = asyncio.create_task(worker.call(faults.hang))
    pid = int((await heard.get()).label)
    await worker.close()
    await asyncio.wait([call])
    assert call.cancelled()
    assert not psutil.pid_exists(pid)


async def test_closing_before_a_call_has_begun_leaves_the_worker_usable(worker):
    call = asyncio.create_task(worker.call(abs, -1))
    await asyncio.sleep(0)
    await worker.close()
    await asyncio.wait([call])
    assert await asyncio.wait_for(worker.call(abs, -2), 30) == 2


async def test_a_process_that_cannot_start_is_an_error(worker, monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "executable", str(tmp_path / "uninstalled"))
    with pytest.raises(WorkerError, match="could not start"):
        await worker.call(abs, -1)


async def test_a_module_in_the_users_folder_is_not_imported(worker, monkeypatch, tmp_path):
    monkeypatch.chdir(write(tmp_path, {"dac.py": "raise SystemExit"}))
    assert await worker.call(abs, -1) == 1


def test_a_busy_process_ends_when_its_parent_is_killed(start):
    parent = start(
        sys.executable, "-c",
        "import asyncio; from dac.worker import Worker; from support.faults import hang\n"
        "asyncio.run(Worker(600, lambda news: print(news.label, flush=True)).call(hang))",
    )  # fmt: skip
    assert psutil.Process(int(parent.stdout.readline())).ppid() == parent.pid
    parent.kill()
    # The worker shares its parent's standard error, which closes when both are gone.
    assert select.select([parent.stderr], [], [], 60)[0]
    assert parent.stderr.read() == ""


def test_so_does_one_whose_parent_dies_while_it_starts(start):
    script = """import asyncio, os; from dac.worker import Worker; from support.faults import hang
async def main():
    worker = Worker(600)
    call = asyncio.create_task(worker.call(hang))
    while not worker.pid:
        await asyncio.sleep(0)
    os._exit(0)
asyncio.run(main())"""
    parent = start(sys.executable, "-c", script)
    assert select.select([parent.stderr], [], [], 60)[0]
    assert parent.stderr.read() == ""


async def test_a_library_finds_nobody_reading_standard_input(worker):
    assert await worker.call(os.read, 0, 1) == b""
