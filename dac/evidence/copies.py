"""The copies that `dac fetch` saved, and its record of where and when it got each."""

import os
from pathlib import Path

from pydantic import AwareDatetime, BaseModel, ConfigDict, Field, ValidationError

from dac.drafts import addresses
from dac.errors import DacError
from dac.evidence import folders
from dac.text.files import SOURCE_LIMIT, read_text

RECORD = "fetched.jsonl"
EARLIER = "earlier"  # The folder for copies that a newer one has replaced.


class Copy(BaseModel):
    model_config = ConfigDict(frozen=True, extra="ignore")

    address: str  # As the draft cites it.
    final_address: str  # After redirects.
    time: AwareDatetime
    sha256: str
    file: str = Field(pattern=r"^\w[\w.-]*$")
    replaced: str = ""  # Where the copy before it went.


def folder(draft: Path) -> Path:
    return folders.evidence_folder(draft) / "fetched"


def read(home: Path) -> dict[str, Copy]:
    """The newest record for each address, by its key."""
    if not os.path.lexists(home / RECORD):
        return {}
    found = {}
    for n, line in enumerate(read_text(home / RECORD, SOURCE_LIMIT).split("\n"), 1):
        try:
            if line.strip():
                copy = Copy.model_validate_json(line)
                found[addresses.key(copy.address)] = copy
        except ValidationError as error:
            message = f"Line {n} of {RECORD} is damaged. Remove it, and fetch again."
            raise DacError(message, "bad-record") from error
    return found


def is_record(path: Path) -> bool:
    """The record and the earlier copies are no evidence: an old page would back old figures."""
    earlier = path.parent.name == EARLIER and path.parent.parent.name == "fetched"
    return earlier or (path.name == RECORD and path.parent.name == "fetched")
