"""What the files of Word, Excel and PowerPoint have in common."""

import io
import zipfile
from xml.etree import ElementTree

_CORE = "docProps/core.xml"


def title_and_authors(data: bytes) -> tuple[str, str]:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if _CORE not in archive.namelist():
            return "", ""
        core = ElementTree.fromstring(archive.read(_CORE))
    return core.findtext("{*}title", "").strip(), core.findtext("{*}creator", "").strip()
