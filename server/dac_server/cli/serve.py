"""`dac serve`: its options."""

import os
from pathlib import Path
from typing import Annotated

import typer


def register(app: typer.Typer) -> None:
    app.command()(serve)


def serve(
    folder: Annotated[
        Path, typer.Argument(metavar="FOLDER", help="Where the drafts are kept. It may be empty.")
    ],
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 for any free one.")] = 8420,
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    url: Annotated[
        str | None, typer.Option(help="Where others reach it, such as https://desk.example.org.")
    ] = None,
    owner: Annotated[
        str | None, typer.Option(metavar="NAME", help="Who owns a new desk.  [default: you]")
    ] = None,
    owner_link: Annotated[
        bool, typer.Option("--owner-link", help="Print a new link for the owner, and exit.")
    ] = False,
    oidc_issuer: Annotated[
        str | None, typer.Option(metavar="URL", help="Sign in through this OpenID provider.")
    ] = None,
    oidc_client_id: Annotated[
        str | None, typer.Option(metavar="ID", help="Its secret goes in DAC_OIDC_CLIENT_SECRET.")
    ] = None,
) -> None:
    """Run a desk where a team uploads and reviews drafts in the browser."""
    import asyncio
    import contextlib

    from dac.errors import DacError
    from dac.paths import real
    from dac_server.desk import server
    from dac_server.desk.sign_in import Provider

    if not folder.is_dir():
        raise DacError(f"{folder} is not a folder. Make it, or correct the path.")
    if owner_link:
        typer.echo(server.owner_link(folder, owner))
        return
    url = server.origin(url) if url else None
    if not (url or server.is_loopback(host)):
        raise DacError("--host needs --url, with the address that others will open.")
    if bool(oidc_issuer) != bool(oidc_client_id):
        raise DacError("--oidc-issuer and --oidc-client-id go together. Give both.")
    if oidc_issuer and not server.is_private(oidc_issuer):
        raise DacError("--oidc-issuer takes the provider's address, starting with https://.")
    if url and not server.is_private(url):
        typer.echo("warning: Without https, others on the network can read and sign in.", err=True)
    secret = os.environ.pop("DAC_OIDC_CLIENT_SECRET", "")  # The readers' processes need not see it.
    provider = Provider(oidc_issuer, oidc_client_id or "", secret) if oidc_issuer else None
    options = server.Options(host, port, url, owner, provider)
    with contextlib.suppress(KeyboardInterrupt):
        asyncio.run(server.serve(real(folder), options, typer.echo))
