"""`upload`, which fills one slot with a file, or many from a folder."""

import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cueline.cli.common import Name, counted, open_workspace, plain, say
from cueline.errors import InvalidInput, NeedsConfirmation

if TYPE_CHECKING:
    from cueline.services.upload_folder import FileMatch
    from cueline.workspace import Workspace

app = typer.Typer()


@app.command()
def upload(
    context: typer.Context,
    name: Name,
    source: Annotated[
        list[str],
        typer.Argument(
            metavar="FOLDER | ITEM SLOT FILE",
            help="A folder of drawings, recordings or clips; or an item, its slot and one file.",
        ),
    ],
    slot: Annotated[
        str | None, typer.Option(help="A folder's slot, if not frame, voice or clip.")
    ] = None,
    only: Annotated[
        str | None,
        typer.Option("--scenes", "--pages", metavar="RANGE", help="Only these, as in 3-7."),
    ] = None,
    character: Annotated[str | None, typer.Option(help="Only this speaker's lines.")] = None,
    in_order: Annotated[
        bool, typer.Option("--in-order", help="Take no number from the files' names.")
    ] = False,
    keep_silence: Annotated[
        bool, typer.Option("--keep-silence", help="Do not trim the ends of recordings.")
    ] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only show the match.")] = False,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Accept the match unasked.")] = False,
) -> None:
    """Fill slots with files of your own, and pin them."""
    workspace = open_workspace(context)
    if len(source) == 3 and not (slot or only or character or in_order or dry_run):
        _upload_one(workspace, name, *source, keep_silence=keep_silence)
        return
    if len(source) != 1:
        raise InvalidInput("Give a FOLDER, or else an ITEM, a SLOT and a FILE with no options.")
    folder = Path(source[0])
    matches = workspace.match_uploads(
        name, folder, slot=slot, only=only, character=character, in_order=in_order
    )
    _show(matches)
    if not (placed := [each for each in matches if not each.problem]):
        raise InvalidInput("No file has a place. Nothing has changed.")
    if dry_run:
        say("This was a dry run. Nothing has changed.")
        return
    question = f"Upload {counted(len(placed), 'file')} as shown?"
    if not (yes or (sys.stdin.isatty() and typer.confirm(question, err=True))):
        raise NeedsConfirmation("Nothing has changed. To upload as shown, add --yes.")
    done = workspace.upload_matched(name, folder, placed, keep_silence=keep_silence)
    _show(failed := [each for each in done if each.problem])
    used = len(done) - len(failed)
    typer.echo(f"Uploaded {used:,} of {counted(len(matches), 'file')}.")
    if failed:
        raise typer.Exit(1)


def _upload_one(
    workspace: "Workspace", name: str, item: str, slot: str, file: str, *, keep_silence: bool
) -> None:
    from cueline.cli.targets import find_item

    with workspace.read() as view:
        found = find_item(view.document(name), item)
    workspace.upload(name, found.id, slot, Path(file), keep_silence=keep_silence)
    typer.echo(plain(f"Pinned {found.id}/{slot} to {Path(file).name}."))


def _show(matches: Sequence["FileMatch"]) -> None:
    width = min(max((len(each.file) for each in matches), default=0), 40)
    left = Counter((each.item, each.slot) for each in matches)
    for each in matches:
        left[each.item, each.slot] -= 1
        how = f"by {each.rule}" + (", as a spare take" if left[each.item, each.slot] else "")
        place = f"{each.number} {each.slot}, {how}  {each.caption}"
        outcome = f"not used. {each.problem}" if each.problem else place
        typer.echo(plain(f"{each.file:{width}}  {outcome}".rstrip()))
