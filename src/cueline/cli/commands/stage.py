"""Directing the shots and panels that the stage draws."""

from pathlib import Path
from typing import Annotated

import typer

from cueline.cli.common import AsJson, Force, Name, open_workspace, plain, print_json, print_table
from cueline.errors import InvalidInput

app = typer.Typer()

_SHOWN = ("character", "pose", "expression", "facing")


@app.command()
def stage(
    context: typer.Context,
    name: Name,
    item: Annotated[
        str, typer.Argument(metavar="ITEM", help="An id, or a position such as 'scene 3 shot 2'.")
    ],
    direction: Annotated[
        str, typer.Argument(metavar="[DIRECTION]", help="Such as 'low angle, Walter sits'.")
    ] = "",
    reset: Annotated[bool, typer.Option("--reset", help="First go back to the rules.")] = False,
    output: Annotated[
        Path | None, typer.Option("-o", metavar="FILE", help="Write the frame, as .png or .svg.")
    ] = None,
    force: Force = False,
    as_json: AsJson = False,
) -> None:
    """Direct a shot or a panel in words, and say how it is staged."""
    from cueline.stage.draw.raster import png

    workspace = open_workspace(context)
    if output:
        if output.suffix.lower() not in (".png", ".svg"):
            raise InvalidInput(f"A frame is written as .png or .svg, not as {output.name!r}.")
        workspace.check_output(output, force=force)
    shot = workspace.stage(name, item)
    staged = shot.direct(direction, reset=reset) if direction or reset else shot.view()
    if output:
        with workspace.output(output, force=force) as path:
            drawn = staged.frame()
            path.write_bytes(png(drawn) if output.suffix.lower() == ".png" else drawn.encode())
    told = staged.report()
    if as_json:
        return print_json(told)
    over = f", over {told['over']}'s shoulder" if told["over"] else ""
    typer.echo(plain(f"{told['size']}, {told['angle']}, {told['camera']['lens']} mm{over}"))
    if told["figures"]:
        rows = ([each[column] for column in _SHOWN] for each in told["figures"])
        print_table([column.upper() for column in _SHOWN], rows)
    return None
