"""What every command needs."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Annotated, Any

import typer

if TYPE_CHECKING:
    from cueline.workspace import Workspace

AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]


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
