"""The commands that put a text engine's work to use: `adapt` and `breakdown`."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from cueline.cli.common import WAIT_SECONDS, Force, ItemName, Name, Wait, open_workspace, plain, say
from cueline.cli.confirmation import Yes, confirmed

app = typer.Typer()


@app.command()
def adapt(
    context: typer.Context,
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A .txt, .md or .docx file.")],
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="OUT", help="The .fountain file to write.")
    ],
    scenes: Annotated[
        int | None,
        typer.Option(metavar="COUNT", help="Take the file as an idea, for this many scenes."),
    ] = None,
    again: Annotated[
        bool, typer.Option("--again", help="Ask for a new draft, and use no earlier answer.")
    ] = False,
    yes: Yes = False,
    wait: Wait = WAIT_SECONDS,
    force: Force = False,
) -> None:
    """Draft a screenplay from a story or an idea, with a text engine."""
    from cueline.apps.storyboard.adapt import adapt
    from cueline.cli.progress import following

    workspace = open_workspace(context)
    with following(workspace, wait) as follower:
        draft = partial(adapt, workspace, file, output, scenes=scenes, again=again, force=force)
        notes = confirmed(partial(draft, wait=follower.follow), yes=yes)
    for note in notes:
        say(note)
    typer.echo(plain(f"Wrote {output}. Read it before you import it."))


@app.command()
def breakdown(
    context: typer.Context,
    name: Name,
    item: ItemName,
    accept: Annotated[bool, typer.Option("--accept", help="Set those fields.")] = False,
) -> None:
    """Show what a shot's suggested breakdown would change, or accept it."""
    from cueline.apps.storyboard.breakdown import second_opinion
    from cueline.cli.targets import find_item

    with open_workspace(context).edit(name) as editor:
        shot = find_item(editor.document, item)
        fields = second_opinion.accept(editor, shot) if accept else second_opinion.suggested(shot)
    for row in [f"{field} = {value}" for field, value in fields.items()] or ["Nothing differs."]:
        typer.echo(plain(row))
