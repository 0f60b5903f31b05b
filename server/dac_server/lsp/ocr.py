"""What a client needs in order to add OCR to the Python environment that this server runs in."""

import re
import sys
from importlib.metadata import requires

from dac.errors import DacError
from dac_server.lsp.server import Server

NEEDS_OCR = "needs-ocr"


def register(server: Server) -> None:
    server.offer("dac.ocrPackages", _packages)


async def _packages(server: Server) -> dict[str, str | list[str]]:
    """The extra's own requirements: naming the extra might have an installer replace dac too."""
    if server.root:
        raise DacError("A browser editor cannot install anything.")
    pairs = (line.partition(";") for line in requires("dac-factcheck") or ())
    packages = [name.strip() for name, _, marker in pairs if re.search(r"== ['\"]ocr\b", marker)]
    return {"python": sys.executable, "packages": packages}
