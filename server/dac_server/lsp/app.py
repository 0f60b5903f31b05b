"""A server with every feature."""

from pathlib import Path

from lsprotocol import types

from dac_server.lsp import (
    actions,
    arithmetic,
    completion,
    configuration,
    decisions,
    definition,
    fetching,
    hover,
    linking,
    links,
    ocr,
    outside,
    progress,
    remedies,
    renaming,
    status,
    sync,
)
from dac_server.lsp.checks import check_now
from dac_server.lsp.engine import Engine
from dac_server.lsp.server import Server
from dac_server.session import watch

_FEATURES = [
    sync,
    hover,
    definition,
    links,
    completion,
    actions,
    arithmetic,
    decisions,
    linking,
    outside,
    remedies,
    renaming,
    ocr,
    fetching,
    status,
]


def create(engine: Engine, root: Path | None = None) -> Server:
    server = Server(engine, root)
    server.feature(types.INITIALIZE)(_initialize)
    server.offer("dac.check", check_now)
    for feature in _FEATURES:
        feature.register(server)
    return server


def _initialize(ls: Server, params: types.InitializeParams) -> None:
    configuration.remember(ls, params.initialization_options)
    ls.spawn(watch(lambda: filter(None, (document.session for document in ls.documents.values()))))
    ls.spawn(progress.report(ls))
