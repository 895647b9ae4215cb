"""`show` and `renders`: what there is, with the reason for every wait and failure."""

from typing import TYPE_CHECKING, Annotated, Any

import typer

from cueline.cli.common import (
    ITEM_HELP,
    AsJson,
    Prefix,
    open_workspace,
    plain,
    print_json,
    print_table,
    say,
)

if TYPE_CHECKING:
    from cueline.core.renders.records import Render
    from cueline.workspace import Workspace

app = typer.Typer()

_RENDERS_IN_A_TABLE = 50


@app.command()
def show(
    context: typer.Context,
    name: Annotated[str | None, typer.Argument(metavar="[NAME]", help="A document.")] = None,
    item: Annotated[str | None, typer.Argument(metavar="[ITEM]", help=ITEM_HELP)] = None,
    as_json: AsJson = False,
) -> None:
    """List the documents, one document's items, or one item's fields and takes."""
    from cueline.cli.outline import details, tree
    from cueline.cli.targets import find_item
    from cueline.core.renders.status import item_json

    workspace = open_workspace(context)
    if name is None:
        _list_documents(workspace, as_json)
        return
    document = workspace.document(name)
    found = find_item(document, item)
    if as_json:
        print_json(item_json(found))
    else:
        typer.echo("\n".join(map(plain, details(workspace, found) if item else tree(document))))


@app.command()
def renders(
    context: typer.Context,
    prefix: Prefix = "",
    unfinished: Annotated[
        bool, typer.Option("--unfinished", help="Only those that wait or run.")
    ] = False,
    limit: Annotated[
        int | None,
        typer.Option(
            metavar="N", min=1, max=10**9, help="The newest N. A table has 50 unless told."
        ),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """List renders, newest first."""
    most = limit or (None if as_json else _RENDERS_IN_A_TABLE)
    found = open_workspace(context).renders(prefix, unfinished=unfinished, most=most)
    if as_json:
        print_json([_render_json(render) for render in found])
        return
    rows = [(each.id, each.owner, each.state, each.attempts, each.reason) for each in found]
    print_table(("ID", "OWNER", "STATE", "ATTEMPTS", "REASON"), rows)
    if not limit and len(found) == most:
        say(f"These are the newest {most}. --limit shows more.")


def _list_documents(workspace: "Workspace", as_json: bool) -> None:
    from cueline.cli.outline import overview

    listed = [overview(workspace.document(name)) for name in workspace.names()]
    if as_json:
        print_json(listed)
    elif listed:
        slots = [", ".join(f"{n} {state}" for state, n in each["slots"].items()) for each in listed]
        rows = [(e["name"], e["kind"], e["title"], s) for e, s in zip(listed, slots, strict=True)]
        print_table(("NAME", "KIND", "TITLE", "SLOTS"), rows)
    else:
        say("There are no documents here. `cueline render FILE` makes one.")


def _render_json(render: "Render") -> dict[str, Any]:
    shown = ("id", "owner", "document", "item", "slot", "state", "reason", "attempts", "recipe")
    times = ("asked_at", "deadline", "ended_at", "history")
    fields = {name: getattr(render, name) for name in (*shown, "worker", *times)}
    return fields | {"urgency": render.urgency.name.lower()}
