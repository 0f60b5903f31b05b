"""`dac check`: its options."""

from pathlib import Path
from typing import Annotated, Literal

import typer

Format = Literal["text", "json", "github", "sarif", "html", "docx"]


def register(app: typer.Typer) -> None:
    app.command()(check)


def check(
    paths: Annotated[
        list[Path], typer.Argument(metavar="PATH...", help="Drafts, or folders of them.")
    ],
    evidence: Annotated[
        list[Path] | None,
        typer.Option("--evidence", "-e", help="A source, folder or pattern. May be repeated."),
    ] = None,
    format: Annotated[Format, typer.Option(help="The form of the report.")] = "text",
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Write the report to this file.")
    ] = None,
    fail_on: Annotated[
        Literal["contradicted", "doubtful", "unsupported", "never"] | None,
        typer.Option(help="The mildest verdict that exits 1.  [default: contradicted]"),
    ] = None,
    judge: Annotated[
        Literal["local", "openai"] | None, typer.Option(help="Who judges.  [default: local]")
    ] = None,
    model: Annotated[
        str | None, typer.Option(help="For the local judge: large, base, a hub name or a folder.")
    ] = None,
    max_calls: Annotated[
        int | None, typer.Option(min=0, help="The most calls that the chat judge may make.")
    ] = None,
    no_cache: Annotated[
        bool, typer.Option("--no-cache", help="Neither read nor keep verdicts.")
    ] = False,
    arithmetic_only: Annotated[
        bool, typer.Option("--arithmetic-only", help="Check stated calculations, and no claims.")
    ] = False,
    require_signoff: Annotated[
        bool, typer.Option("--require-signoff", help="Exit 1 until every claim is signed off.")
    ] = False,
    explain: Annotated[
        bool, typer.Option("--explain", help="Show what each verdict rests on, in text or JSON.")
    ] = False,
    comment_all: Annotated[
        bool, typer.Option("--comment-all", help="In a Word copy, comment on every claim.")
    ] = False,
    shard: Annotated[
        str | None,
        typer.Option(metavar="K/N", help="Check only the Kth of N shares of the drafts."),
    ] = None,
) -> None:
    """Check drafts against their evidence.

    Exits 0 if nothing reaches --fail-on, 1 if something does, and 2 if the check is incomplete.
    """
    import asyncio

    from dac.errors import DacError
    from dac.settings import Settings
    from dac.verify.plan import Request
    from dac_server.cli.checking import check_all, expanded
    from dac_server.cli.output import destination, write
    from dac_server.cli.shard import Shard

    if arithmetic_only and require_signoff:
        raise DacError("--require-signoff needs the claims checked. Drop --arithmetic-only.")
    if explain and format not in ("text", "json"):
        raise DacError("--explain works with --format text or json.")
    if comment_all and format != "docx":
        raise DacError("--comment-all works with --format docx.")
    if shard and format == "docx":
        raise DacError("--shard divides many drafts, and --format docx copies one. Drop one.")
    share = Shard.parse("1/1" if shard is None else shard)
    paths = [found for path in paths for found in expanded(path)]
    output = destination(paths, format, output)
    given = {"fail_on": fail_on, "judge": judge, "model": model, "max_calls": max_calls}
    given = {k: v for k, v in (given | {"cache": not no_cache and None}).items() if v is not None}
    flags = Settings.model_validate(given)
    requests = [
        Request(path, evidence=evidence or (), flags=flags, arithmetic_only=arithmetic_only)
        for path in paths
    ]
    run = asyncio.run(check_all(requests, flags, require_signoff, share))
    if not run.reports:
        typer.echo("No draft falls to this shard.", err=True)
    write(run, format, output, explain or comment_all)
    raise typer.Exit(run.code)
