"""Word documents as they read with every tracked change accepted."""

from docx.oxml.ns import qn

from dac.errors import DacError, cause
from dac.text.files import SOURCE_LIMIT, refuse_past
from dac.text.word.body import AUTHOR, WordFile, read
from dac.text.word.package import open_document
from dac.text.word.runs import piece

__all__ = ["AUTHOR", "WordFile", "parse", "piece"]


def parse(data: bytes, name: str, limit: int = SOURCE_LIMIT) -> WordFile:
    """`limit` is on the length of the text."""
    try:
        document, strict = open_document(data, name)
        size = sum(len(part.text or "") for part in document.element.iter(qn("w:t")))
        refuse_past(limit, size, f"The text of {name}")
        return read(WordFile(document, strict))
    except DacError:
        raise
    except Exception as error:  # A damaged package can raise nearly anything.
        message = f"{name} cannot be read as a Word file ({cause(error)}). Save a new copy."
        raise DacError(message, "corrupt") from error
