"""The tray of work that a new draft left without an item."""

from typing import Annotated

import typer

from cueline.cli.common import AsJson, Name, open_workspace, plain, print_json, print_table
from cueline.errors import InvalidInput

app = typer.Typer()


@app.command()
def unplaced(
    context: typer.Context,
    name: Name,
    item: Annotated[
        str | None, typer.Argument(metavar="[ID]", help="The work to place or dismiss.")
    ] = None,
    onto: Annotated[
        str | None, typer.Option(metavar="ITEM", help="The item to put it on, by id or position.")
    ] = None,
    dismiss: Annotated[bool, typer.Option("--dismiss", help="Take it off the list.")] = False,
    as_json: AsJson = False,
) -> None:
    """List the work whose items a new draft no longer has, or put some on another item."""
    if (onto is not None) + dismiss != (item is not None):
        raise InvalidInput("Give an ID with either --onto or --dismiss, or give none of them.")
    workspace = open_workspace(context)
    if item is None:
        tray = workspace.unplaced(name)
        if as_json:
            print_json(tray)
        else:
            print_table(("ID", "WAS", "WORK"), [(e.id, e.caption, e.summary) for e in tray])
    elif onto is None:
        workspace.dismiss_work(name, item)
        typer.echo(plain(f"Dismissed the work of {item}."))
    else:
        placed = workspace.place_work(name, item, onto)
        typer.echo(plain(f"Placed the work of {item} on {placed.id}."))
