"""The model's raw scores, from the cache or from the worker."""

from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from dac.cache import Cache, digest
from dac.errors import DacError, JudgeUnavailableError
from dac.findings import Stats
from dac.models.catalogue import Model, choose
from dac.models.install import install, load
from dac.settings import Settings
from dac.worker import Listener, Worker, WorkerError, announce

if TYPE_CHECKING:
    from dac.models.runtime import Nli

_SCORE_SECONDS = 300


class Scores(NamedTuple):
    entailed: float
    neutral: float
    contradicted: float


class Scorer:
    def __init__(self, settings: Settings, cache: Cache, stats: Stats, listener: Listener) -> None:
        self.model = choose(settings)
        self._threads = settings.threads
        self._cache = cache
        self._stats = stats
        self._worker = Worker(settings.idle_seconds, listener)
        self._loaded_in: int | None = None
        self._failure: DacError | None = None

    async def score(self, premise: str, claim: str) -> Scores | None:
        """None if the pair does not fit the model's window."""
        key = digest("nli", self.model.identity, premise, claim)
        answer = self._cache.get(key)
        if _valid(answer):
            self._stats.cache_hits += 1
        else:
            await self._start()
            self._stats.judge_calls += 1
            try:
                answer = await self._worker.call(
                    _score, self.model, self._threads, premise, claim,
                    timeout=_SCORE_SECONDS, keep=lambda scores: self._cache.set(key, scores),
                )  # fmt: skip
            except WorkerError as error:
                raise DacError(f"The judge failed on this sentence: {error}. Try again.") from error
        return Scores(*answer) if answer else None

    def retry(self) -> None:
        self._failure = None

    async def close(self) -> None:
        await self._worker.close()

    async def _start(self) -> None:
        if self._failure:
            raise self._failure.with_traceback(None)
        if self._loaded_in is None or self._loaded_in != self._worker.pid:
            try:
                if not self.model.ready:
                    await self._worker.call(install, self.model)
                    await self._worker.restart()  # Conversion leaves a large heap behind.
                await self._worker.call(_warm, self.model, self._threads)
            except WorkerError as error:
                message = f"The model could not be loaded: {error}. Run `dac doctor`."
                self._failure = JudgeUnavailableError(message)
                raise self._failure from error
            except DacError as error:
                self._failure = error
                raise
            if self._loaded_in != self._worker.pid:
                self._loaded_in = self._worker.pid
                self._stats.models_loaded += 1


def _valid(answer: object) -> bool:
    return (
        isinstance(answer, list)
        and len(answer) in (0, 3)
        and all(isinstance(score, float) and 0 <= score <= 1 for score in answer)
    )


@lru_cache(maxsize=1)
def _load(model: Model, threads: int) -> "Nli":
    announce("Loading the model")
    return load(model, threads)


def _warm(model: Model, threads: int) -> None:
    _load(model, threads)


def _score(model: Model, threads: int, premise: str, claim: str) -> list[float]:
    scores = _load(model, threads).score(premise, claim) or []
    if not _valid(scores):
        raise ValueError("the model gave no number")
    return scores
