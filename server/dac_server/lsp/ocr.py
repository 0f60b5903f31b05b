"""What a client needs in order to add OCR to the Python environment that this server runs in."""

import sys

from dac.errors import DacError
from dac.evidence import ocr
from dac_server.lsp.server import Server


def register(server: Server) -> None:
    server.offer("dac.ocrPackages", _packages)


async def _packages(server: Server) -> dict[str, str | list[str]]:
    if server.root:
        raise DacError("A browser editor cannot install anything.")
    return {"python": sys.executable, "packages": ocr.packages()}
