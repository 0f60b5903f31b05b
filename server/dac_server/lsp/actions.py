"""Code actions. They are made from the present text, never from the diagnostics a client sends."""

from collections.abc import Iterator

from lsprotocol import types
from lsprotocol.types import CodeAction, CodeActionKind

from dac.findings import Fix, Span, Verdict
from dac_server.lsp import arithmetic, decisions, diagnostics, fetching, remedies
from dac_server.lsp.document import Document, Placed
from dac_server.lsp.edits import by_command, workspace_edit
from dac_server.lsp.server import Server
from dac_server.lsp.wording import excerpt

_KINDS = [CodeActionKind.QuickFix, CodeActionKind.RefactorRewrite, CodeActionKind.Source]


def register(server: Server) -> None:
    server.feature(types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions(_KINDS))(_actions)


async def _actions(ls: Server, params: types.CodeActionParams) -> list[CodeAction]:
    if not (document := ls.documents.get(params.text_document.uri)):
        return []
    span = document.text.span(params.range)
    here = list(document.touching(span))
    found = [
        *(action for placed in here for action in _fixes(ls, document, placed, span)),
        *remedies.actions(ls, document, span),
        *decisions.actions(document, span),
        *fetching.actions(ls, document, span),
        *_for_the_draft(document, here),
    ]
    version = document.version
    products = await arithmetic.actions(ls, document, span.start)
    if document.version != version:
        return []
    only = params.context.only
    return [
        action
        for action in sorted([*products, *found], key=lambda action: not action.is_preferred)
        if not only or any(_is_a(action.kind or "", kind) for kind in only)
    ]


def _is_a(kind: str, wanted: str) -> bool:
    return wanted in ("", kind) or kind.startswith(wanted + ".")


def _fixes(server: Server, document: Document, placed: Placed, at: Span) -> Iterator[CodeAction]:
    finding = placed.finding
    if finding.signed_off:
        return
    shown = list(diagnostics.of_finding(document, placed))
    faults = sorted(finding.faults, key=lambda f: abs(placed.underline(f).start - at.start))
    for n, fault in enumerate(fault for fault in faults if fault.fix):
        assert fault.fix
        fix = Fix(fault.fix.span.shifted(placed.shift), fault.fix.text)
        underline = document.text.range(placed.underline(fault))
        old = fix.span.of(document.text.string)
        yield CodeAction(
            f"Change “{excerpt(old, 40)}” to “{excerpt(fix.text, 40)}”",
            CodeActionKind.QuickFix,
            diagnostics=[diagnostic for diagnostic in shown if diagnostic.range == underline],
            is_preferred=n == 0,
            edit=workspace_edit(server, document, fix),
        )


def _for_the_draft(document: Document, here: list[Placed]) -> Iterator[CodeAction]:
    """Each is a quick fix where it may help with this sentence, and otherwise kept out of sight."""
    verdicts = {placed.finding.verdict for placed in here}
    unasked = document.plan and document.plan.evidence.sources and not document.plan.opted_in
    check = (
        "Check this draft against the pages that it links" if unasked else "Check this draft again"
    )
    for title, command, helps in (
        ("Link evidence to this draft…", "dac.linkEvidence", Verdict.UNSUPPORTED),
        (check, "dac.check", Verdict.UNCHECKED),
    ):
        kind = CodeActionKind.QuickFix if helps in verdicts else CodeActionKind.Source
        yield by_command(title, kind, command, document.uri)
