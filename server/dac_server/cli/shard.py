"""`dac check --shard`: which drafts fall to this job."""

import os
import re
from pathlib import Path
from typing import NamedTuple

from dac.cache import digest
from dac.errors import DacError
from dac.paths import composed, real
from dac.project import shown


class Shard(NamedTuple):
    number: int
    of: int

    @classmethod
    def parse(cls, text: str) -> "Shard":
        match = re.fullmatch(r"\s*([0-9]{1,6})\s*/\s*([0-9]{1,6})\s*", text)
        if not match or not 1 <= int(match[1]) <= int(match[2]):
            raise DacError(
                f"--shard takes a job's number, from 1, and their count: 2/8, not {text}."
            )
        return cls(int(match[1]), int(match[2]))

    def has(self, path: Path) -> bool:
        """By its name alone, so a draft stays with one job's cache as others come and go.

        A mistyped name falls to every job, so that none of them passes.
        """
        share = int(digest(composed(shown(real(path)))), 16) % self.of
        return share == self.number - 1 or not os.path.lexists(path)


ALL = Shard(1, 1)
