"""`render`, and its first and last steps alone: `import` and `export`."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from cueline.cli.common import (
    WAIT_SECONDS,
    AsJson,
    Force,
    Name,
    Wait,
    assignments,
    open_workspace,
    print_json,
)
from cueline.cli.confirmation import Yes, confirmed

app = typer.Typer()

NewName = Annotated[
    str | None,
    typer.Option("--name", metavar="NAME", help="The document's name, if not the file's stem."),
]
Kind = Annotated[
    str | None,
    typer.Option(
        "--kind", metavar="KIND", help="The kind of document, if a file could be several."
    ),
]
Assignments = Annotated[
    list[str] | None,
    typer.Option("--option", metavar="KEY=VALUE", help="A setting of the importer or exporter."),
]
Only = Annotated[
    str | None,
    typer.Option(
        "--scenes", "--pages", "--tracks", metavar="RANGE", help="Only these, as in 3-7 or 1,4,9-."
    ),
]
Draft = Annotated[
    bool, typer.Option("--draft", help="Export even if takes are missing, with the gaps marked.")
]
_OUTPUT = typer.Option("--output", "-o", metavar="OUT", help="The file to write, by its suffix.")


@app.command()
def render(
    context: typer.Context,
    target: Annotated[str, typer.Argument(metavar="FILE|NAME", help="A script or a document.")],
    output: Annotated[Path | None, _OUTPUT] = None,
    watch: Annotated[
        bool, typer.Option("--watch", help="Do it again whenever the file or document changes.")
    ] = False,
    only: Only = None,
    draft: Draft = False,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Change nothing: say what would be imported and run.")
    ] = False,
    yes: Yes = False,
    wait: Wait = WAIT_SECONDS,
    no_worker: Annotated[
        bool, typer.Option("--no-worker", help="Leave the rendering to workers that are running.")
    ] = False,
    name: NewName = None,
    kind: Kind = None,
    option: Assignments = None,
    force: Force = False,
) -> None:
    """Import or update, render what is missing or stale, and export."""
    from cueline.cli.build import Build
    from cueline.cli.delivery import Delivery
    from cueline.cli.progress import following
    from cueline.formats.options import Options

    options = Options(assignments(option, last=True), export_follows=bool(output))
    workspace = open_workspace(context)
    delivery = Delivery(workspace, output, only, draft, options, force) if output else None
    build = Build(workspace, target, name, kind, options, only, delivery, yes)
    if dry_run:
        build.estimate()
        return
    with following(workspace, wait, work=not no_worker) as follower:
        if watch:
            build.watch(follower)
        else:
            build.run(follower)


@app.command("import")
def import_file(
    context: typer.Context,
    file: Annotated[str, typer.Argument(metavar="FILE", help="A file, folder or address.")],
    name: NewName = None,
    kind: Kind = None,
    option: Assignments = None,
    dry_run: Annotated[
        bool,
        typer.Option("--dry-run", help="Only say what would change, and what work is unplaced."),
    ] = False,
    replace: Annotated[
        bool, typer.Option("--replace", help="Update the document even from an unrelated file.")
    ] = False,
    yes: Yes = False,
    as_json: AsJson = False,
) -> None:
    """Create a document from a file, or update it in place."""
    from cueline.cli.reports import tell_import

    options, workspace = assignments(option, last=True), open_workspace(context)
    bring = partial(workspace.import_file, file, name=name, kind=kind, options=options)
    reports = confirmed(partial(bring, replace=replace, dry_run=dry_run), yes=yes)
    if as_json:
        print_json(list(reports))
        return
    for report in reports:
        tell_import(report, dry_run=dry_run)


@app.command()
def export(
    context: typer.Context,
    name: Name,
    output: Annotated[Path, _OUTPUT],
    only: Only = None,
    draft: Draft = False,
    option: Assignments = None,
    force: Force = False,
) -> None:
    """Write a document out with the takes that it has."""
    from cueline.cli.delivery import Delivery
    from cueline.formats.options import Options

    options = Options(assignments(option, last=True))
    delivery = Delivery(open_workspace(context), output, only, draft, options, force)
    delivery.check(name)
    delivery.write(name)
