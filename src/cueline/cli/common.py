"""What every command needs."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Annotated, Any

import typer

from cueline.errors import InvalidInput

if TYPE_CHECKING:
    from cueline.workspace import Workspace

WAIT_SECONDS = 60
ITEM_HELP = "An id, a position such as 'scene 3 shot 2', or a character's name."

Force = Annotated[
    bool, typer.Option("--force", help="Replace the file even if it is not an earlier output.")
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Name = Annotated[str, typer.Argument(metavar="NAME", help="A document.")]
ItemName = Annotated[str, typer.Argument(metavar="ITEM", help=ITEM_HELP)]
Prefix = Annotated[
    str, typer.Argument(metavar="[PREFIX]", help="Only under NAME, NAME/ITEM or NAME/ITEM/SLOT.")
]
Wait = Annotated[
    float,
    typer.Option(
        metavar="SECONDS", min=0, help="How long to wait for an engine that is not there."
    ),
]


def open_workspace(context: typer.Context) -> "Workspace":
    """It is closed when the command ends."""
    from cueline.workspace import Workspace

    return context.with_resource(Workspace(context.obj))


def print_json(value: Any) -> None:
    import orjson

    typer.echo(orjson.dumps(value, option=orjson.OPT_INDENT_2))


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    body = [["" if cell is None else plain(str(cell)) for cell in row] for row in rows]
    cells = [headings, *body]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        typer.echo("  ".join(map(str.ljust, row, widths)).rstrip())


def plain(text: str) -> str:
    """People's text on one line, with nothing that a terminal would obey."""
    return "".join(each if each.isprintable() else " " for each in text)


def say(message: str) -> None:
    """Tell the person something, on the stream that a pipe does not carry."""
    typer.echo("\n".join(map(plain, message.split("\n"))), err=True)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def assignments(pairs: Iterable[str] | None, *, last: bool = False) -> dict[str, str]:
    """`KEY=VALUE` arguments, split at the first equals sign, or else the last."""
    split = [pair.rpartition("=") if last else pair.partition("=") for pair in pairs or ()]
    for key, sign, value in split:
        if not (key and sign):
            raise InvalidInput(f"Write {key + sign + value!r} as KEY=VALUE.")
    return {key: value for key, _, value in split}
