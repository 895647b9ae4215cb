"""`cueline send`. What is slow to import waits until it runs, so that `--help` stays quick."""

import typer

from cueline.cli.common import ItemName, Name, open_workspace

app = typer.Typer()


@app.command()
def send(context: typer.Context, name: Name, item: ItemName) -> None:
    """Record that a postcard was sent."""
    from cueline_postcards import post

    typer.echo(f"Sent as number {post.send(open_workspace(context), name, item)}.")
