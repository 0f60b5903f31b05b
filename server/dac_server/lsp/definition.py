"""Go to definition: from a sentence to its passages."""

from lsprotocol import types

from dac.findings import Span
from dac_server.lsp.server import Server


def register(server: Server) -> None:
    server.feature(types.TEXT_DOCUMENT_DEFINITION)(_definition)


def _definition(ls: Server, params: types.DefinitionParams) -> list[types.Location] | None:
    if not (document := ls.documents.get(params.text_document.uri)):
        return None
    at = document.text.offset(params.position)
    for placed in document.touching(Span(at, at)):
        faults = placed.finding.faults
        under = [f for f in faults if f.span.shifted(placed.shift).contains(Span(at, at))]
        if passages := dict.fromkeys(p for fault in under or faults for p in fault.passages):
            return [placed.locations[passage] for passage in passages]
    return None
