"""Choosing cases by hash, so that the choice depends on neither the file's order nor Python."""

from collections.abc import Sequence
from hashlib import sha256
from typing import Literal, TypeVar

from dac.experiments.cases import Item

Half = Literal["dev", "test"]
T = TypeVar("T", bound=Item)


def half_of(group: str) -> Half:
    return "test" if int(_hash(group), 16) % 2 else "dev"


def choose(
    items: Sequence[T], half: Half | None = None, sample: int | None = None, seed: int = 0
) -> list[T]:
    """A smaller sample is the start of every larger one with the same seed."""
    chosen = [item for item in items if half in (None, half_of(item.group))]
    return sorted(chosen, key=lambda item: _hash(f"{seed}:{item.id}"))[:sample]


def _hash(text: str) -> str:
    return sha256(text.encode()).hexdigest()
