"""`dac lsp`: its options."""

import gc
import sys
from pathlib import Path
from typing import Annotated

import typer

from dac.errors import DacError


def register(app: typer.Typer) -> None:
    app.command()(lsp)


def lsp(
    stdio: Annotated[
        bool, typer.Option("--stdio", help="Use standard input and output. This is the default.")
    ] = False,
    websocket: Annotated[
        int | None,
        typer.Option(
            metavar="PORT", min=0, max=65535, help="Serve browser editors on this port; 0 for any."
        ),
    ] = None,
    root: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="With --websocket: the only folder that is read."),
    ] = None,
    allow_origin: Annotated[
        list[str] | None,
        typer.Option(metavar="ORIGIN", help="With --websocket: a site to let in. May be repeated."),
    ] = None,
) -> None:
    """Run the language server, for an editor."""
    import logging

    logging.getLogger("pygls").setLevel(logging.ERROR)  # Below that, it repeats drafts' text.
    sys.setswitchinterval(0.001)  # A thread that parses a draft must not hold up a hover.
    if websocket is None:
        if root or allow_origin:
            raise DacError("--root and --allow-origin go with --websocket PORT. Add that.")
        from dac.pipes import own_pipes
        from dac_server.lsp.stdio import serve

        code = serve(*own_pipes())
        gc.freeze()  # VS Code waits only two seconds, and a last collection takes much of that.
        raise typer.Exit(code)
    if stdio:
        raise DacError("--stdio and --websocket cannot go together. Choose one.")
    if root is None or not root.is_dir():
        raise DacError("--websocket needs --root, with the folder that holds drafts and sources.")
    import asyncio

    from dac_server.lsp import websocket as web

    asyncio.run(web.serve(websocket, root.resolve(), allow_origin or []))
