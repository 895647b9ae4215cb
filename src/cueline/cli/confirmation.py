"""Asks the person at the terminal before many runs on an engine with an API key."""

import sys
from collections.abc import Callable
from typing import Annotated, TypeVar

import typer

from cueline.cli.common import plain
from cueline.errors import NeedsConfirmation

T = TypeVar("T")

Yes = Annotated[
    bool, typer.Option("--yes", "-y", help="Allow over 20 runs on engines with an API key.")
]


def confirmed(ask: Callable[..., T], *, yes: bool) -> T:
    """`ask` is a use case that takes `confirm`."""
    try:
        return ask(confirm=yes)
    except NeedsConfirmation as bill:
        if not (sys.stdin.isatty() and typer.confirm(plain(f"{bill} Go on?"), err=True)):
            raise NeedsConfirmation(
                f"{bill} Nothing was asked for. To confirm, add --yes."
            ) from None
    return ask(confirm=True)
