"""What each draft was last checked against, so that evidence cannot go missing unnoticed.

The records are in the user's state folder: the cache may be cleared at any time, and a file beside
the draft would appear merely because it was opened. All of this blocks, so it runs in a thread.
"""

import filecmp
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import platformdirs
from pydantic import BaseModel

from dac.cache import digest
from dac.drafts.draft import DRAFT_SUFFIXES
from dac.errors import DacError, cause
from dac.evidence.folders import evidence_folder
from dac.evidence.library import stamp
from dac.findings import Problem
from dac.review import log_path
from dac.verify.plan import Plan
from dac_server.lsp.wording import listed

Mark = tuple[int, ...]  # A file's size and time, which a rename keeps. Empty if it is not there.

_turn = threading.RLock()


class Original(BaseModel):
    path: Path
    mark: Mark  # As it was when it was copied, or when the user last chose to keep the copy.


class Record(BaseModel):
    draft: Path
    sources: dict[Path, Mark] = {}  # Those that are gone stay here until the loss is accepted.
    originals: dict[Path, Original] = {}  # By the path of the copy.
    former: Path | None = None  # The name under which its evidence folder or log stayed behind.

    @property
    def lost(self) -> list[Path]:
        return [path for path in self.sources if not os.path.lexists(path)]

    @property
    def outdated(self) -> list[Path]:
        """The copies whose originals have changed. An original that is gone leaves its copy be."""
        changed = []
        for copy, original in self.originals.items():
            with suppress(OSError):
                touched = mark(original.path) != original.mark
                if touched and not filecmp.cmp(original.path, copy, shallow=False):
                    changed.append(copy)
        return changed

    @property
    def left_behind(self) -> dict[Path, Path]:
        """What still bears the draft's former name, and where each belongs."""
        if not (old := self.former) or os.path.lexists(old):
            return {}
        moves = {log_path(old): log_path(self.draft)}
        if not _has_namesake(old):
            moves[evidence_folder(old)] = evidence_folder(self.draft)
        return {a: b for a, b in moves.items() if a != b and os.path.lexists(a)}

    def follow(self, old: Path, new: Path) -> None:
        """A file or folder has moved."""

        def moved(path: Path) -> Path:
            return new / path.relative_to(old) if path.is_relative_to(old) else path

        self.draft, self.former = moved(self.draft), self.former and moved(self.former)
        self.sources = {moved(path): value for path, value in self.sources.items()}
        self.originals = {
            moved(copy): Original(path=moved(original.path), mark=original.mark)
            for copy, original in self.originals.items()
        }


def _has_namesake(draft: Path) -> bool:
    """report.md and report.docx share report.evidence, which must then stay."""
    return any(os.path.lexists(draft.with_suffix(suffix)) for suffix in DRAFT_SUFFIXES)


def mark(path: Path) -> Mark:
    return (stamp(path) or ())[1:3]


def owner(plan: Plan) -> Path:
    """The files of a draft share their evidence, and so their record."""
    return plan.part_of or plan.path


def compare(plan: Plan) -> tuple[Problem, ...]:
    """Note the draft's sources, and give what is amiss."""
    sources = {path: mark(path) for path in plan.evidence.sources if plan.opted_in}
    # A broken link has a warning of its own, and to remove the link is to accept the loss.
    told = {problem.path for problem in plan.problems if problem.code == "missing"}
    try:
        with edited(owner(plan)) as record:
            gone = _gone(record.sources, sources)
            gone = {p: was for p, was in gone.items() if not any(map(p.is_relative_to, told))}
            record.sources = sources | gone
            if not record.left_behind:
                record.former = None
        with edited(plan.path) as own:
            return tuple(_problems(record, list(gone), list(own.left_behind)))
    except DacError as error:
        return (Problem(error.code, str(error), plan.path, "warning"),)


def _gone(before: dict[Path, Mark], now: dict[Path, Mark]) -> dict[Path, Mark]:
    """A file that is renamed keeps its mark, and one moved by copying keeps its size and name."""
    added = {path: value for path, value in now.items() if path not in before}
    renamed, copied = set(added.values()), {(value[:1], p.name) for p, value in added.items()}
    return {
        path: value
        for path, value in before.items()
        if path not in now and not os.path.lexists(path)
        if value not in renamed and (value[:1], path.name) not in copied
    }


def _problems(record: Record, gone: list[Path], left: list[Path]) -> Iterator[Problem]:
    draft = record.draft
    if gone:
        message = (
            f"{draft.name} was last checked against {listed(gone)}, which "
            f"{'is' if len(gone) == 1 else 'are'} gone. "
            "Restore what is missing, or accept the loss."
        )
        yield Problem("lost-source", message, draft)
    if outdated := [copy for copy in record.outdated if copy in record.sources]:
        message = f"The original of {listed(outdated)} has changed since it was copied in."
        yield Problem("stale-copy", message, draft, "warning")
    if left:
        message = f"{listed(left)} stayed behind when this draft was renamed or moved."
        yield Problem("left-behind", message, draft)


@contextmanager
def edited(draft: Path) -> Iterator[Record]:
    """The draft's record, which is written back if it changes."""
    with _turn:
        before = _read(_file(draft)) or Record(draft=draft)
        record = before.model_copy(deep=True)
        yield record
        if record != before:
            _write(record)
            if record.draft != draft:
                _write(Record(draft=draft))


def follow(old: Path, new: Path) -> None:
    """Bring up to date the record of every draft in a folder that has moved."""
    for file in _folder().glob("*.json"):
        with suppress(DacError):  # It is reported when its own draft is opened.
            if (found := _read(file)) and found.draft.is_relative_to(old):
                with edited(found.draft) as record:
                    record.follow(old, new)


def _folder() -> Path:
    return platformdirs.user_state_path("dac") / "drafts"


def _file(draft: Path) -> Path:
    return _folder() / f"{digest(str(draft))[:32]}.json"


def _read(file: Path) -> Record | None:
    try:
        return Record.model_validate_json(file.read_bytes())
    except FileNotFoundError:
        return None
    except (OSError, ValueError) as error:
        why = cause(error) if isinstance(error, OSError) else "it is damaged"
        raise _trouble(f"{file} cannot be read ({why})", "Delete it") from error


def _write(record: Record) -> None:
    file = _file(record.draft)
    try:
        if record == Record(draft=record.draft):
            file.unlink(missing_ok=True)
            return
        file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        partial = file.with_suffix(f".{os.getpid()}")
        partial.write_bytes(record.model_dump_json().encode())
        partial.replace(file)
    except (OSError, ValueError) as error:
        fault = f"{file} cannot be written ({cause(error)})"
        raise _trouble(fault, "Check the folder's permissions and free space") from error


def _trouble(fault: str, remedy: str) -> DacError:
    return DacError(
        f"{fault}, so a source that goes missing would not be noticed. {remedy}.", "state"
    )
