"""`dac eval`."""

from pathlib import Path
from typing import Annotated, Literal

import typer


def register(app: typer.Typer) -> None:
    app.command("eval")(evaluate)


def evaluate(
    labelled: Annotated[
        str, typer.Argument(metavar="SET", help="A file of labelled cases, or `multiplication`.")
    ],
    strategy: Annotated[
        list[str] | None,
        typer.Option(
            help="product, io, cot, cot-sc, tot, ltm, dep, dac-no-dp, dac, or all of the paper's. "
            "May be repeated.  [default: product; for multiplication, dac]"
        ),
    ] = None,
    judge: Annotated[
        Literal["local", "openai"] | None, typer.Option(help="Who judges.  [default: local]")
    ] = None,
    model: Annotated[
        str | None, typer.Option(help="For the local judge: large, base, a hub name or a folder.")
    ] = None,
    half: Annotated[
        Literal["dev", "test"] | None, typer.Option(help="Use one half of the groups.")
    ] = None,
    sample: Annotated[int | None, typer.Option(min=1, help="Use this many cases.")] = None,
    seed: Annotated[int, typer.Option(help="Chooses the sample, and the pairs to multiply.")] = 0,
    positive: Annotated[
        Literal["not-supported", "flagged", "contradicted"],
        typer.Option(help="Which verdicts count as finding a fault."),
    ] = "not-supported",
    leave_out_unsupported: Annotated[
        bool,
        typer.Option(
            "--leave-out-unsupported", help="Run cases labelled unsupported, but do not score them."
        ),
    ] = False,
    articles: Annotated[
        Path | None,
        typer.Option(help="Have the chat model extend each claim into an article, saved here."),
    ] = None,
    format: Annotated[Literal["text", "json"], typer.Option(help="The form of the results.")] = (
        "text"
    ),
    max_calls: Annotated[
        int | None, typer.Option(min=0, help="The most calls to the chat model.")
    ] = None,
    no_cache: Annotated[
        bool, typer.Option("--no-cache", help="Neither resume, nor read or keep answers.")
    ] = False,
) -> None:
    """Score a judge and strategy on a labelled set.

    To resume, run the same command again. Exits 2 if any case failed.
    """
    import asyncio

    from dac.experiments import scoreboard
    from dac.experiments.evaluation import Evaluation, Experiment
    from dac.settings import Settings, load_settings
    from dac_server.cli.progress import Bar

    given = {"judge": judge, "model": model, "max_calls": max_calls, "cache": not no_cache and None}
    flags = Settings.model_validate({k: v for k, v in given.items() if v is not None})
    settings = load_settings(flags)
    experiment = Experiment(
        set=labelled,
        strategies=strategy or (),
        half=half,
        sample=sample,
        seed=seed,
        positive=positive,
        leave_out_unsupported=leave_out_unsupported,
        articles=articles,
    )
    with Bar() as bar:
        evaluation = Evaluation(experiment, settings, bar.count, bar.activity)
        results = asyncio.run(evaluation.run())
    render = scoreboard.as_json if format == "json" else scoreboard.as_text
    typer.echo(render(experiment, settings, results, evaluation.writing).encode())
    if any(outcome.error for result in results for outcome in result.run.outcomes):
        raise typer.Exit(2)
