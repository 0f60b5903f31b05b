"""An evaluation from start to end: choose the cases, run each strategy on them, and score it."""

import json
from collections import Counter
from collections.abc import Awaitable, Callable, Collection, Sequence
from contextlib import aclosing, closing
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from dac.cache import Cache
from dac.errors import DacError, cause
from dac.experiments import metrics
from dac.experiments.cases import Case, Pair, load_cases, pairs
from dac.experiments.metrics import Estimate, Positive
from dac.experiments.pipeline import product
from dac.experiments.runner import Outcome, Progress, Run, Runner
from dac.experiments.sampling import Half, T, choose
from dac.experiments.strategies import MULTIPLICATION, VERIFICATION
from dac.experiments.verification import require_draft, write_article
from dac.findings import Stats
from dac.judges.chat.client import ChatClient
from dac.judges.chat.endpoint import find_endpoint
from dac.settings import Settings
from dac.verify.checker import Checker
from dac.worker import Listener

PRODUCT = "product"
PAIRS = "multiplication"


@dataclass(frozen=True, kw_only=True)
class Experiment:
    """docs/eval.md explains each field, as the option of the same name."""

    set: str
    strategies: Sequence[str] = ()
    half: Half | None = None
    sample: int | None = None
    seed: int = 0
    positive: Positive = "not-supported"
    leave_out_unsupported: bool = False
    articles: Path | None = None


@dataclass(frozen=True)
class Result:
    strategy: str
    ids: list[str]
    run: Run
    scores: dict[str, Estimate]
    verdicts: dict[str, Counter[str]] = field(default_factory=dict)  # By label.
    left_out: int = 0
    left_out_flagged: int = 0


class Evaluation:
    def __init__(
        self,
        experiment: Experiment,
        settings: Settings,
        progress: Progress = lambda name, done, total: None,
        listener: Listener = lambda _: None,
    ) -> None:
        self.writing: Run | None = None  # Of the articles, if any were asked for.
        self._experiment = experiment
        self._settings = settings
        self._progress = progress
        self._listener = listener
        self._spent = 0

    async def run(self) -> list[Result]:
        return await (self._multiply() if self._experiment.set == PAIRS else self._verify())

    async def _multiply(self) -> list[Result]:
        if self._experiment.articles:
            raise DacError("--articles needs a set of claims. Leave it out.")
        names = self._strategies(MULTIPLICATION, default="dac")
        chosen: list[Pair] = self._choose(pairs(self._experiment.seed))
        ids, results = [pair.id for pair in chosen], []
        for name in names:
            run = await self._ask(name, chosen, MULTIPLICATION[name])
            results.append(Result(name, ids, run, metrics.exactness(chosen, run.outcomes)))
        return results

    async def _verify(self) -> list[Result]:
        names = self._strategies([*VERIFICATION, PRODUCT], default=PRODUCT)
        cases = self._choose(load_cases(Path(self._experiment.set)))
        if not any(map(self._scored, cases)):
            raise DacError("Every chosen case is left out as unsupported. Take a larger --sample.")
        if self._experiment.articles:
            cases = await self._write_articles(cases, self._experiment.articles)
        results = []
        for name in names:
            if name == PRODUCT:
                run = await self._check(cases)
            else:
                run = await self._ask(name, cases, partial(_with_draft, name))
            results.append(self._score(name, cases, run))
        return results

    def _strategies(self, known: Collection[str], default: str) -> list[str]:
        names = []
        for name in self._experiment.strategies or [default]:
            if name not in (*known, "all"):
                hint = " On this task dep is the same as ltm." if name == "dep" else ""
                choices = ", ".join(known)
                raise DacError(f"This set has no strategy {name!r}.{hint} Use {choices} or all.")
            names += [other for other in known if other != PRODUCT] if name == "all" else [name]
        if self._settings.judge == "openai":
            find_endpoint(self._settings)
        elif set(names) != {PRODUCT} or self._experiment.articles:
            raise DacError("The paper's experiments need a chat model. Add --judge openai.")
        return list(dict.fromkeys(names))

    def _choose(self, items: Sequence[T]) -> list[T]:
        experiment = self._experiment
        if chosen := choose(items, experiment.half, experiment.sample, experiment.seed):
            return chosen
        raise DacError(f"No case is in the {experiment.half} half. Leave out --half.")

    def _scored(self, case: Case) -> bool:
        return not (self._experiment.leave_out_unsupported and case.label == "unsupported")

    def _score(self, name: str, cases: list[Case], run: Run) -> Result:
        both = list(zip(cases, run.outcomes, strict=True))
        kept, outcomes = zip(*(pair for pair in both if self._scored(pair[0])), strict=True)
        rest = [outcome for case, outcome in both if not self._scored(case)]
        return Result(
            name,
            [case.id for case in cases],
            run,
            metrics.classification(kept, outcomes, self._experiment.positive),
            metrics.verdicts_by_label(cases, run.outcomes),
            len(rest),
            sum(metrics.predicts(outcome.answer, "flagged") for outcome in rest),
        )

    async def _check(self, cases: list[Case]) -> Run:
        async with aclosing(Checker(self._remaining(), self._listener)) as checker:

            async def attempt(case: Case) -> Outcome:
                require_draft(case)
                return await product(checker, case)

            runner = Runner(self._settings, checker.cache, checker.stats, self._progress)
            run = await runner.run(PRODUCT, cases, attempt, checker.judge.concurrency)
        self._spent += checker.stats.judge_calls
        return run

    async def _ask(
        self, name: str, items: list[T], strategy: Callable[[ChatClient, T], Awaitable[Outcome]]
    ) -> Run:
        settings, stats = self._settings, Stats()
        with closing(Cache(settings.cache_dir if settings.cache else None)) as cache:
            client = ChatClient(self._remaining(), cache, stats)
            runner = Runner(settings, cache, stats, self._progress)
            try:
                return await runner.run(name, items, partial(strategy, client), client.concurrency)
            finally:
                self._spent += stats.judge_calls
                await client.close()

    def _remaining(self) -> Settings:
        """The cap on calls is for all strategies together."""
        if self._settings.max_calls is None:
            return self._settings
        left = max(self._settings.max_calls - self._spent, 0)
        return self._settings.model_copy(update={"max_calls": left})

    async def _write_articles(self, cases: list[Case], path: Path) -> list[Case]:
        """A claim that got no article stays, with no draft, and so counts as failed."""
        if path.exists() and not self._replaceable(path):
            raise DacError(f"{path} exists, and is not this set's articles. Name another file.")
        self.writing = await self._ask("articles", cases, write_article)
        articles = [
            case.model_copy(update={"draft": outcome.answer, "task": "article"})
            for case, outcome in zip(cases, self.writing.outcomes, strict=True)
        ]
        if not any(article.draft for article in articles):
            raise DacError(f"No article was written. {self.writing.outcomes[0].error}")
        fields = set(Case.model_fields)  # Others, such as spans, were true of the claim only.
        rows = (a.model_dump(include=fields, exclude_defaults=True) for a in articles)
        try:
            path.write_text("".join(f"{json.dumps(row)}\n" for row in rows), "utf-8")
        except OSError as error:
            raise DacError(f"{path} cannot be written: {cause(error)}. Name another.") from error
        return articles

    def _replaceable(self, path: Path) -> bool:
        try:
            earlier = all(case.task == "article" for case in load_cases(path))
        except DacError:
            return False
        return earlier and not path.samefile(self._experiment.set)


async def _with_draft(strategy: str, client: ChatClient, case: Case) -> Outcome:
    require_draft(case)
    return await VERIFICATION[strategy](client, case)
