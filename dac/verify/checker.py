"""The one way from a plan to a report, for the command line and both servers."""

import asyncio
from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing
from copy import copy
from pathlib import Path

from dac.cache import Cache, digest
from dac.errors import DacError
from dac.evidence.library import Library
from dac.findings import Finding, Problem, Report, Stats, Verdict
from dac.judges.judge import Judge
from dac.review import Review
from dac.review.renames import left_behind
from dac.settings import Settings
from dac.solver import Solver
from dac.verify.agenda import Agenda, Attention
from dac.verify.calculations import wrong_calculations
from dac.verify.plan import Plan, Request, prepare
from dac.verify.rulings import Rulings
from dac.verify.shares import Shares
from dac.verify.task import FactCheck
from dac.worker import Listener


def make_judge(settings: Settings, cache: Cache, stats: Stats, listener: Listener) -> Judge:
    """Each judge is imported only if it is used, as both are slow to load."""

    def chat() -> Judge:
        from dac.judges.chat.judge import ChatJudge

        return ChatJudge(settings, cache, stats, listener)

    if settings.judge == "openai":
        return chat()
    from dac.judges.local.judge import LocalJudge
    from dac.judges.second_opinion import SecondOpinion
    from dac.models import manifest
    from dac.models.worker_scorer import WorkerScorer

    scorer = WorkerScorer(settings, cache, stats, listener)
    fitted = manifest.load(scorer.model.manifest)
    local = LocalJudge(scorer, fitted, digest(scorer.identity, fitted.model_dump()))
    return SecondOpinion(local, chat()) if settings.second_opinion else local


def failed(path: Path, error: DacError) -> Report:
    """The report for a draft that could not even be planned."""
    return Report(path=path, problems=(Problem(error.code, str(error), path),))


class Checker:
    """Long-lived: it keeps the sources, the cache and the model from one check to the next."""

    def __init__(
        self, settings: Settings, listener: Listener = lambda _: None, judge: Judge | None = None
    ) -> None:
        self.stats = Stats()
        self.cache = Cache(settings.cache_dir if settings.cache else None)
        self.library = Library(self.cache, self.stats, listener)
        self.judge = judge or make_judge(settings, self.cache, self.stats, listener)
        self._shares = Shares(self.judge.concurrency)

    async def check(self, request: Request) -> Report:
        async with aclosing(self.stream(request)) as results:
            return [result async for result in results if isinstance(result, Report)][0]  # noqa: RUF015

    async def stream(self, request: Request) -> AsyncGenerator[Finding | Report, None]:
        """Like `run`, but a draft that cannot be read ends in a report that says so."""
        try:
            plan = await asyncio.to_thread(prepare, request)
        except DacError as error:
            yield failed(request.path.absolute(), error)
            return
        async with aclosing(self.run(plan)) as results:
            async for result in results:
                yield result

    async def run(
        self, plan: Plan, attention: Callable[[], Attention | None] = lambda: None
    ) -> AsyncGenerator[Finding | Report, None]:
        """Each finding as it is made, in the order of the agenda, and then the report."""
        before = copy(self.stats)
        findings = await asyncio.to_thread(wrong_calculations, plan.files)
        # Arithmetic is shown at once, so its decisions cannot wait for the sources.
        review = await asyncio.to_thread(Review, plan.files, None)
        for finding in findings:
            yield review.apply(finding)
        problems, skipped, hashes = list(plan.problems), list(plan.skipped), {}
        if plan.claims:
            opened = await self.library.open(plan.evidence.sources)
            review = await asyncio.to_thread(Review, plan.files, opened.sources)
            problems += opened.problems
            problems += await asyncio.to_thread(
                lambda: [*left_behind(plan.files, plan.surroundings)]
            )
            hashes = opened.hashes
            agenda = Agenda(self.judge.concurrency, self._shares, attention)
            columns = plan.project.settings.columns
            rulings = Rulings(opened, self.judge, self.cache, self.stats, columns, agenda)
            # All start at once, for the agenda to choose among.
            solver = Solver(FactCheck(plan, opened, rulings, agenda), concurrency=len(plan.claims))
            async with aclosing(solver.steps(plan.claims)) as steps:
                async for step in steps:
                    for answer in step.answer if step.path else []:
                        if isinstance(answer, Finding):
                            findings.append(answer)
                            yield review.apply(answer)
                        else:
                            skipped.append(answer)
        findings.sort(key=lambda finding: plan.position(finding.path, finding.span))
        report = Report(
            path=plan.path,
            findings=tuple(findings),
            skipped=tuple(sorted(skipped, key=lambda item: plan.position(item.path, item.span))),
            problems=tuple(problems + self._closing_problems(plan, findings, problems)),
            sources=hashes,
            stats=self.stats - before,
        )
        yield await asyncio.to_thread(review.annotate, report)

    async def review(self, plan: Plan) -> Review:
        """The plan's decisions as they stand on disk now. It calls no judge."""
        opened = await self.library.open(plan.evidence.sources) if plan.claims else None
        return await asyncio.to_thread(Review, plan.files, opened.sources if opened else None)

    def retry(self) -> None:
        """The user asked again, so give whatever failed another chance."""
        self.judge.retry()
        self.library.forget_failures()

    async def aclose(self) -> None:
        await self.judge.close()
        await self.library.close()
        self.cache.close()

    def _closing_problems(
        self, plan: Plan, findings: list[Finding], met: list[Problem]
    ) -> list[Problem]:
        claims = [finding for finding in findings if finding.kind == "claim"]
        causes = dict.fromkeys(f.message for f in claims if f.verdict is Verdict.UNCHECKED)
        known = {problem.message for problem in met}
        problems = [
            Problem("unchecked", cause, plan.path) for cause in causes if cause not in known
        ]
        if claims and all(finding.verdict is Verdict.UNSUPPORTED for finding in claims):
            message = (
                f"The evidence speaks to no claim in {plan.path.name}. Is it the right evidence?"
            )
            problems.append(Problem("all-unsupported", message, plan.path, "warning"))
        if self.cache.trouble:
            problems.append(Problem("cache", self.cache.trouble, plan.path, "warning"))
        return problems
