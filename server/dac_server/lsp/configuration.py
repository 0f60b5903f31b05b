"""The editor's settings: the section `dac`, asked for or sent."""

import asyncio
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from dac_server.lsp.server import Server, log

_PATIENCE = 10


def remember(server: Server, settings: object) -> None:
    """Keep what came with `initialize` or `didChangeConfiguration`."""
    if isinstance(settings, dict) and isinstance(section := settings.get("dac"), dict):
        server.pushed = section


async def fetch(server: Server, uri: str) -> dict[str, Any]:
    """As they apply to one document. They are validated along with every other layer."""
    if not server.can("workspace.configuration"):
        return server.pushed
    params = types.ConfigurationParams([types.ConfigurationItem(scope_uri=uri, section="dac")])
    try:
        answers = await asyncio.wait_for(server.workspace_configuration_async(params), _PATIENCE)
    except (TimeoutError, JsonRpcException):
        log.warning("The editor did not give its settings.")
        return server.pushed
    return server.pushed | (answers[0] if answers and isinstance(answers[0], dict) else {})
