"""A scorer that keeps the model's states on disk, so that heads can be tried without new calls."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import diskcache
import numpy as np

from dac.cache import digest
from dac.models.catalogue import choose
from dac.models.install import load
from dac.models.runtime import States
from dac.settings import load_settings

LAYERS = [18, 20, 22, 23]


class KeptStates:
    def __init__(self, work: Path) -> None:
        self._settings = load_settings()
        self._model = choose(self._settings, "large")
        self._kept = diskcache.Cache(work / "states", size_limit=2**40)
        self.heads = None

    @cached_property
    def _nli(self):
        return load(self._model, self._settings.threads)

    @cached_property
    def _reranker(self):
        return load(self._model.reranker, self._settings.threads)

    def has(self, premise: str, claim: str) -> bool:
        return digest(premise, claim) in self._kept

    def states(self, premise: str, claim: str) -> States | None:
        """With `tokens` by the number of the layer."""
        if not self.has(premise, claim):
            if states := self._nli.read(premise, claim):
                tokens = {n: states.tokens[n].astype(np.float16) for n in LAYERS}
                states = states._replace(tokens=tokens)
            self._kept[digest(premise, claim)] = states
        return self._kept[digest(premise, claim)]

    async def score(self, premise: str, claim: str):
        from dac.models import heads

        states = self.states(premise, claim)
        return states and heads.scores(states, self.heads)

    async def rank(self, claim: str, passages: Sequence[str]) -> list[float]:
        keys = [digest("relevance", claim, passage) for passage in passages]
        for key, passage in zip(keys, passages, strict=True):
            if key not in self._kept:
                self._kept[key] = self._reranker.relevance(claim, passage)
        return [self._kept[key] for key in keys]

    def retry(self) -> None:
        pass

    async def close(self) -> None:
        pass
