"""`dac check`: writing the report, and never over the user's own work."""

import os
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path

from rich.console import Console

from dac.errors import DacError, cause
from dac.evidence.own_reports import is_own_report
from dac.project import real
from dac.reports import github, job_summary, json, sarif, text
from dac.reports.remarks import summary
from dac.review.log import SUFFIX
from dac.settings import PROJECT_FILE
from dac.text.links import SOURCE_SUFFIXES
from dac_server.cli.checking import Run


def destination(paths: Sequence[Path], format: str, output: Path | None) -> Path | None:
    """Where the report goes. What can be refused before the check is refused here."""
    if format == "docx":
        if len(paths) != 1 or paths[0].suffix.lower() != ".docx":
            raise DacError("--format docx makes a copy of one Word draft. Name one .docx file.")
        output = output or paths[0].with_suffix(".checked.docx")
    if output:
        _protect(output, paths)
        if not os.path.isdir(output.parent) or os.path.isdir(output):  # noqa: PTH112
            raise DacError(f"{output} is a folder, or in one that does not exist. Name a file.")
    return output


def write(run: Run, format: str, output: Path | None, full: bool = False) -> None:
    """A `full` report tells of every claim, and not only of those that need attention."""
    if output is None and format == "text":
        console = Console(highlight=False, soft_wrap=True)
        width = min(console.width, 100) if console.is_terminal else 100
        console.print(text.render(run.reports, run.signoff, width, full), end="")
        return
    if format == "docx" and not run.plans:
        raise DacError(run.reports[0].problems[0].message)  # There is nothing to make a copy of.
    if format == "github" and (name := os.environ.get("GITHUB_STEP_SUMMARY")):
        _summarise(Path(name), run)
    content = _render(run, format, full)
    if output is None:
        sys.stdout.buffer.write(content)
        return
    inputs = [report.path for report in run.reports]
    for plan in run.plans.values():
        inputs += [file.path for file in plan.files]
        inputs += [*plan.evidence.sources, *plan.evidence.bibliographies]
    _protect(output, inputs)
    try:
        _save(output, content)
    except OSError as error:
        raise DacError(f"{output} cannot be written: {cause(error)}. Name another file.") from error
    said = f"{summary(run.reports, run.signoff)} Written to {output}."
    print(text.printable(said), file=sys.stderr)


def _summarise(file: Path, run: Run) -> None:
    try:
        with file.open("a", encoding="utf-8") as opened:
            opened.write(job_summary.render(run.reports, run.signoff))
    except OSError as error:  # The log has it all too, so the check's result stands.
        print(f"warning: The job's summary cannot be written: {cause(error)}.", file=sys.stderr)


def _render(run: Run, format: str, full: bool) -> bytes:
    if format == "docx":
        from dac.reports import word

        [plan] = run.plans.values()
        return word.render(run.reports[0], plan.files[0].text, run.signoff, every=full)
    if format == "html":
        from dac.reports import html

        content = html.render(run.reports, run.plans)
    elif format == "json":
        content = json.render(run.reports, full)
    elif format == "text":
        content = text.render(run.reports, run.signoff, explain=full).plain
    else:
        content = {"github": github, "sarif": sarif}[format].render(run.reports, run.signoff)
    return content.encode(errors="replace")


def _save(output: Path, content: bytes) -> None:
    if output.exists() and not output.is_file():  # Such as /dev/stdout.
        output.write_bytes(content)
        return
    # Half a report would pass for a whole one, or be taken for the user's own file.
    target = real(output)
    scratch = target.with_name(f".dac-{os.getpid()}.tmp")
    try:
        with scratch.open("xb") as file:
            if target.exists():
                shutil.copymode(target, scratch)
            file.write(content)
        scratch.replace(target)
    finally:
        scratch.unlink(missing_ok=True)


def _protect(output: Path, inputs: Sequence[Path]) -> None:
    """A file that could be some other run's draft or source is safe too, unless dac wrote it."""
    target = real(output)
    precious = target.name.lower().endswith(SUFFIX) or target.name.lower() == PROJECT_FILE
    if os.path.isfile(target):  # noqa: PTH113
        readable = target.suffix.lower() in {*SOURCE_SUFFIXES, ".bib", ""}
        precious |= readable and target.stat().st_size > 0 and not is_own_report(target)
        precious |= any(os.path.isfile(p) and target.samefile(p) for p in inputs)  # noqa: PTH113
    if precious:
        raise DacError(
            f"{output} could be a draft, a source or a decision log, so it was not overwritten. "
            "Name another --output, or delete it first."
        )
