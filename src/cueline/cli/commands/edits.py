"""Edits to a document's items and fields."""

from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer

from cueline.cli.common import (
    ITEM_HELP,
    AsJson,
    ItemName,
    Name,
    assignments,
    open_workspace,
    plain,
    print_json,
    print_table,
)
from cueline.cli.confirmation import Yes, confirmed
from cueline.errors import InvalidInput

if TYPE_CHECKING:
    from cueline.core.documents.editor import Placed

app = typer.Typer()

Before = Annotated[
    str | None, typer.Option("--before", metavar="ITEM", help="The item to stand before.")
]
Parent = Annotated[
    str | None, typer.Option("--in", metavar="ITEM", help="The item to be at the end of.")
]
WholeOrItem = Annotated[
    str | None, typer.Argument(metavar="[ITEM]", help=f"{ITEM_HELP} With none, the document.")
]


@app.command("set")
def set_fields(
    context: typer.Context,
    name: Name,
    words: Annotated[
        list[str],
        typer.Argument(
            metavar="[ITEM] FIELD=VALUE...",
            help="With no item, the document's own fields. FIELD.KEY is an entry of a table.",
        ),
    ],
) -> None:
    """Set fields of a document or an item. An empty value clears one."""
    from cueline.cli.targets import find_item, typed_fields

    target = words.pop(0) if "=" not in words[0] and len(words) > 1 else None
    typed = assignments(words)
    with open_workspace(context).edit(name) as editor:
        item = find_item(editor.document, target)
        fields = typed_fields(item.spec, typed, item.values)
        editor.change(item, fields)
    typer.echo(plain(f"Set {', '.join(fields)} of {item.id or name}."))


@app.command()
def add(
    context: typer.Context,
    name: Name,
    kind: Annotated[str, typer.Argument(metavar="KIND", help="Such as scene, shot or line.")],
    words: Annotated[list[str] | None, typer.Argument(metavar="[FIELD=VALUE]...")] = None,
    parent: Parent = None,
    before: Before = None,
) -> None:
    """Add an item."""
    from cueline.cli.targets import typed_fields

    with open_workspace(context).edit(name) as editor:
        fields = typed_fields(editor.document.kind.item_kind(kind), assignments(words), {})
        placed = editor.add(kind, fields, parent=parent, before=before)
    _tell("Added", placed)


@app.command()
def place(
    context: typer.Context, name: Name, item: ItemName, parent: Parent = None, before: Before = None
) -> None:
    """Move an item before another, or to the end."""
    from cueline.cli.targets import find_item

    with open_workspace(context).edit(name) as editor:
        placed = editor.move(find_item(editor.document, item), parent=parent, before=before)
    _tell("Placed", placed)


@app.command()
def delete(context: typer.Context, name: Name, item: WholeOrItem = None) -> None:
    """Delete an item or a document. Its takes are kept, and it can be restored."""
    from cueline.cli.targets import find_item

    with open_workspace(context).edit(name) as editor:
        deleted = editor.delete(find_item(editor.document, item))
    typer.echo(plain(f"Deleted {deleted.id or name}. `cueline restore` brings it back."))


@app.command()
def restore(
    context: typer.Context,
    name: Name,
    item: Annotated[
        str | None, typer.Argument(metavar="[ID]", help="An item's id. With none, the document.")
    ] = None,
) -> None:
    """Bring back a deleted item or document, with its takes."""
    with open_workspace(context).edit(name) as editor:
        if not item and editor.document.root.alive:
            gone = [e.id for e in editor.document.everything() if not e.alive and e.parent.alive]
            listed = f"Its deleted items are: {', '.join(sorted(gone))}." if gone else ""
            raise InvalidInput(f"{name} is not deleted. {listed}".strip())
        restored = editor.restore(item or "")
    typer.echo(plain(f"Restored {restored.id or name}."))


@app.command()
def switch(
    context: typer.Context,
    name: Name,
    capability: Annotated[
        str | None,
        typer.Argument(metavar="[CAPABILITY]", help="Only speech, image, video or text."),
    ] = None,
    to: Annotated[
        str | None,
        typer.Option(metavar="ENGINE", help="Not the default, but this one, such as kokoro."),
    ] = None,
    yes: Yes = False,
) -> None:
    """Give a document the models, workflows and voices of the default engines."""
    changing = confirmed(partial(open_workspace(context).switch, name, capability, to=to), yes=yes)
    told = [f"{name} now uses {e.offer.models[0]} for {e.capability}." for e in changing]
    typer.echo(
        "\n".join(map(plain, told or [f"{name} already follows {to or 'the default engines'}."]))
    )


@app.command()
def conflicts(
    context: typer.Context,
    name: Annotated[str | None, typer.Argument(metavar="[NAME]", help="A document.")] = None,
    restore: Annotated[
        int | None, typer.Option(metavar="ID", help="Put back what lost, as a new edit.")
    ] = None,
    dismiss: Annotated[int | None, typer.Option(metavar="ID", help="Let it go.")] = None,
    as_json: AsJson = False,
) -> None:
    """List the edits that lost to an import or a peer, or decide one."""
    workspace = open_workspace(context)
    for verb, number in (("Restored", restore), ("Dismissed", dismiss)):
        if number is not None:
            loss = workspace.decide_conflict(number, restore=verb == "Restored")
            typer.echo(plain(f"{verb}: {loss.summary}"))
    if restore is None and dismiss is None:
        losses = workspace.conflicts(name)
        if as_json:
            print_json(losses)
        else:
            print_table(("ID", "DOCUMENT", "WHAT"), [(e.id, e.document, e.summary) for e in losses])


def _tell(verb: str, placed: "Placed") -> None:
    inside = f" in {placed.parent}" if placed.parent else ""
    typer.echo(plain(f"{verb} {placed.id} at position {placed.position}{inside}."))
