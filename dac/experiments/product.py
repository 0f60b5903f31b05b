"""A labelled case through the product's own pipeline, from files as a user would have them."""

import tempfile
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from dac.findings import Report
from dac.verify.checker import Checker
from dac.verify.plan import Request


async def check_case(
    checker: Checker, draft: str, sources: Mapping[str, str], context: str = ""
) -> Report:
    """`sources` maps file names to their text. Offsets in the report count in `draft`."""
    # The context is there to be leaned on, not checked.
    lead = f"<!-- dac: off -->\n{context}\n<!-- dac: on -->\n" if context else ""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "draft.evidence").mkdir()
        for file, text in sources.items():
            (folder / "draft.evidence" / file).write_bytes(text.encode())
        (folder / "draft.txt").write_bytes((lead + draft).encode())
        report = await checker.check(Request(folder / "draft.txt"))
    findings = (replace(f, span=f.span.shifted(-len(lead))) for f in report.findings)
    return replace(report, findings=tuple(findings))
