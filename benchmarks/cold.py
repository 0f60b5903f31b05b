"""First checks, in turns with an earlier release: python benchmarks/cold.py OLD DRAFT...

OLD is that release's `dac` program, with its model downloaded.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import processes


def check(program: str, draft: Path) -> tuple[float, float, int]:
    """Seconds, the most megabytes, and calls of the model."""
    with tempfile.TemporaryDirectory() as folder:
        report, start, peak = Path(folder, "report.json"), time.perf_counter(), 0.0
        command = [program, "check", draft.name, "--format", "json", "--output", report]
        env = os.environ | processes.cold(Path(folder, "cache"))
        with subprocess.Popen(command, cwd=draft.parent, env=env, stderr=subprocess.DEVNULL) as run:
            while run.returncode is None:
                peak = max(peak, processes.memory(run.pid))
                with suppress(subprocess.TimeoutExpired):
                    run.wait(1)
        seconds = time.perf_counter() - start
        return seconds, peak, json.loads(report.read_bytes())["stats"]["judge_calls"]


def main(old: str, drafts: list[Path]) -> None:
    programs = {"old": old, "new": str(Path(sys.executable).with_name("dac"))}
    runs: dict[str, list[tuple[float, float, int]]] = {name: [] for name in programs}
    for n, draft in enumerate(drafts):
        for name in sorted(programs, reverse=bool(n % 2)):
            runs[name].append(result := check(programs[name], draft))
            print("{} {}: {:.0f} s, {:.0f} MB, {} calls".format(name, draft, *result), flush=True)
    for name, results in runs.items():
        seconds, peaks, calls = zip(*results, strict=True)
        print(f"{name}: {sum(seconds):.0f} s, at most {max(peaks):.0f} MB, {sum(calls)} calls")


if __name__ == "__main__":
    main(sys.argv[1], list(map(Path, sys.argv[2:])))
