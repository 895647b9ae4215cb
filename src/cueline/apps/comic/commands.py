"""`volume`, which collects comics, and `finals`, which asks for their finished art."""

from functools import partial
from typing import Annotated

import typer

from cueline.cli.common import WAIT_SECONDS, Name, Wait, counted, open_workspace, plain
from cueline.cli.confirmation import Yes, confirmed
from cueline.errors import RenderFailed

app = typer.Typer()


@app.command()
def volume(
    context: typer.Context,
    name: Annotated[str, typer.Argument(metavar="NAME", help="The volume, new or not.")],
    comics: Annotated[list[str], typer.Argument(metavar="COMIC...", help="In reading order.")],
    title: Annotated[str | None, typer.Option(help="For its covers.")] = None,
    number: Annotated[str | None, typer.Option(help="For its covers.")] = None,
) -> None:
    """Collect comics in a volume, which has covers of its own."""
    from cueline.apps.comic.kind import VOLUME
    from cueline.apps.comic.volumes import collect

    given = {"title": title, "number": number}
    with open_workspace(context).edit(name, VOLUME) as editor:
        collect(editor, comics, {key: value for key, value in given.items() if value is not None})
    typer.echo(plain(f"{name} collects {counted(len(set(comics)), 'comic')}."))


@app.command()
def finals(
    context: typer.Context,
    name: Name,
    only: Annotated[
        str | None,
        typer.Option("--pages", metavar="RANGE", help="Only these, as in 3-7 or 1,4,9-."),
    ] = None,
    yes: Yes = False,
    wait: Wait = WAIT_SECONDS,
) -> None:
    """Render the final art of a comic or a volume. Exports then use it."""
    from cueline.apps.comic.finals import ask_finals
    from cueline.cli.progress import following
    from cueline.formats.exporting import described

    workspace = open_workspace(context)
    ask = partial(workspace.spend, lambda write: ask_finals(write.editor(name), only))
    asked = confirmed(ask, yes=yes)
    with following(workspace, wait) as follower:
        if gaps := follower.follow(name, asked):
            raise RenderFailed(f"Some finals could not be rendered:\n{described(gaps)}")
    typer.echo(plain(f"{name}: {counted(len(asked), 'final')} rendered"))
