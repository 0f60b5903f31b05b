"""Decisions that a renamed draft left behind."""

import glob
import os
from pathlib import Path

from dac.drafts.draft import Draft
from dac.errors import DacError, cause
from dac.findings import Problem
from dac.project import real, shown
from dac.review import log
from dac.review.anchors import Anchors


def strays(draft: Draft) -> list[Path]:
    """Former names of the draft: files beside it that are gone, but whose logs fit it."""
    names = glob.glob(f"*{log.SUFFIX}", root_dir=draft.path.parent)  # noqa: PTH207
    owners = (draft.path.with_name(name.removesuffix(log.SUFFIX)) for name in sorted(names))
    gone = [owner for owner in owners if owner != draft.path and not os.path.lexists(owner)]
    return [owner for owner in gone if _fitting(log.read(log.log_path(owner)), draft)]


def left_behind(draft: Draft) -> list[Problem]:
    return [
        Problem(
            "stray-log",
            f"{log.log_path(old).name} has decisions on this draft. If {old.name} was renamed, "
            f"run `dac review {shown(draft.path)} --reattach {shown(old)}`.",
            draft.path,
            "warning",
        )
        for old in strays(draft)
    ]


def reattach(old: Path, draft: Draft) -> int:
    """Move the log of `old`, a former name, to the draft. Returns how many decisions fit it."""
    old = real(old.parent) / old.name.removesuffix(log.SUFFIX)
    path = log.log_path(old)
    if not os.path.lexists(path):
        raise DacError(f"{shown(path)} does not exist. Give the draft's former name.", "missing")
    if os.path.lexists(old):
        raise DacError(f"{shown(old)} still exists, so its decisions stay with it.")
    data = log.content(path)
    if not (count := _fitting(log.parse(data, path), draft)):
        raise DacError(f"No decision in {path.name} is on a sentence of {draft.path.name}.")
    # Byte for byte, so that lines which this release cannot read are kept too.
    log.append_lines(log.log_path(draft.path), data.rstrip(b"\r\n") + b"\n")
    try:
        path.unlink()
    except OSError as error:
        message = f"The decisions were copied, but {path.name} remains: {cause(error)}. Delete it."
        raise DacError(message) from error
    return count


def _fitting(old: log.Log, draft: Draft) -> int:
    anchors = Anchors(draft)
    return sum(not anchors.find(decision.anchor).lapsed for decision in old.live)
