"""`dac fetch`: save what a draft cites on the web into its evidence."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from dac.fetch.fetcher import Fetcher, Result

_SHOWN = 5  # Of the sentences that are gone, and of those that are new.


def register(app: typer.Typer) -> None:
    app.command()(fetch)


def fetch(
    draft: Annotated[Path, typer.Argument(metavar="DRAFT", help="The draft that cites them.")],
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only list the addresses.")] = False,
) -> None:
    """Save the web pages and PDFs that a draft cites into its evidence.

    Exits 2 if any could not be saved.
    """
    import asyncio

    from dac.fetch.fetcher import Fetcher
    from dac.project import shown
    from dac.verify.plan import Request

    fetcher = Fetcher(Request(draft))
    if not fetcher.wanted:
        _say(f"{draft.name} cites no web address, DOI or arXiv id that lacks a file of its own.")
        return
    _say(f"To fetch into {shown(fetcher.home)}:")
    for choices in fetcher.wanted:
        _say(f"  {', or else '.join(choices)}")
    if dry_run:
        return
    _say("")
    states = asyncio.run(_run(fetcher))
    _say("")
    _say(", ".join(f"{states.count(state)} {state}" for state in dict.fromkeys(states)) + ".")
    raise typer.Exit(2 if "failed" in states else 0)


async def _run(fetcher: "Fetcher") -> list[str]:
    from contextlib import aclosing

    from dac_server.cli.progress import Bar

    states: list[str] = []
    async with aclosing(fetcher.run()) as results:
        for choices in fetcher.wanted:
            with Bar() as bar:  # It must be gone before a line is printed.
                bar.count(f"Fetching {choices[0][:60]}", len(states), len(fetcher.wanted))
                result = await anext(results)
            states.append(result.state)
            _report(result)
    return states


def _report(result: "Result") -> None:
    _say(f"{result.state}: {result.address}")
    if result.path and result.state != "failed":
        _say(f"  as {result.path.name}")
    if result.message:
        _say(f"  {result.message}")
    for sign, sentences in ("-", result.gone), ("+", result.new):
        for sentence in sentences[:_SHOWN]:
            _say(f"  {sign} {sentence[:200]}")


def _say(line: str) -> None:
    from dac.reports.text import printable

    typer.echo(printable(line))
