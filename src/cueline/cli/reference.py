"""Prints docs/commands.md, from the commands' own help."""

from collections.abc import Iterator
from typing import Any

import typer

from cueline.cli.main import app

_INTRODUCTION = """\
# Commands

Commands work on the workspace in the current folder, or in `-C DIR`, which goes before the
command. Other paths are always taken from the current folder. Results go to standard output, and
progress, notes and errors to standard error.

| Exit status | Means |
|---|---|
| 0 | It was done |
| 1 | It was refused or it failed, and the message says why |
| 2 | The command line is wrong |
| 130 | It was stopped, and finished work is kept |

To write this page again: `python -m cueline.cli.reference > docs/commands.md`
"""
_WIDTH = 98


def reference() -> str:
    sections = _sections(typer.main.get_command(app), "cueline", None)
    return "\n".join([_INTRODUCTION, *sections])


def _sections(command: Any, name: str, parent: Any) -> Iterator[str]:
    context = command.context_class(
        command, parent, name, terminal_width=_WIDTH, max_content_width=_WIDTH
    )
    yield f"## {context.command_path}\n\n```text\n{command.get_help(context)}\n```\n"
    for child_name, child in getattr(command, "commands", {}).items():
        if not child.hidden:
            yield from _sections(child, child_name, context)


if __name__ == "__main__":
    print(reference(), end="")
