"""`dac review`."""

from pathlib import Path
from typing import Annotated

import typer


def register(app: typer.Typer) -> None:
    app.command()(review)


def review(
    path: Annotated[Path, typer.Argument(metavar="PATH", help="A draft, or a folder of them.")],
    evidence: Annotated[
        list[Path] | None,
        typer.Option("--evidence", "-e", help="A source, folder or pattern. May be repeated."),
    ] = None,
    port: Annotated[
        int,
        typer.Option(min=0, max=65535, show_default="the last one, or any", help="On 127.0.0.1."),
    ] = 0,
    no_open: Annotated[bool, typer.Option("--no-open", help="Do not open a browser.")] = False,
    reattach: Annotated[
        Path | None,
        typer.Option(metavar="OLD", help="Take over the decisions of a former name, and exit."),
    ] = None,
) -> None:
    """Go through a draft claim by claim in the browser, and sign it off."""
    import asyncio
    import contextlib
    import threading
    import webbrowser

    from dac import review as decisions
    from dac.drafts.draft import read_draft
    from dac.project import named
    from dac.settings import load_settings
    from dac.verify.plan import Request, survey
    from dac_server.web.server import serve

    if reattach:
        count = decisions.reattach(reattach, read_draft(named(path)))
        typer.echo(f"Reattached {count} decision{'s' * (count != 1)} to {path}.")
        return
    request = Request(path, evidence=evidence or ())
    if not named(path).is_dir():
        survey(request)  # A mistyped path is better told here than in a page.

    def announce(url: str) -> None:
        typer.echo(url)
        typer.echo("Press Ctrl-C to stop.", err=True)
        if not no_open:  # In a thread, since a browser in the terminal does not return.
            threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()

    with contextlib.suppress(KeyboardInterrupt):
        asyncio.run(serve(request, load_settings(), port, announce))
