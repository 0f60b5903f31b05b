"""The audit record: one page that needs no other file, and runs no script."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from typing import Protocol

from jinja2 import Environment, PackageLoader, StrictUndefined

from dac.drafts.draft import Draft
from dac.findings import Finding, Report, Span, Unjudged, Verdict, worst
from dac.project import shown
from dac.reports.remarks import DONE, Remark, count, left_out, remarks
from dac.reports.text import printable
from dac.review.anchors import Anchors
from dac.text import printed

_NOT_CHECKED, _NO_CLAIM = "not checked", "not a claim"


class Written(Protocol):
    """A draft as it was when it was checked."""

    @property
    def files(self) -> Sequence[Draft]: ...

    def position(self, path: Path, span: Span) -> tuple[Span, ...]: ...


@dataclass
class Row:
    """A sentence, with all that was found in it."""

    pieces: list[tuple[str, str]]
    labels: str = ""  # For a value in a table: its row and column.
    remarks: list[Remark] = field(default_factory=list)

    @property
    def verdict(self) -> str:
        items = [remark.item for remark in self.remarks]
        if verdicts := [item.verdict for item in items if isinstance(item, Finding)]:
            return worst(verdicts).value
        owed = any(isinstance(item, Unjudged) and item.claim for item in items)
        return _NOT_CHECKED if owed else _NO_CLAIM


def render(
    reports: Sequence[Report], drafts: Mapping[Path, Written], signed_in: bool = False
) -> str:
    environment = Environment(
        loader=PackageLoader("dac.reports", "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    tables = [_rows(r, drafts[r.path]) if r.path in drafts else [] for r in reports]
    page = environment.get_template("audit.html.jinja").render(
        reports=reports,
        tables=tables,
        version=version("dac-factcheck"),
        time=f"{datetime.now(UTC):%Y-%m-%d %H:%M} UTC",
        summary=_summary,
        shown=shown,
        done=DONE,
        signed_in=signed_in,
    )
    return "\n".join(map(printable, page.split("\n")))


def _rows(report: Report, draft: Written) -> list[Row]:
    files = {file.path: (file, Anchors(file)) for file in draft.files}
    labels = {(c.path, c.span): c.labels for file in draft.files for c in file.claims}
    rows: dict[tuple[Span, ...], Row] = {}
    for remark in remarks(report):
        item, (file, anchors) = remark.item, files[remark.item.path]
        row, span = Row([(item.text, "")]), item.span
        if sentence := anchors.at(span):
            block, span = file.markup.blocks[sentence.block], sentence.span
            row = Row(list(printed.pieces(block, sentence.place)))
        if cell := labels.get((item.path, span)):
            row.labels = ", ".join(filter(None, [cell.row, cell.column]))
        rows.setdefault(draft.position(item.path, span), row).remarks.append(remark)
    return [rows[position] for position in sorted(rows)]


def _summary(reports: Sequence[Report], tables: Sequence[Sequence[Row]]) -> str:
    """It counts the rows, so that a reader who counts them too finds the same."""
    rows = [row for table in tables for row in table]
    claims = [row for row in rows if row.verdict != _NO_CLAIM]
    counts = Counter(row.verdict for row in claims)
    tally = ", ".join(f"{counts[name]} {name}" for name in (*Verdict, _NOT_CHECKED) if counts[name])
    signed = sum(all(remark.item.signed_off for remark in row.remarks) for row in claims)
    said = f"{count(len(claims), 'claim')} in {count(len(reports), 'draft')}{': ' * bool(tally)}"
    said += f"{tally}. {signed} of {len(claims)} signed off."
    if errors := sum(any(remark.item.confirmed for remark in row.remarks) for row in rows):
        said += f" {count(errors, 'error')} confirmed."
    return said + left_out(reports)
