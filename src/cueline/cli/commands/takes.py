"""Filling one slot: by rendering it, by uploading a file, or by picking one of its takes."""

from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer

from cueline.cli.common import WAIT_SECONDS, ItemName, Name, Wait, open_workspace, plain
from cueline.cli.confirmation import Yes, confirmed
from cueline.errors import RenderFailed

if TYPE_CHECKING:
    from cueline.core.renders.records import Address
    from cueline.core.write import Write

app = typer.Typer()

SlotName = Annotated[str, typer.Argument(metavar="SLOT", help="Such as frame, voice or clip.")]


@app.command()
def take(
    context: typer.Context,
    name: Name,
    item: ItemName,
    slot: SlotName,
    new: Annotated[
        bool, typer.Option("--new", help="Make another take, even if the slot is ready.")
    ] = False,
    yes: Yes = False,
    wait: Wait = WAIT_SECONDS,
) -> None:
    """Render one slot, and print its text or file. This lifts a pin."""
    from cueline.cli.progress import following
    from cueline.cli.targets import find_item
    from cueline.formats.exporting import described

    def ask(write: "Write") -> "Address":
        editor = write.editor(name)
        render = editor.new_take if new else editor.render
        return render(find_item(editor.document, item), slot, urgency="soon")

    workspace = open_workspace(context)
    address = confirmed(partial(workspace.spend, ask), yes=yes)
    with following(workspace, wait) as follower:
        if gaps := follower.follow(name, [address]):
            raise RenderFailed(f"The slot could not be filled:\n{described(gaps)}")
    if (made := workspace.status(address).take) is None:
        raise RenderFailed(f"{address.owner} has nothing to render.")
    typer.echo(plain(str(workspace.path(made)) if made.text is None else made.text))


@app.command()
def pick(
    context: typer.Context,
    name: Name,
    item: ItemName,
    slot: SlotName,
    which: Annotated[
        str, typer.Argument(metavar="TAKE", help="Its number or hash, from `show NAME ITEM`.")
    ],
) -> None:
    """Pin a slot to one of its takes."""
    from cueline.cli.targets import find_item, find_take

    with open_workspace(context).edit(name) as editor:
        found = find_item(editor.document, item)
        editor.pick(found, slot, find_take(found, slot, which).sha256)
    typer.echo(plain(f"Pinned {found.id}/{slot} to take {which}."))


@app.command()
def unpin(context: typer.Context, name: Name, item: ItemName, slot: SlotName) -> None:
    """Let a slot follow its recipe again. Its takes are kept."""
    from cueline.cli.targets import find_item

    with open_workspace(context).edit(name) as editor:
        found = find_item(editor.document, item)
        editor.unpin(found, slot)
    typer.echo(plain(f"Unpinned {found.id}/{slot}."))


@app.command()
def accept(context: typer.Context, name: Name, item: ItemName) -> None:
    """Make an item's suggestion its prompt."""
    from cueline.prompts import accept_suggestion

    with open_workspace(context).edit(name) as editor:
        prompt = accept_suggestion(editor, item)
    typer.echo(plain(f"prompt = {prompt}"))
