"""SARIF 2.1.0, for code scanning and for editors' SARIF viewers."""

import json
import os
import re
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any
from urllib.parse import quote

from dac.cache import digest
from dac.findings import Finding, Passage, Report, Span
from dac.project import shown
from dac.reports.remarks import RULES, Remark, remarks
from dac.reports.text import one_line


def render(reports: Sequence[Report], signoff: bool = False) -> str:
    rules = [
        {"id": rule, "shortDescription": {"text": text}, "defaultConfiguration": {"level": level}}
        for rule, (level, text) in RULES.items()
    ]
    notifications = [
        {
            "descriptor": {"id": problem.code},
            "level": problem.severity,
            "message": _message(problem.message),
            "locations": [_location(problem.path)],
        }
        for report in reports
        for problem in report.problems
    ]
    complete = all(report.complete for report in reports)
    found = (remark for report in reports for remark in remarks(report, signoff))
    run = {
        "tool": {"driver": {"name": "dac", "version": version("dac-factcheck"), "rules": rules}},
        "columnKind": "unicodeCodePoints",
        "invocations": [
            {"executionSuccessful": complete, "toolExecutionNotifications": notifications}
        ],
        # Not every viewer honours suppressions, so what is signed off is left out.
        "results": [_result(r) for r in found if r.rule in RULES and not r.item.signed_off],
    }
    return json.dumps({"version": "2.1.0", "runs": [run]}, indent=2) + "\n"


def _result(remark: Remark) -> dict[str, Any]:
    item = remark.item
    # Lines of the text that is extracted from a Word file would mean nothing to a viewer.
    lined = item.path.suffix.lower() != ".docx"
    result: dict[str, Any] = {
        "ruleId": remark.rule,
        "level": remark.level,
        "message": _message(*remark.lines(), *([] if lined else [f"In: {item.text}"])),
        "locations": [_location(item.path, _region(remark, item.span) if lined else None)],
        "relatedLocations": [_related(n, passage) for n, passage in enumerate(remark.passages)],
    }
    # GitHub reads only this one. A hash of the line would change with any sentence on it.
    mark = item.id if isinstance(item, Finding) else digest(item.text)[:10]
    result["partialFingerprints"] = {"primaryLocationLineHash": f"{mark}:1"}
    if isinstance(item, Finding):
        result["partialFingerprints"] |= {"sentence/v1": item.id}
    if remark.fixes and lined:
        replacements = [
            {"deletedRegion": _region(remark, fix.span), "insertedContent": {"text": fix.text}}
            for fix in remark.fixes
        ]
        change = {"artifactLocation": _artifact(item.path), "replacements": replacements}
        result["fixes"] = [{"artifactChanges": [change]}]
    return result


def _related(number: int, passage: Passage) -> dict[str, Any]:
    region = {"startLine": passage.place.line} if passage.place.line else None
    message = _message(f"{passage.place.locator}: {passage.quote}")
    return {"id": number, **_location(passage.path, region), "message": message}


def _region(remark: Remark, span: Span) -> dict[str, Any]:
    names = ("startLine", "startColumn", "endLine", "endColumn")
    return dict(zip(names, (*remark.position(span.start), *remark.position(span.end)), strict=True))


def _location(path: Path, region: dict[str, Any] | None = None) -> dict[str, Any]:
    place = {"artifactLocation": _artifact(path)} | ({"region": region} if region else {})
    return {"physicalLocation": place}


def _artifact(path: Path) -> dict[str, str]:
    return {"uri": quote(os.fsencode(shown(path)))}


def _message(*lines: str) -> dict[str, str]:
    """In a message, square brackets would make a link and braces a placeholder."""
    text = re.sub(r"[\\\[\]]", r"\\\g<0>", "\n".join(map(one_line, lines)))
    return {"text": text.replace("{", "{{").replace("}", "}}")}
