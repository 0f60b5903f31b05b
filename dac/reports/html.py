"""The audit record: one page that needs no other file, and runs no script."""

from collections.abc import Sequence
from datetime import UTC, datetime
from importlib.metadata import version

from jinja2 import Environment, PackageLoader, StrictUndefined

from dac.findings import Finding, Report, Reviewed
from dac.project import shown
from dac.reports.remarks import DONE, remarks, summary


def render(reports: Sequence[Report]) -> str:
    environment = Environment(
        loader=PackageLoader("dac.reports", "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    return environment.get_template("audit.html.jinja").render(
        reports=reports,
        version=version("dac-factcheck"),
        time=f"{datetime.now(UTC):%Y-%m-%d %H:%M} UTC",
        summary=lambda some: summary(some, signoff=True),
        remarks=remarks,
        verdict=_verdict,
        shown=shown,
        done=DONE,
    )


def _verdict(item: Reviewed) -> str:
    return item.verdict.value if isinstance(item, Finding) else "skipped"
