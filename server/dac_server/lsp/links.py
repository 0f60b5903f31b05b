"""Links to sources, made clickable."""

import asyncio

from lsprotocol import types

from dac_server.lsp.server import Server


def register(server: Server) -> None:
    server.feature(types.TEXT_DOCUMENT_DOCUMENT_LINK)(_links)


async def _links(ls: Server, params: types.DocumentLinkParams) -> list[types.DocumentLink]:
    if not (document := ls.documents.get(params.text_document.uri)):
        return []
    await ls.engine.load()
    from dac_server.snapshot import take

    text, snapshot = document.text, document.snapshot
    if not snapshot or snapshot.request.text != text.string:
        snapshot = await asyncio.to_thread(take, ls.request(document))
    if not snapshot.plan or not snapshot.plan.opted_in:
        return []
    return [
        types.DocumentLink(text.range(span), path.as_uri())
        for span, path in sorted(snapshot.links.items())
    ]
