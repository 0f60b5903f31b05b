"""`dac models`."""

from typing import Annotated

import typer

from dac.errors import DacError

app = typer.Typer(help="List the local models, or download one ahead of time.")


def register(parent: typer.Typer) -> None:
    parent.add_typer(app, name="models")


@app.callback(invoke_without_command=True)
def show(context: typer.Context) -> None:
    if context.invoked_subcommand:
        return
    from dac.models.catalogue import PRESETS, choose, models_folder
    from dac.settings import load_settings

    settings = load_settings()
    for name in dict.fromkeys([*PRESETS, settings.model]):
        model = choose(settings, name)
        size = f", {PRESETS[name].megabytes} MB" if name in PRESETS else ""
        state = "ready" if model.ready else f"not downloaded{size}"
        label = f"{name:6}{model.name}" if name in PRESETS else name
        typer.echo(f"{'*' if name == settings.model else ' '} {label} ({state})")
    typer.echo(f"Kept in {models_folder(settings)}")


@app.command()
def download(
    name: Annotated[str | None, typer.Argument(help="Without it, the model in use.")] = None,
) -> None:
    """Download and convert a model, so that checks work offline."""
    import asyncio

    from dac.models.catalogue import choose
    from dac.models.install import install
    from dac.settings import load_settings
    from dac.worker import Worker, WorkerError
    from dac_server.cli.progress import Bar

    model = choose(load_settings(), name)

    async def run(bar: Bar) -> None:
        worker = Worker(60, bar.activity)
        try:
            await worker.call(install, model)
        except WorkerError as error:
            message = f"The model could not be prepared: {error}. Free some memory and try again."
            raise DacError(message) from error
        finally:
            await worker.close()

    with Bar() as bar:
        asyncio.run(run(bar))
    typer.echo(f"{model.name} is ready in {model.folder}")
