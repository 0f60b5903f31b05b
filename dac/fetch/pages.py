"""Whether what arrived is the cited document, or something that stands in its way.

`examine` runs in the readers' process, where a crash on a bad file does no harm.
"""

import re
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urljoin, urlsplit

from selectolax.lexbor import LexborHTMLParser

from dac.errors import DacError
from dac.evidence import readers
from dac.fetch.client import Download

_OFFICE = "application/vnd.openxmlformats-officedocument."
_SUFFIXES = {
    "text/html": ".html",
    "application/xhtml+xml": ".html",
    "text/plain": ".txt",
    "text/markdown": ".md",
    "text/csv": ".csv",
    "application/json": ".json",
    f"{_OFFICE}wordprocessingml.document": ".docx",
    f"{_OFFICE}spreadsheetml.sheet": ".xlsx",
}
_LOCKED = re.compile(r"isAccessibleForFree\W{1,9}false|content_tier\W+content\W+locked", re.I)
_PAY = re.compile(
    r"\b(?:subscribe|(?:sign|log) ?in|register)\b.{0,50}"
    r"\bto (?:continue|keep|read|unlock|view|access)"
    r"|\b(?:for|to) (?:paid |paying )?subscribers only|\bpreview of subscription content"
    r"|\b(?:buy|purchase|rent) (?:this |the )?(?:article|pdf)|\breached your .{0,20}limit",
    re.I,
)
_ERROR = re.compile(
    r"\W*(?:(?:error|http) ?)?(?:40[034]|50[023])\W*(?:$|error|not found|forbidden|page)"
    r"|.*\b(?:page (?:was )?not found|page (?:cannot|can.t|could not) be found|access denied)"
    r"|(?:not found|error|service unavailable)\W*(?:$|[|–-])",
    re.I,
)
_ROBOTS = re.compile(
    r"\b(?:are you a|not a) robot|\bverify(?:ing)? (?:that )?you are (?:a )?human"
    r"|^just a moment\W*$|\bchecking your browser",
    re.I,
)
_SCRIPTS = re.compile(
    r"\b(?:enable|turn on|requires?) javascript|javascript is (?:required|disabled)", re.I
)
_BY_HAND = "Save it from your browser into the evidence folder."


@dataclass(frozen=True)
class Document:
    address: str
    data: bytes
    suffix: str
    sentences: list[str]


def examine(download: Download, cited: str) -> Document:
    """Raises, with the cause, unless it is fit to be evidence."""
    suffix = _suffix(download)
    data = _as_utf8(download, suffix)
    try:
        found = sentences(data, f"the download{suffix}")
    except DacError as error:
        if suffix != ".html" or error.code != "empty-source":
            raise DacError(f"It is of no use as evidence: {error}", error.code) from error
        found = []
    if suffix == ".html":
        _refuse_obstacle(LexborHTMLParser(data), found)
    if urlsplit(cited).path.strip("/") and not any(
        part.strip("/") for part in urlsplit(download.address)[2:4]
    ):
        raise DacError("It redirects to the site's front page, so the page is gone.", "error-page")
    return Document(download.address, data, suffix, found)


def sentences(data: bytes, name: str) -> list[str]:
    return [unit.reading for unit in readers.read(data, Path(name)).units]


def full_text(download: Download) -> str | None:
    """The address of the PDF that a publisher's page about a paper names."""
    if _suffix(download) != ".html":
        return None
    meta = LexborHTMLParser(download.data).css_first('meta[name="citation_pdf_url"]')
    address = meta.attributes.get("content") if meta else None
    try:
        return urljoin(download.address, address) if address else None
    except ValueError:
        return None


def _suffix(download: Download) -> str:
    if download.data.lstrip()[:5] == b"%PDF-":
        return ".pdf"
    named = Path(urlsplit(download.address).path).suffix.lower()
    vague = download.media_type in ("", "text/plain", "application/octet-stream")
    if vague and named in _SUFFIXES.values():
        return named
    if download.media_type == "application/pdf":
        raise DacError(f"It is sent as a PDF, but is none. {_BY_HAND}", "error-page")
    if download.media_type not in _SUFFIXES:
        kind = download.media_type[:80] or "not stated"
        raise DacError(f"Its kind ({kind}) is not one that dac reads.", "unknown-kind")
    return _SUFFIXES[download.media_type]


def _as_utf8(download: Download, suffix: str) -> bytes:
    """A file has no header to state its encoding. The mark overrides the page's own statement."""
    data = download.data
    if suffix in (".pdf", ".docx", ".xlsx") or not (download.charset or suffix == ".html"):
        return data
    try:
        if download.charset:
            recoded = data.decode(download.charset).encode()
        else:
            recoded = LexborHTMLParser(data, encoding=True).raw_html
    except (LookupError, ValueError) as error:
        message = f"It is not in the encoding that the server states. {_BY_HAND}"
        raise DacError(message, "not-utf-8") from error
    return data if recoded == data else b"\xef\xbb\xbf" + recoded.removeprefix(b"\xef\xbb\xbf")


def _refuse_obstacle(page: LexborHTMLParser, found: list[str]) -> None:
    """An article may well mention a paywall or an error, so signs count only in a short page."""
    length = sum(len(sentence.split()) for sentence in found)
    notices = [sentence for sentence in found if len(sentence) < 160]
    titles = [node.text(strip=True)[:200] for node in page.css("title, h1")]
    if length < 300 and any(map(_ROBOTS.search, titles + notices)):
        raise DacError(f"A check for robots stands in its way. {_BY_HAND}", "paywall")
    if length < 300 and any(map(_ERROR.match, titles)):
        raise DacError(
            "The server sent an error page in its place. Check the address.", "error-page"
        )
    locked = _LOCKED.search(page.html or "") or any(map(_PAY.search, notices))
    if (locked and length < 500) or (length < 100 and page.css_first("input[type=password]")):
        raise DacError(f"It is behind a paywall or a sign-in. {_BY_HAND}", "paywall")
    scripted = page.css_first("script, meta[http-equiv=refresh i]")
    if (scripted and length < 25) or (length < 100 and any(map(_SCRIPTS.search, notices))):
        raise DacError(f"It is an empty shell that scripts fill in. {_BY_HAND}", "script-shell")
    if not found:
        raise DacError("The page holds no text. Check the address.", "empty-source")
