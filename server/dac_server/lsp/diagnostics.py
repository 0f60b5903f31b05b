"""A document's findings and problems as diagnostics."""

from collections.abc import Iterator

from lsprotocol.types import Diagnostic, DiagnosticRelatedInformation, DiagnosticSeverity, Location

from dac.findings import Finding, Span, Verdict
from dac_server.lsp.document import Document, Placed
from dac_server.lsp.wording import describe, excerpt

_MOST_RELATED = 10


def of_document(document: Document) -> list[Diagnostic]:
    found = []
    for problem, link in document.problems.items():
        code = Verdict.UNCHECKED.value if problem.severity == "error" else problem.code
        found.append(_warning(document, link or document.text.lines.span(0), code, problem.message))
    told = {problem.message for problem in document.problems}
    for placed in document.in_order():
        finding = placed.finding
        if finding.verdict is Verdict.UNCHECKED and finding.message not in told:
            told.add(finding.message)
            found.append(_warning(document, placed.span, finding.verdict.value, finding.message))
        found += of_finding(document, placed)
    for span, item in document.unjudged.items():
        if item.decision and item.confirmed:
            range, severity = document.text.range(span), DiagnosticSeverity.Error
            message = describe(item.decision)
            found.append(Diagnostic(range, message, severity, "confirmed", source="dac"))
    return found


def of_part(main: Document, part: Document, theirs: list[Diagnostic]) -> Iterator[Diagnostic]:
    """A mark where the main file takes in a part that has errors or warnings."""
    serious = [d for d in theirs if d.severity and d.severity <= DiagnosticSeverity.Warning]
    if not serious or not part.entry:
        return
    errors = sum(d.severity == DiagnosticSeverity.Error for d in serious)
    counts = {"error": errors, "warning": len(serious) - errors}
    told = " and ".join(f"{n} {kind}{'s' * (n > 1)}" for kind, n in counts.items() if n)
    mark = _warning(main, part.entry, "in-part", f"{part.path.name} has {told}.")
    mark.related_information = [
        DiagnosticRelatedInformation(Location(part.uri, d.range), d.message)
        for d in serious[:_MOST_RELATED]
    ]
    yield mark


def of_finding(document: Document, placed: Placed) -> Iterator[Diagnostic]:
    finding = placed.finding
    if not (severity := _severity(document, finding)):
        return
    for fault in finding.faults:
        yield Diagnostic(
            range=document.text.range(placed.underline(fault)),
            severity=severity,
            source="dac",
            code=_code(finding),
            message=_message(finding, fault),
            related_information=[
                DiagnosticRelatedInformation(placed.locations[p], f"“{excerpt(p.quote, 200)}”")
                for p in fault.passages
            ]
            or None,
        )


def _code(finding: Finding) -> str:
    if finding.confirmed and finding.verdict is Verdict.SUPPORTED:
        return "confirmed"
    return "arithmetic" if finding.kind == "arithmetic" else finding.verdict.value


def _severity(document: Document, finding: Finding) -> DiagnosticSeverity | None:
    if finding.confirmed:
        return DiagnosticSeverity.Error
    if finding.signed_off or finding.verdict is Verdict.SUPPORTED:
        return None
    if finding.verdict is Verdict.UNCHECKED or not document.settings:
        return DiagnosticSeverity.Hint
    name = getattr(document.settings.severity, finding.verdict.value)
    if finding.verdict is Verdict.UNSUPPORTED and finding.cites and name in ("information", "hint"):
        return DiagnosticSeverity.Warning
    return None if name == "off" else DiagnosticSeverity[name.capitalize()]


def _message(finding: Finding, fault: Finding) -> str:
    lead = "Not checked: " if finding.verdict is Verdict.UNCHECKED else ""
    lapsed = [d for d in finding.history if d.lapsed and d.action != "note" and not d.withdrawn]
    decisions = [finding.decision] if finding.decision else lapsed[-1:]
    if finding.decision and finding.confirmed and finding.verdict is Verdict.SUPPORTED:
        return describe(finding.decision)  # "The source backs this" would read as a pass.
    return " ".join([lead + fault.message, *map(describe, decisions)])


def _warning(document: Document, span: Span, code: str, message: str) -> Diagnostic:
    severity = DiagnosticSeverity.Warning
    return Diagnostic(document.text.range(span), message, severity, code, source="dac")
