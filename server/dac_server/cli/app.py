"""The commands. Each imports what it needs when it runs, so that --help is quick."""

import gc
import sys
from typing import Annotated

import typer

from dac.errors import DacError, cause
from dac_server.cli import (
    cache,
    check,
    doctor,
    evaluate,
    fetch,
    lsp,
    models,
    multiply,
    read,
    review,
    serve,
    streams,
)

app = typer.Typer(
    help="Check a draft against its evidence.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
for module in (check, review, serve, fetch, read, lsp, multiply, evaluate, doctor, models, cache):
    module.register(app)


def _version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        typer.echo(f"dac-factcheck {version('dac-factcheck')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    pass


def run() -> None:
    streams.prepare()
    # Modules and sources are many objects that all stay, and Python would keep going over them.
    gc.set_threshold(50_000)
    try:
        try:
            # On Windows, Click would expand a quoted --evidence pattern into drafts.
            app(windows_expand_args=False)
        finally:
            sys.stdout.flush()
    except DacError as error:
        from dac.reports.text import printable

        typer.echo(printable(f"error: {error}"), err=True)
        sys.exit(2)
    except ImportError as error:
        typer.echo(f"error: dac is not wholly installed: {cause(error)}.", err=True)
        sys.exit(2)
    except Exception:
        import traceback

        # Python's own exit code, 1, would read as "errors found in the draft".
        traceback.print_exc()
        typer.echo("error: dac failed unexpectedly. This is a bug; please report it.", err=True)
        sys.exit(2)
