"""A model's scores, from the cache or from the worker process that runs it."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Any, TypeVar

from pydantic import TypeAdapter, ValidationError

from dac.cache import Cache, digest
from dac.errors import DacError, JudgeUnavailableError
from dac.findings import Stats
from dac.models import manifest
from dac.models.catalogue import Model, choose
from dac.models.install import install, load
from dac.models.scorer import Scores
from dac.settings import Settings
from dac.worker import Listener, Worker, WorkerError, announce

if TYPE_CHECKING:
    from dac.models.runtime import Nli, Reranker

T = TypeVar("T")
_CALL_SECONDS = 300
_SCORES = TypeAdapter(list[Scores])  # One, or none if the pair is too long.
_RELEVANCE = TypeAdapter(list[float])


class WorkerScorer:
    def __init__(self, settings: Settings, cache: Cache, stats: Stats, listener: Listener) -> None:
        self.model = choose(settings)
        self.identity = digest(self.model.identity, manifest.identity(self.model.manifest))
        self._threads = settings.threads
        self._cache = cache
        self._stats = stats
        self._worker = Worker(settings.idle_seconds, listener)
        self._loaded_in: int | None = None
        self._failure: DacError | None = None

    async def score(self, premise: str, claim: str) -> Scores | None:
        key = digest("nli", self.identity, premise, claim)
        if (scores := self._kept(_SCORES, key)) is not None:
            self._stats.cache_hits += 1
        else:
            await self._start()
            self._stats.judge_calls += 1
            scores = await self._call(_SCORES, key, _score, premise, claim)
        return scores[0] if scores else None

    async def rank(self, claim: str, passages: Sequence[str]) -> list[float]:
        if not (self.model.reranker and passages):
            return [0.0] * len(passages)
        key = digest("relevance", self.model.reranker.identity, claim, passages)
        if (relevance := self._kept(_RELEVANCE, key)) and len(relevance) == len(passages):
            return relevance
        await self._start()
        return await self._call(_RELEVANCE, key, _rank, claim, passages)

    def retry(self) -> None:
        self._failure = None

    async def close(self) -> None:
        await self._worker.close()

    def _kept(self, form: TypeAdapter[T], key: str) -> T | None:
        try:
            return form.validate_python(self._cache.get(key))
        except ValidationError:
            return None

    async def _call(
        self, form: TypeAdapter[T], key: str, function: Callable[..., T], *texts: object
    ) -> T:
        try:
            return await self._worker.call(
                function, self.model, self._threads, *texts, timeout=_CALL_SECONDS,
                keep=lambda answer: self._cache.set(key, form.dump_python(answer, mode="json")),
            )  # fmt: skip
        except WorkerError as error:
            raise DacError(f"The judge failed on this sentence: {error}. Try again.") from error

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


@lru_cache(maxsize=1)
def _load(model: Model, threads: int) -> tuple["Nli", "Reranker"]:
    announce("Loading the model")
    loaded: tuple[Any, Any] = load(model, threads), model.reranker and load(model.reranker, threads)
    return loaded


def _warm(model: Model, threads: int) -> None:
    _load(model, threads)


def _score(model: Model, threads: int, premise: str, claim: str) -> list[Scores]:
    from dac.models import heads

    states = _load(model, threads)[0].read(premise, claim)
    return [heads.scores(states, heads.load(model.manifest))] if states else []


def _rank(model: Model, threads: int, claim: str, passages: Sequence[str]) -> list[float]:
    return [_load(model, threads)[1].relevance(claim, passage) for passage in passages]
