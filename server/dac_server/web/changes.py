"""What a page may ask to have changed. A field that came later has a default."""

from pydantic import BaseModel, Field

from dac.findings import Action

MOST_PICKS = 20


class Picks(BaseModel):
    source: str
    sha256: str
    units: list[int] = Field(min_length=1, max_length=MOST_PICKS)


class OnScreen(BaseModel):
    decisions: list[str]
    verdict: str


class Decide(BaseModel):
    revision: int
    sentences: list[str]
    action: Action
    reviewer: str
    reason: str = ""
    attach: Picks | list[Picks] | None = None
    shown: dict[str, OnScreen] = {}  # By the sentence's key.


class Undo(BaseModel):
    ids: list[str]
    reviewer: str


class Spot(BaseModel):
    """Whole sentences around an edit, by which it is found again after the file has changed."""

    text: str
    start: int
    before: str = ""
    after: str = ""
    unique: bool = False  # Whether the text occurred once, so that it needs no neighbours.


class Edit(BaseModel):
    file: str
    digest: str
    start: int
    end: int
    text: str
    spot: Spot | None = None


class Remove(BaseModel):
    source: str
