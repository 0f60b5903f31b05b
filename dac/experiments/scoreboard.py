"""An evaluation's results as a table, and as JSON."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict

from dac.experiments.evaluation import PAIRS, PRODUCT, Experiment, Result
from dac.experiments.metrics import FAILED, Estimate
from dac.experiments.pipeline import NO_CLAIM
from dac.experiments.runner import Run
from dac.findings import Verdict
from dac.reports.text import printable
from dac.settings import Settings

_HEADINGS = {"balanced_accuracy": "balanced", "f1": "F1", "g_mean": "G-mean"}
_ANSWERS = [*(v.value for v in Verdict if v is not Verdict.UNCHECKED), NO_CLAIM, FAILED]


def as_json(
    experiment: Experiment, settings: Settings, results: Sequence[Result], writing: Run | None
) -> str:
    asked = {name: value for name, value in asdict(experiment).items() if name != "strategies"}
    document = {
        "format": 1,
        **asked,
        "articles": writing and {"path": str(experiment.articles), **_cost(writing)},
        "judge": settings.judge,
        "model": _model(settings),
        "results": [
            {
                "strategy": result.strategy,
                "cases": len(result.ids),
                "left_out": result.left_out,
                "left_out_flagged": result.left_out_flagged,
                "scores": {name: asdict(score) for name, score in result.scores.items()},
                "verdicts": result.verdicts,
                **_cost(result.run),
                "outcomes": [
                    {"id": id, **{name: value or None for name, value in asdict(outcome).items()}}
                    for id, outcome in zip(result.ids, result.run.outcomes, strict=True)
                ],
            }
            for result in results
        ],
    }
    return json.dumps(document, indent=1)


def as_text(
    experiment: Experiment, settings: Settings, results: Sequence[Result], writing: Run | None
) -> str:
    title = f"{experiment.set}: n = {len(results[0].ids):,}, model {_model(settings)}"
    if experiment.set != PAIRS:
        title += f", positive = {experiment.positive}"
    runs = ({"articles": writing} if writing else {}) | {r.strategy: r.run for r in results}
    scores = [["strategy", *(_HEADINGS.get(n, n.replace("_", " ")) for n in results[0].scores)]]
    for result in results:
        values, intervals = zip(*(_shown(*score) for score in result.scores.items()), strict=True)
        scores += [[result.strategy, *values], ["", *intervals]]
    costs = [["strategy", "failed", "calls", "cached", "tokens in", "tokens out", "seconds"]]
    costs += [[name, *(f"{n:,.0f}" for n in _cost(run).values())] for name, run in runs.items()]
    blocks = [[title], _table(scores), _table(costs)]
    blocks += [_verdicts(result) for result in results if result.verdicts]
    blocks.append([f"{name}: {note}" for name, run in runs.items() for note in _notes(run)])
    return "\n\n".join("\n".join(map(printable, block)) for block in blocks if block)


def _model(settings: Settings) -> str | None:
    return settings.openai_model if settings.judge == "openai" else settings.model


def _cost(run: Run) -> dict[str, float]:
    return {
        "failed": sum(bool(outcome.error) for outcome in run.outcomes),
        "calls": run.stats.judge_calls,
        "cache_hits": run.stats.cache_hits,
        "prompt_tokens": run.stats.prompt_tokens,
        "completion_tokens": run.stats.completion_tokens,
        "seconds": round(run.seconds, 2),
    }


def _shown(name: str, score: Estimate) -> tuple[str, str]:
    scale, places = (1, 2) if name == "edit_distance" else (100, 1)
    value, low, high = (
        "-" if n is None else f"{n * scale:.{places}f}" for n in asdict(score).values()
    )
    return value, "" if score.low is None else f"({low}-{high})"


def _verdicts(result: Result) -> list[str]:
    possible = _ANSWERS if result.strategy == PRODUCT else ["contradicted", "supported", FAILED]
    rows = [[f"{result.strategy}, by label", *possible]]
    rows += [[label, *(f"{n[a]:,}" for a in possible)] for label, n in result.verdicts.items()]
    lines = _table(rows)
    if result.left_out:
        lines.append(
            f"Left out of the scores: {result.left_out:,} labelled unsupported, "
            f"of which {result.left_out_flagged:,} flagged."
        )
    return lines


def _notes(run: Run) -> Iterator[str]:
    total = len(run.outcomes)
    if run.resumed:
        yield f"{run.resumed:,} of {total:,} were done in an earlier run."
    for note, count in Counter(o.note for o in run.outcomes if o.note).most_common():
        yield f"In {count:,} of {total:,}: {note}"
    for error, count in Counter(o.error for o in run.outcomes if o.error).most_common(5):
        yield f"{count:,} of {total:,} failed: {error}"


def _table(rows: list[list[str]]) -> list[str]:
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    lines = ("  ".join([row[0].ljust(first), *map(str.rjust, row[1:], widths)]) for row in rows)
    return [line.rstrip() for line in lines if line.strip()]
