"""E-mail, located by paragraph."""

import email
import email.policy
import re
from codecs import BOM_UTF8
from email.message import MIMEPart
from email.utils import parseaddr
from itertools import groupby
from pathlib import Path
from typing import Any

from dac.errors import DacError
from dac.evidence.readers.units import Writer
from dac.evidence.readers.web_page import write_page
from dac.evidence.source import Content
from dac.findings import Place
from dac.text import plain

SUFFIXES = ".eml"
PROSE = False

_HEADER = 3000
# Where an earlier message, by somebody else, is appended without quotation marks.
_EARLIER = re.compile(r"-{2,20} ?(?:Original|Forwarded) message|Begin forwarded|From: ", re.I)


def _header(name: str, value: str) -> Any:
    # The parser's time grows with the square of the length.
    shortened = value if len(value) <= _HEADER else f"{value[:_HEADER]} …"
    return email.policy.default.header_factory(name, shortened)


def read(data: bytes, path: Path) -> Content:
    policy = email.policy.default.clone(header_factory=_header)
    message = email.message_from_bytes(data.removeprefix(BOM_UTF8).lstrip(), policy=policy)
    if not (message["from"] or message["subject"]):
        raise DacError(f"{path.name} is not an e-mail. Save the message again as .eml.", "corrupt")
    writer = Writer()
    for name in ("From", "To", "Cc", "Date", "Subject"):
        if message[name]:
            writer.paragraph(f"{name}: {message[name]}", Place(locator=f"{name} line"))
    if body := message.get_body(("plain", "html")):
        text = _text(body, path)
        if body.get_content_subtype() == "html":
            write_page(writer, text, path.name)
        else:
            _write_plain(writer, text, parseaddr(str(message["from"]))[0])
    if attached := [
        part.get_filename() or "a message"
        for part in message.iter_attachments()
        if part.get_content_maintype() != "image"
    ]:
        writer.content.warnings.append(
            f"What is attached to {path.name} was not read: {', '.join(attached)}. "
            "Save it beside the message to use it."
        )
    writer.content.title = str(message["subject"] or "")
    writer.content.authors = parseaddr(str(message["from"] or ""))[0]
    return writer.finish()


def _text(body: MIMEPart, path: Path) -> str:
    charset = body.get_content_charset("utf-8")
    try:
        return str(body.get_payload(decode=True), charset)  # type: ignore[arg-type]
    except (UnicodeDecodeError, LookupError) as error:
        message = f"The text of {path.name} is not {charset}. Save the message again."
        raise DacError(message, "not-utf-8") from error


def _write_plain(writer: Writer, text: str, sender: str) -> None:
    number = 0
    for quoted, lines in groupby(text.splitlines(), lambda line: line.startswith(">")):
        stretch = "\n".join(line.lstrip("> ") for line in lines)
        for block in plain.parse(stretch).blocks:
            number += 1
            sender = "" if _EARLIER.match(block.prose.text) else sender
            place = Place(locator=f"paragraph {number}", paragraph=number)
            writer.paragraph(block.prose.text, place, "" if quoted else sender)
