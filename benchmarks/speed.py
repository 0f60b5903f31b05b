"""The local judge against transformers in float32: python benchmarks/speed.py SETS PYTHON

PYTHON is an interpreter that has torch and transformers. They pin an older tokenizers than dac.
"""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import corpus
from dac.models.catalogue import choose
from dac.models.checkpoint import LABELS
from dac.models.install import install
from dac.models.runtime import Nli
from dac.settings import load_settings


def race(baseline: subprocess.Popen, nli: Nli, pair: tuple[str, str]) -> tuple[float, float, bool]:
    """Their seconds, ours, and whether the labels agree. In turns, both meet the same machine."""
    print(json.dumps(pair), file=baseline.stdin)
    label, theirs = json.loads(baseline.stdout.readline())
    start = time.perf_counter()
    logits = nli.read(*pair).logits
    return theirs, time.perf_counter() - start, LABELS[logits.argmax()] == label


def main(sets: Path, python: str) -> None:
    model = choose(load_settings())
    install(model)
    summaries = corpus.summaries(sets, 100)
    # News summaries are mostly right. These bring the other two labels in.
    science = [(case, [case.draft]) for case in corpus.cases(sets, "scifact")[:50]]
    command = [python, str(Path(__file__).with_name("float32.py")), model.name, str(model.revision)]
    nli = Nli(model.folder)
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, bufsize=1) as baseline:
        race(baseline, nli, ("This warms both up.", "Both are warm."))
        for words in 60, 150:
            drafted, others = (
                [race(baseline, nli, pair) for c in cases for pair in corpus.pairs(*c, words)]
                for cases in (summaries, science)
            )
            rows = drafted + others
            theirs, ours, same = (sum(column) / len(rows) for column in zip(*rows, strict=True))
            print(f"{len(rows)} pairs of {words} words: float32 {theirs:.2f} s, dac {ours:.2f} s")
            print(f"  {theirs / ours:.2f} times as fast, with the same label on {same:.1%}")
    del nli

    theirs = sum(row[0] for row in drafted)
    ours, calls = cold_check(summaries)
    print(f"A draft of 100 sentences: float32 {theirs:.1f} s for the pairs alone, dac {ours:.1f} s")
    print(f"  {theirs / ours:.1f} times as fast, in {calls} calls, start-up and reading included")


def cold_check(summaries: list) -> tuple[float, int]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "draft.evidence").mkdir()
        for case, _ in summaries:
            (folder / "draft.evidence" / f"{case.group}.txt").write_text(case.evidence, "utf-8")
        text = "\n\n".join(" ".join(claims) for _, claims in summaries)
        (folder / "draft.txt").write_text(text, "utf-8")
        dac = Path(sys.executable).with_name("dac")
        start = time.perf_counter()
        command = [dac, "check", folder / "draft.txt", "--no-cache", "--format", "json"]
        result = subprocess.run(command, capture_output=True, check=False)
        assert result.returncode < 2, result.stdout
        return time.perf_counter() - start, json.loads(result.stdout)["stats"]["judge_calls"]


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2])
