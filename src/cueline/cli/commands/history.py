"""Looking back over a document's changes, and taking them back."""

from datetime import datetime
from typing import TYPE_CHECKING, Annotated, Any

import typer

from cueline.cli.common import AsJson, Name, open_workspace, plain, print_json, print_table

if TYPE_CHECKING:
    from cueline.core.history.diff import Difference
    from cueline.core.history.undo import Reversed
    from cueline.core.renders.takes import Take

app = typer.Typer()

_POINT_HELP = "A version, or the number of an entry."
_SIGNS = {"added": "+", "removed": "-", "moved": ">", "changed": "~"}

NewName = Annotated[str, typer.Argument(metavar="NEW", help="A name that no document has.")]
Point = Annotated[str, typer.Argument(metavar="LABEL", help=_POINT_HELP)]


@app.command()
def history(
    context: typer.Context,
    name: Name,
    most: Annotated[int, typer.Option(metavar="N", min=1, max=10**9, help="How many.")] = 30,
    versions: Annotated[bool, typer.Option("--versions", help="List only the versions.")] = False,
    as_json: AsJson = False,
) -> None:
    """List a document's changes, newest first."""
    past = open_workspace(context).history(name)
    entries = past.versions() if versions else past.entries(most=most)
    if as_json:
        print_json(entries)
        return
    rows = [
        (each.number, _when(each.at), each.sentence + (" (undone)" if each.undone else ""))
        for each in entries
    ]
    print_table(("ENTRY", "WHEN", "WHAT"), rows)


@app.command()
def undo(
    context: typer.Context,
    name: Name,
    entry: Annotated[
        int | None,
        typer.Option(metavar="NUMBER", help="Take back this entry instead, even a peer's."),
    ] = None,
) -> None:
    """Take back the last change made here. What was changed since is left alone."""
    _tell(open_workspace(context).history(name).undo(entry))


@app.command()
def redo(context: typer.Context, name: Name) -> None:
    """Make the change that was last undone again."""
    _tell(open_workspace(context).history(name).redo())


@app.command()
def version(
    context: typer.Context,
    name: Name,
    label: Annotated[str, typer.Argument(metavar="LABEL", help="Such as 'table read'.")],
    remove: Annotated[bool, typer.Option("--remove", help="Forget this version.")] = False,
) -> None:
    """Name a document's present state, to compare with or go back to."""
    past = open_workspace(context).history(name)
    if remove:
        past.forget_version(label)
    else:
        past.name_version(label)
    typer.echo(plain(f"{name} {'no longer has' if remove else 'now has'} the version {label!r}."))


@app.command()
def diff(
    context: typer.Context,
    name: Name,
    old: Point,
    new: Annotated[
        str | None, typer.Argument(metavar="[LABEL]", help="Another. With none, the present.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Show what has changed since a version, or between two."""
    differences = open_workspace(context).history(name).diff(old, new)
    if as_json:
        print_json(differences)
        return
    lines = [line for each in differences for line in _lines(each)]
    typer.echo("\n".join(map(plain, lines or ["Nothing has changed."])))


@app.command()
def revert(context: typer.Context, name: Name, label: Point) -> None:
    """Go back to a version. This is a change like any other, and can be undone."""
    _tell(open_workspace(context).history(name).revert(label))


@app.command()
def duplicate(context: typer.Context, name: Name, new: NewName) -> None:
    """Copy a document. The copy shares its takes, so nothing is rendered or stored again."""
    open_workspace(context).duplicate(name, new)
    typer.echo(plain(f"Copied {name} to {new}."))


@app.command()
def rename(context: typer.Context, name: Name, new: NewName) -> None:
    """Give a document another name. Its renders, volumes, script and peers follow."""
    open_workspace(context).rename(name, new)
    typer.echo(plain(f"Renamed {name} to {new}."))


def _tell(done: "Reversed") -> None:
    others = [f"Also kept {each.summary}." for each in done.kept[1:]]
    typer.echo("\n".join(map(plain, [done.summary, *others])))


def _when(at: float) -> str:
    return f"{datetime.fromtimestamp(at).astimezone():%Y-%m-%d %H:%M}"


def _lines(difference: "Difference") -> list[str]:
    heading = f"{_SIGNS[difference.fate]} {difference.where or 'the document'}"
    pairs: dict[str, list[Any]] = {
        **{name: list(map(repr, pair)) for name, pair in difference.fields.items()},
        **{slot: list(map(_take, pair)) for slot, pair in difference.takes.items()},
    }
    sides = {"added": slice(1, 2), "removed": slice(0, 1)}.get(difference.fate, slice(2))
    return [
        heading + (f", from {difference.was}" if difference.was else ""),
        *(f"    {name}: {' -> '.join(pair[sides])}" for name, pair in pairs.items()),
    ]


def _take(take: "Take | None") -> str:
    return f"take {take.sha256[:10]}" if take else "no take"
