"""`dac multiply`."""

from typing import Annotated, Literal

import typer


def register(app: typer.Typer) -> None:
    # Otherwise -12 would be taken for an option.
    app.command(context_settings={"ignore_unknown_options": True})(multiply)


def multiply(
    a: Annotated[str, typer.Argument(metavar="A", help="A whole number, such as -1,234,567.")],
    b: Annotated[str, typer.Argument(metavar="B", help="Another.")],
    steps: Annotated[
        bool, typer.Option("--steps", help="Show the divide-and-conquer working.")
    ] = False,
    judge: Annotated[
        Literal["local", "openai"],
        typer.Option(help="With openai, the chat model does the steps, and each is checked."),
    ] = "local",
) -> None:
    """Multiply two whole numbers. The exact product is alone on the last line."""
    from dac.arithmetic import product

    exact = product.multiply(a, b)
    try:
        if steps or judge == "openai":
            import asyncio

            from dac.arithmetic.working import working

            shown = asyncio.run(_by_model(a, b, steps) if judge == "openai" else working(a, b))
            typer.echo(f"{shown}\n".encode(), nl=False)
    finally:  # The product does not depend on the model.
        typer.echo(exact)


async def _by_model(a: str, b: str, steps: bool) -> str:
    from contextlib import closing

    from dac.arithmetic.prompted import attempt
    from dac.cache import Cache
    from dac.findings import Stats
    from dac.judges.chat.client import ChatClient
    from dac.settings import load_settings

    settings, stats = load_settings(), Stats()
    with closing(Cache(settings.cache_dir if settings.cache else None)) as cache:
        client = ChatClient(settings, cache, stats)
        try:
            result = await attempt(a, b, client.ask, concurrency=settings.concurrency)
        finally:
            await client.close()
    tokens = stats.prompt_tokens + stats.completion_tokens
    typer.echo(f"{stats.judge_calls:,} calls, {tokens:,} tokens", err=True)
    return f"{result.working}\n{result.summary}" if steps else result.summary
