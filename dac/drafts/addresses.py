"""The ways to say where a work is on the web: a URL, a DOI or an arXiv id."""

import re
from urllib.parse import quote, unquote

from dac.text.links import trimmed

ADDRESS = re.compile(
    r"(?P<url>\b(?:https?://|www\.)[^\s<>\"“”{}]{1,2000})"
    r"|(?:\bdoi: ?)?\b(?P<doi>10\.\d{4,9}/[^\s\"“”{}]{1,300})"
    r"|\barXiv(?: preprint)?(?: arXiv)?:? ?"
    r"(?P<arxiv>(?:\d{4}\.\d{4,5}|[a-z.-]{2,20}/\d{7})(?:v\d+)?)",
    re.I,
)


def find(text: str) -> list[str]:
    """Each as a URL."""
    found = []
    for match in ADDRESS.finditer(text):
        if match["arxiv"]:
            found.append(f"https://arxiv.org/abs/{match['arxiv']}")
        elif match["doi"]:
            found.append(f"https://doi.org/{quote(trimmed(match['doi']), safe='/():;')}")
        else:
            found.append(url(trimmed(match["url"])))
    return list(dict.fromkeys(found))


def url(address: str) -> str:
    """With a scheme, and without the part that names a place in the page."""
    address = address.partition("#")[0]
    return address if re.match(r"https?:", address, re.I) else f"https://{address.lstrip('/')}"


def key(address: str) -> str:
    """The same for each spelling of one address."""
    bare = re.sub(r"^https?://(?:www\.)?", "", url(address), flags=re.I)
    host, _, path = unquote(bare).partition("/")
    host, path = host.lower(), path.rstrip("/")
    if host in ("doi.org", "dx.doi.org"):
        return f"doi:{path.lower()}"
    if host == "arxiv.org" and (paper := re.fullmatch(r"(?:abs|pdf)/(.+?)(?:\.pdf)?", path)):
        return f"arxiv:{paper[1]}"
    return f"{host}/{path}"
