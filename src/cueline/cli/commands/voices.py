"""A document's voices."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from cueline.cli.common import AsJson, Name, open_workspace, print_json, print_table, say

if TYPE_CHECKING:
    from cueline.services.voices import CastRole

app = typer.Typer()

_MENU = ("VOICE", "LANGUAGE", "SEX", "ID")
_ELSEWHERE = "Move to another engine with `cueline switch --to`, or upload recordings."


@app.command()
def voices(
    context: typer.Context,
    name: Name,
    character: Annotated[
        str | None,
        typer.Argument(metavar="[CHARACTER]", help="List the voices that this one could have."),
    ] = None,
    recast: Annotated[
        bool, typer.Option("--recast", help="Cast everyone again, but for voices that you picked.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """List who has which voice, or cast them again."""
    from cueline.services.voices import roles

    workspace = open_workspace(context)
    if recast:
        workspace.recast(name)
    if character:
        menu = workspace.voices(name, character)
        rows = [(each.name, each.locale, each.sex, each.id) for each in menu.voices]
        return print_json(asdict(menu)) if as_json else print_table(_MENU, rows)
    cast = roles(workspace.document(name))
    if as_json:
        return print_json([asdict(role) for role in cast])
    print_table(("WHO", "SPEAKS", "VOICE", "ID"), map(_row, cast))
    if role := next((role for role in cast if role.lacks_voice), None):
        menu = workspace.voices(name, role.item)
        mend = "--recast gives one." if menu.voices else f"Nor has {menu.model}. {_ELSEWHERE}"
        say(f"{role.name} has no voice that speaks {role.language}. {mend}")
    return None


def _row(role: "CastRole") -> tuple[str | None, ...]:
    voice = (role.voice.name, role.voice.id) if role.voice else (None, None)
    return role.name, role.language, *voice
