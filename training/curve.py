"""Plot how the heads gain from more sentences: python -m training.curve WORK PICTURE"""

import sys
import zlib
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
from sklearn.metrics import roc_auc_score

from dac.models import heads as model_heads
from training import heads, rows
from training.scorer import KeptStates

HELD_OUT = 0  # The fold that every point is measured on.


def main(work: Path, picture: Path) -> None:
    every = rows.load(work, KeptStates(work))
    test = [r for r in every if r.fold == HELD_OUT and r.origin == "ours"]
    test = [row for row in test if row.example.label != "none"]
    labels = np.array([row.example.label for row in test])
    rest = [row for row in every if row.fold != HELD_OUT]
    points = []
    for share in (1 / 8, 1 / 4, 1 / 2, 1):
        used = [row for row in rest if zlib.adler32(row.job.encode()) % 64 < 64 * share]
        fitted = heads.fit(used)
        scores = [model_heads.scores(row.states, fitted) for row in test]
        support = roc_auc_score(labels == "right", [s.heads["support"] for s in scores])
        conflict = roc_auc_score(labels == "wrong", [s.heads["conflict"] for s in scores])
        points.append((len(used), support, conflict))
        print(f"{len(used)} sentences: support {support:.3f}, conflict {conflict:.3f}")
    own = (
        roc_auc_score(labels == "right", [s.entailed for s in scores]),
        roc_auc_score(labels == "wrong", [s.contradicted for s in scores]),
    )
    print(f"The model's own scores, on the same {len(test)}: {own[0]:.3f}, {own[1]:.3f}")
    sizes, *curves = zip(*points, strict=True)
    figure, axes = plt.subplots(figsize=(6, 3.4), layout="constrained")
    for name, curve, level in zip(("Support", "Conflict"), curves, own, strict=True):
        [line] = axes.semilogx(sizes, curve, "o-", label=f"{name} head")
        axes.axhline(level, color=line.get_color(), linestyle=":", label="The model's own score")
    axes.set(xlabel="Training sentences", ylabel="AUROC on other documents")
    axes.set_xticks(sizes, map(str, sizes))
    axes.minorticks_off()
    axes.legend(fontsize="small", ncols=2)
    figure.savefig(picture, dpi=110)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
