"""`cancel`, `retry`, `check` and `gc`."""

from functools import partial
from typing import Annotated

import typer

from cueline.cli.common import AsJson, Prefix, counted, open_workspace, plain, print_json, say
from cueline.cli.confirmation import Yes, confirmed

app = typer.Typer()


@app.command()
def cancel(context: typer.Context, prefix: Prefix = "") -> None:
    """Cancel unfinished renders, at their engines too."""
    typer.echo(f"Cancelled {counted(len(open_workspace(context).cancel(prefix)), 'render')}.")


@app.command()
def retry(context: typer.Context, prefix: Prefix = "", yes: Yes = False) -> None:
    """Ask again for failed renders, with the same settings."""
    workspace = open_workspace(context)
    asked = confirmed(partial(workspace.retry, prefix), yes=yes)
    typer.echo(f"Asked again for {counted(len(asked), 'render')}.")
    if asked and not workspace.workers():
        say("No worker is running. `cueline render NAME` or `cueline worker` will do them.")


@app.command()
def check(
    context: typer.Context,
    deep: Annotated[
        bool, typer.Option("--deep", help="Also read every media file, and check its hash.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Audit the workspace, and exit non-zero on a breach."""
    breaches = open_workspace(context).check(deep=deep)
    if as_json:
        print_json(breaches)
    else:
        lines = [plain(f"{each.promise}: {each.subject}: {each.problem}") for each in breaches]
        typer.echo("\n".join(lines) or "Every promise holds.")
    raise typer.Exit(bool(breaches))


@app.command()
def gc(
    context: typer.Context,
    old_takes: Annotated[
        bool,
        typer.Option("--old-takes", help="Also forget rendered takes that no slot points at."),
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Remove caches, and media over an hour old that no take has."""
    collected = open_workspace(context).gc(old_takes=old_takes)
    if as_json:
        print_json(collected)
    else:
        typer.echo(
            f"Cleared the caches, forgot {counted(collected.takes, 'take')} and removed "
            f"{counted(collected.files, 'file')} ({collected.bytes / 1e6:,.1f} MB)."
        )
