"""Bytes from disk, within limits, and bytes as text."""

import io
import stat
import zipfile
from contextlib import suppress
from pathlib import Path

from dac.errors import DacError, cause

MB = 1_000_000
DRAFT_LIMIT = 5 * MB
SOURCE_LIMIT = 200 * MB


def read_bytes(path: Path, limit: int) -> bytes:
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):  # Reading a pipe or a device might never end.
            raise DacError(f"{path.name} is not an ordinary file. Name a file.", "unreadable")
        refuse_past(limit, status.st_size, path.name)
        return path.read_bytes()
    except FileNotFoundError as error:
        raise DacError(f"{path.name} does not exist. Correct the path.", "missing") from error
    except OSError as error:
        message = f"{path.name} cannot be read: {cause(error)}. Check the file and its permissions."
        raise DacError(message, "unreadable") from error


def refuse_past(limit: int, size: int, name: str) -> None:
    if size > limit:
        message = f"{name} is larger than the limit of {limit // MB} MB. Split it into parts."
        raise DacError(message, "too-large")


def decode(data: bytes, name: str) -> str:
    with suppress(UnicodeDecodeError):
        if b"\0" not in data:  # Valid UTF-8, but only ever met in UTF-16 and in binary files.
            return data.decode("utf-8-sig")
    raise not_text(name)


def decode_source(data: bytes, name: str) -> str:
    """A source is only read, so it may be in the other encodings that Excel and Notepad save."""
    from charset_normalizer import from_bytes  # Imported here to keep the start quick.

    matches = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"])
    # Text that is valid UTF-8 is that, even where its letters look likelier as Windows-1252.
    match = min(matches, key=lambda match: match.encoding != "utf_8", default=None)
    if match is None or "\0" in str(match):
        raise not_text(name)
    return str(match)


def not_text(name: str) -> DacError:
    return DacError(
        f"{name} is not UTF-8 text. Save it again with the encoding UTF-8.", "not-utf-8"
    )


def read_text(path: Path, limit: int) -> str:
    return decode(read_bytes(path, limit), path.name)


def office_file(data: bytes, name: str) -> io.BytesIO:
    """A Word or Excel file, once it is known to unpack within the limit."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            size = sum(member.file_size for member in archive.infolist())
    except (zipfile.BadZipFile, NotImplementedError, ValueError) as error:
        raise DacError(
            f"{name} is damaged or locked with a password. Save a new copy without one.", "corrupt"
        ) from error
    refuse_past(SOURCE_LIMIT, size, f"{name}, unpacked,")
    return io.BytesIO(data)
