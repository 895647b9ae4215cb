"""`cueline init`."""

from pathlib import Path

import typer

from cueline.errors import Conflict, InvalidInput

app = typer.Typer()


@app.command()
def init(context: typer.Context) -> None:
    """Write a cueline.toml with an example of each engine, all commented out."""
    from cueline.config import CONFIG_NAME

    path: Path = context.obj / CONFIG_NAME
    if path.exists():
        raise Conflict(f"{path} exists already, and was left as it is.")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("xb") as file:
            file.write(Path(__file__).with_name("init.toml").read_bytes())
    except OSError as error:
        raise InvalidInput(f"Cannot write {path}: {error.strerror}.") from None
    typer.echo(f"Wrote {path}. Uncomment an engine, then try it with `cueline engines test NAME`.")
