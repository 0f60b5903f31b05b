"""The local judge against transformers: python benchmarks/speed.py SETS PYTHON [TYPE]

PYTHON is an interpreter that has torch and transformers. They pin an older tokenizers than dac.
TYPE is float32, or bfloat16 for a processor that has it.
"""

import json
import subprocess
import sys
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


def main(sets: Path, python: str, kind: str = "float32") -> None:
    model = choose(load_settings())
    install(model)
    # News summaries are mostly right. The claims on science bring the other two labels in.
    cases = corpus.summaries(sets, 20) + [
        (c, [c.draft]) for c in corpus.cases(sets, "scifact")[:10]
    ]
    command = [python, Path(__file__).with_name("baseline.py"), model.name, model.revision, kind]
    nli = Nli(model.folder)
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, bufsize=1) as baseline:
        race(baseline, nli, ("This warms both up.", "Both are warm."))
        for words in 60, 150:
            rows = [race(baseline, nli, pair) for c in cases for pair in corpus.pairs(*c, words)]
            theirs, ours, same = (sum(column) / len(rows) for column in zip(*rows, strict=True))
            print(f"{len(rows)} pairs of {words} words: {kind} {theirs:.2f} s, dac {ours:.2f} s")
            print(f"  {theirs / ours:.2f} times as fast, with the same label on {same:.1%}")


if __name__ == "__main__":
    main(Path(sys.argv[1]), *sys.argv[2:])
