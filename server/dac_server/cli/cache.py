"""`dac cache`."""

import typer

from dac.errors import DacError, cause

app = typer.Typer(help="Show the cache of verdicts and extracted text, or clear it.")


def register(parent: typer.Typer) -> None:
    parent.add_typer(app, name="cache")


@app.callback(invoke_without_command=True)
def show(context: typer.Context) -> None:
    if context.invoked_subcommand:
        return
    from dac.cache import Cache
    from dac.settings import load_settings

    cache = Cache(load_settings().cache_dir)
    count = cache.count()
    cache.close()
    if cache.trouble or not cache.folder:
        raise DacError(cache.trouble or "There is no cache.")
    size = sum(path.stat().st_size for path in cache.folder.rglob("*") if path.is_file())
    typer.echo(
        f"{count:,} {'entry' if count == 1 else 'entries'}, {size / 1e6:.1f} MB, in {cache.folder}"
    )


@app.command()
def clear() -> None:
    """Forget every verdict and all extracted text. The models stay."""
    from dac.cache import Cache
    from dac.settings import load_settings

    cache = Cache(load_settings().cache_dir)
    try:
        cache.clear()
    except OSError as error:
        raise DacError(f"{cache.folder} cannot be deleted: {cause(error)}.") from error
    typer.echo(f"Cleared {cache.folder}")
