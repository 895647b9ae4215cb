"""The `cueline` command."""

import atexit
import gc
import io
import pkgutil
import sys
from importlib import import_module
from pathlib import Path
from typing import Annotated

import typer

from cueline.cli import commands
from cueline.cli.common import say
from cueline.errors import CuelineError
from cueline.plugins import application_parts

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)


@app.callback()
def choose_workspace(
    context: typer.Context,
    folder: Annotated[
        Path, typer.Option("-C", metavar="DIR", help="The workspace, if not this folder.")
    ] = Path(),
) -> None:
    """Turns scripts into media, and keeps it right while people edit and engines come and go."""
    context.obj = folder


# The everyday commands lead the help.
_FOUND = [module.name for module in pkgutil.iter_modules(commands.__path__)]
for module in dict.fromkeys(["render", "state", *_FOUND]):
    app.add_typer(import_module(f"{commands.__name__}.{module}").app)
for _commands in application_parts("commands", skip_broken=True):
    app.add_typer(_commands)


def main() -> None:
    # A short command would spend a fifth of its time searching modules and documents for garbage.
    gc.set_threshold(50_000, 2, 4)
    atexit.register(gc.freeze)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A script may hold characters that the terminal's encoding lacks.
        sys.stdout.reconfigure(errors="replace")
    try:
        app()
    except CuelineError as error:
        say(f"cueline: {error}")
        sys.exit(1)
    except OSError as error:
        say(f"cueline: {error.filename or 'the system says'}: {error.strerror or error}.")
        sys.exit(1)
