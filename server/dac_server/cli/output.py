"""`dac check`: writing the report."""

import sys
from pathlib import Path

from rich.console import Console

from dac.drafts.draft import DRAFT_SUFFIXES
from dac.errors import DacError, cause
from dac.project import real
from dac.reports import json, text
from dac_server.cli.checking import Run


def write(run: Run, format: str, output: Path | None) -> None:
    if format == "text" and output is None:
        sys.stdout.reconfigure(errors="replace")  # type: ignore[union-attr]
        console = Console(highlight=False, soft_wrap=True)
        console.print(text.render(run.reports, min(console.width, 100)), end="")
        return
    content = text.render(run.reports).plain if format == "text" else json.render(run.reports)
    if output is None:
        sys.stdout.buffer.write(content.encode())
        return
    _protect(run, output)
    try:
        output.write_bytes(content.encode())
    except OSError as error:
        raise DacError(f"{output} cannot be written: {cause(error)}. Name another file.") from error


def _protect(run: Run, output: Path) -> None:
    if not output.exists() and not output.name.endswith(".review.jsonl"):
        return
    inputs = [report.path for report in run.reports]
    for plan in run.plans.values():
        inputs += [file.path for file in plan.files]
        inputs += [*plan.evidence.sources, *plan.evidence.bibliographies]
    writing = output.suffix.lower() in DRAFT_SUFFIXES - {".txt"}
    if (
        real(output).name.endswith((".review.jsonl", "dac.toml"))
        or writing
        or any(path.exists() and path.samefile(output) for path in inputs)
    ):
        raise DacError(f"{output} is a draft, a source or a decision log. Name another --output.")
