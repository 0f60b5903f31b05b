"""From the loose files that somebody sent to a draft's folder. All of this blocks."""

import os
import re
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import BinaryIO, NamedTuple

from dac.drafts.draft import DRAFT_SUFFIXES
from dac.errors import DacError, cause
from dac.evidence import bibliography
from dac.evidence.folders import divide_pattern, evidence_folder, is_pattern, join, walk
from dac.paths import composed
from dac.review.log import SUFFIX
from dac.settings import PROJECT_FILE
from dac.text.files import MB, SOURCE_LIMIT, refuse_past
from dac.verify.plan import Plan, Request, survey
from dac_server.desk.database import HOME
from dac_server.desk.versions import Versions, put
from dac_server.web.writes import FILE_NAME

MOST_FILES = 500
UPLOAD_LIMIT = 500 * MB
_FOLDER_LIMIT = 2000 * MB  # A draft, with all its sources and versions.
_DEPTH = 8  # Of LaTeX files that take in others.
_PROJECT = "# This folder is a project of its own, so its draft cannot link to another's files.\n"


class Upload(NamedTuple):
    name: str
    file: BinaryIO


def checked_name(given: str) -> str:
    name = composed(given)
    usable = FILE_NAME.fullmatch(name) and name.isprintable() and len(name.encode()) <= 200
    if not usable or name.endswith((" ", ".")) or PureWindowsPath(name).is_reserved():
        raise DacError(f"“{name[:200]}” cannot be a file's name on every system. Rename the file.")
    if name.lower() == PROJECT_FILE or name.lower().endswith(SUFFIX):
        raise DacError(f"{name} holds settings or decisions, which cannot be uploaded.")
    return name


def refuse_if_full(versions: Versions, more: int) -> None:
    refuse_past(_FOLDER_LIMIT, versions.size() + more, "The draft, with its sources and versions,")


def create(top: Path, draft: Upload, sources: Sequence[Upload], by: str) -> Versions:
    """The folder appears whole, or not at all."""
    name = re.sub(r"(?i)\.checked(?=\.docx$)", "", checked_name(draft.name))  # Our own Word copy.
    if Path(name).suffix.lower() not in DRAFT_SUFFIXES:
        raise DacError(f"{name} cannot be a draft. Save it as Word (.docx), Markdown or LaTeX.")
    with _staging(top) as stage:
        _arrange(stage / name, draft, sources)
        (stage / PROJECT_FILE).write_text(f"{_PROJECT}format = 1\n", "utf-8")
        # With this folder in git, `dac check` never passes the draft over for lack of sources.
        evidence_folder(stage / name).mkdir(exist_ok=True)
        (evidence_folder(stage / name) / ".gitkeep").touch()
        Versions(stage / name).record("upload", by)
        slug = re.sub(r"[\W_]+", "-", Path(name).stem).lower()[:50].strip("-") or "draft"
        for n in count(1):
            with suppress(FileExistsError):
                (home := top / (slug if n == 1 else f"{slug}-{n}")).mkdir()  # Takes the name.
                break
        home.rmdir()
        stage.rename(home)
    return Versions(home / name)


def renew(versions: Versions, draft: Upload | None, sources: Sequence[Upload], by: str) -> None:
    """The new draft takes the old one's name, and with it the decisions."""
    home, kind = versions.home, versions.draft.suffix
    if draft and Path(draft.name).suffix.lower() != kind.lower():
        raise DacError(f"A new version must be a {kind} file too. Or add it as a new draft.")
    with _staging(home.parent) as stage:
        # The draft's present parts say where its sources belong.
        for name in versions.own():
            put(home / name, stage / name)
        places = _arrange(stage / versions.draft.name, draft, sources)
        files = {place: stage / place for place in places}
        refuse_if_full(versions, sum(file.stat().st_size for file in files.values()))
        # An older copy in another place would still count as evidence.
        by_name = {file.name.casefold(): file for file in files.values()}
        older = {path.relative_to(home): by_name.get(path.name.casefold()) for path in walk(home)}
        versions.replace({place: file for place, file in older.items() if file} | files, by)


def clear_staging(top: Path) -> None:
    """What a kill left behind was never acknowledged."""
    shutil.rmtree(top / HOME / "incoming", ignore_errors=True)


@contextmanager
def _staging(top: Path) -> Iterator[Path]:
    try:
        (incoming := top / HOME / "incoming").mkdir(exist_ok=True)
        with tempfile.TemporaryDirectory(dir=incoming) as folder:
            (stage := Path(folder, "draft")).mkdir()
            yield stage
    except OSError as error:
        message = f"The files could not be saved: {cause(error)}. Tell the desk's owner."
        raise DacError(message, "unwritable") from error


def _arrange(path: Path, draft: Upload | None, sources: Sequence[Upload]) -> list[Path]:
    """Put each file where the draft's links look for it, and the rest in its evidence folder."""
    stage, left = path.parent, dict[str, Upload]()
    for source in sources:
        name = checked_name(source.name)
        if name.casefold() in left or name.casefold() == path.name.casefold():
            raise DacError(f"Two of the files are called {name}. Rename one, or leave it out.")
        left[name.casefold()] = source._replace(name=name)
    places = [_save(draft, path)] if draft else []
    wanted: list[Path] = []
    for _ in range(_DEPTH):
        wanted = [place for place in _sought(path) if place != path]
        named = {place: left.pop(n) for place in wanted if (n := place.name.casefold()) in left}
        places += [_save(upload, place) for place, upload in named.items()]
        if not named:
            break
    # A folder or pattern that the draft links must not be left empty.
    groups = [place for place in wanted if not place.suffix or is_pattern(place.name)]
    for upload in left.values():
        homes = (_home(group, upload.name, stage) for group in groups)
        places.append(_save(upload, next(filter(None, homes), evidence_folder(path)) / upload.name))
    return [place.relative_to(stage) for place in places]


def _sought(path: Path) -> Iterator[Path]:
    """The places in its folder that a draft points to. Raises if the draft cannot be read."""
    stage = path.parent
    plan, files = survey(Request(path, top=stage))
    missing = (problem.path for problem in plan.problems if problem.link or problem.path != path)
    macros = (join(stage, link.target) for link in files[0].markup.preambles)
    parts = [
        *(file.path for file in files),
        *(p if p.suffix else p.with_suffix(".tex") for p in macros if p.name),
    ]
    for place in (*plan.evidence.named.values(), *missing, *parts, *_listed(plan)):
        if place != stage and place.is_relative_to(stage):
            with suppress(DacError):
                for part in place.relative_to(stage).parts:
                    checked_name(re.sub(r"[*?]", "x", part))
                yield place


def _listed(plan: Plan) -> Iterator[Path]:
    for file in plan.evidence.bibliographies:
        with suppress(DacError):  # The check will say so.
            entries = bibliography.read(file).values()
            yield from (join(file.parent, name) for entry in entries for name in entry.files)


def _home(group: Path, name: str, stage: Path) -> Path | None:
    folder, pattern = divide_pattern(stage, group.relative_to(stage).as_posix())
    fits = not pattern or PurePosixPath(name).match(PurePosixPath(pattern).name)
    return folder if fits else None


def _save(upload: Upload, place: Path) -> Path:
    size = upload.file.seek(0, 2)
    refuse_past(SOURCE_LIMIT, size, upload.name)
    if not size:
        raise DacError(f"{upload.name} is empty.")
    upload.file.seek(0)
    place.parent.mkdir(parents=True, exist_ok=True)
    with place.open("wb") as file:
        shutil.copyfileobj(upload.file, file)
        file.flush()
        os.fsync(file.fileno())
    return place
