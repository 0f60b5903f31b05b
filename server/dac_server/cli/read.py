"""`dac read`: what dac sees in a source."""

from pathlib import Path
from typing import Annotated, Literal

import typer


def register(app: typer.Typer) -> None:
    app.command()(read)


def read(
    source: Annotated[Path, typer.Argument(metavar="SOURCE", help="An evidence file.")],
    format: Annotated[Literal["text", "json"], typer.Option(help="The form to show.")] = "text",
) -> None:
    """Show the passages and tables that dac reads in a source.

    Exits 2 if it, or a part of it, cannot be read.
    """
    import asyncio

    from dac.cache import Cache
    from dac.evidence.library import Library
    from dac.evidence.source import Source
    from dac.findings import Stats
    from dac.project import named
    from dac.reports import source as report
    from dac.settings import load_settings

    async def opened() -> Source:
        settings = load_settings()
        named(source)
        cache = Cache(settings.cache_dir if settings.cache else None)
        library = Library(cache, Stats(), lambda _: None)
        try:
            return await library.source(source.absolute())
        finally:
            await library.close()

    found = asyncio.run(opened())
    typer.echo(report.as_json(found) if format == "json" else report.as_text(found), nl=False)
    raise typer.Exit(2 if found.content.errors else 0)
