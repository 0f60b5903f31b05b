"""The lines of a decision log. docs/decisions.md promises this format to every later release."""

import hashlib
import json
import secrets
from datetime import UTC, datetime
from typing import Annotated, Literal, Self

from pydantic import AwareDatetime, BaseModel, ConfigDict, Field, TypeAdapter

from dac.findings import Action, Verdict

FORMAT = 1
READING = 2


class _Frozen(BaseModel):
    # A later release may add fields, which this one passes over.
    model_config = ConfigDict(frozen=True, extra="ignore")


class Quotation(_Frozen):
    source: str  # From the draft's folder, with forward slashes.
    quote: str
    locator: str = ""
    reading: str = ""  # For an attached row of a table: its cells, each with its header.


class Twins(_Frozen):
    """Which of several identical sentences is meant."""

    count: int = Field(ge=2)
    index: int = Field(ge=0)
    apart: tuple[Literal["before", "after", "heading"], ...] = ()


class Anchor(_Frozen):
    """A sentence as a reader sees it. Its surroundings are kept as `mark`s."""

    sentence: str
    printed: str = ""  # For people, where `sentence` has stand-ins such as "The authors".
    cites: tuple[str, ...] = ()
    leans_on: tuple[str, ...] = ()  # The sentences just before it that "it" or "she" points to.
    heading: str = ""
    before: str = ""
    after: str = ""
    similar: tuple[str, ...] = ()
    twins: Twins | None = None
    reading: int = 1  # Which way of reading drafts gave these texts and marks.


class _Record(_Frozen):
    format: Literal[1] = 1
    id: str = Field(min_length=1)


class Decided(_Record):
    action: Action
    reviewer: str
    time: AwareDatetime
    reason: str = ""
    anchor: Anchor
    verdict: Verdict | None = None
    seen: tuple[Quotation, ...] = ()
    attached: tuple[Quotation, ...] = ()
    evidence: str = ""  # The id of a `Snapshot`.
    replaces: tuple[str, ...] = ()


class Undone(_Record):
    action: Literal["undo"]
    reviewer: str
    time: AwareDatetime
    undoes: tuple[str, ...]


class Snapshot(_Record):
    """The SHA-256 of each source. Many decisions share one, so it is a line of its own."""

    action: Literal["snapshot"]
    sources: dict[str, str]

    @classmethod
    def of(cls, sources: dict[str, str]) -> Self:
        name = mark(json.dumps(sources, sort_keys=True), 16)
        return cls(id=name, action="snapshot", sources=sources)


Record = Decided | Undone | Snapshot
RECORD: TypeAdapter[Record] = TypeAdapter(Annotated[Record, Field(discriminator="action")])


def mark(text: str, length: int = 10) -> str:
    """A short stand-in for a text."""
    return hashlib.sha256(storable(text).encode()).hexdigest()[:length] if text else ""


def storable(text: str) -> str:
    """An editor's buffer or a file's name can hold half a surrogate pair, and UTF-8 cannot."""
    return text.encode(errors="replace").decode()


def new_id() -> str:
    return secrets.token_hex(8)


def now() -> datetime:
    """With its fraction, which keeps two notes of one second in their order."""
    return datetime.now(UTC)


def line(record: Record) -> bytes:
    fields = {"format": FORMAT} | record.model_dump(mode="json", exclude_defaults=True)
    return json.dumps(fields, ensure_ascii=False).encode() + b"\n"
