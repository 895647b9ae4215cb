"""`worker`, `workers` and `move`."""

import os
from dataclasses import asdict
from importlib.util import find_spec
from typing import Annotated

import typer

from cueline.cli.common import AsJson, open_workspace, print_json, print_table
from cueline.errors import ConfigError, InvalidInput

app = typer.Typer()

LOCAL = "local"


@app.command()
def worker(
    context: typer.Context,
    drain: Annotated[
        float, typer.Option(min=0, metavar="SECONDS", help="How long SIGTERM lets renders finish.")
    ] = 60,
    ray: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Place workers on this Ray cluster.")
    ] = None,
    replicas: Annotated[int, typer.Option(min=1, help="With --ray: how many workers.")] = 1,
    gpus: Annotated[float, typer.Option(min=0, help="With --ray: GPUs for each.")] = 0,
) -> None:
    """Run engines and render whatever is asked, until stopped."""
    from cueline.deploy.worker_service import open_when_ready, run_until_signalled

    if ray is None and (replicas != 1 or gpus):
        raise InvalidInput("--replicas and --gpus need --ray ADDRESS.")
    if ray and not find_spec("ray"):
        raise ConfigError("Ray is not installed. Install Cueline with its `ray` extra.")
    workspace = context.with_resource(open_when_ready(context.obj))
    typer.echo(f"Working with {', '.join(workspace.roster())}. Ctrl-C stops.", err=True)
    if ray is None:
        run_until_signalled(workspace.worker(), drain)
        return
    from cueline.deploy import on_ray

    with on_ray.replicas(workspace, ray, replicas, gpus) as placed:
        run_until_signalled(placed, drain)


@app.command()
def workers(context: typer.Context, as_json: AsJson = False) -> None:
    """List each worker, its engines and when it was last heard."""
    workspace = open_workspace(context)
    running = workspace.workers()
    if as_json:
        print_json([asdict(each) for each in running])
        return
    if not running:
        typer.echo("No worker is running. Start one with `cueline worker` or `cueline serve`.")
        return
    with workspace.read() as view:
        now = view.now
    print_table(
        ("WORKER", "HOST", "PID", "HEARD", "ENGINES", "TROUBLE"),
        (
            (
                each.id,
                each.host,
                each.pid,
                f"{max(now - each.seen_at, 0):.0f} s ago",
                ", ".join(f"{engine.name} ({engine.state})" for engine in each.engines),
                each.trouble,
            )
            for each in running
        ),
    )


@app.command()
def move(
    context: typer.Context,
    database: Annotated[
        str | None, typer.Option(metavar="URL", help="A PostgreSQL URL, or `local` for SQLite.")
    ] = None,
    media: Annotated[
        str | None, typer.Option(metavar="PLACE", help="s3://bucket/prefix, a folder, or `local`.")
    ] = None,
) -> None:
    """Move the workspace to another database or media store, and verify it."""
    from rich.console import Console
    from rich.progress import Progress

    from cueline.deploy.move_store import move_workspace

    if not (database or media):
        raise InvalidInput("Say where to: --database, --media or both.")
    workspace = open_workspace(context)
    changed = ["CUELINE_DATABASE"] * bool(database) + ["CUELINE_MEDIA"] * bool(media)
    database, media = database or workspace.config.database, media or workspace.config.media
    with Progress(console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("Copying", total=None)
        moved = move_workspace(
            workspace,
            None if database == LOCAL else database,
            None if media == LOCAL else media,
            lambda done, total: bar.update(task, completed=done, total=total),
        )
    typer.echo(f"Copied and verified {moved.rows:,} rows and {moved.files:,} files.")
    typer.echo("cueline.toml names the new store.")
    for each in moved.left:
        typer.echo(f"This workspace no longer uses {each}.")
    for name in filter(os.environ.get, changed):
        typer.echo(f"{name} overrides cueline.toml: change or unset it.")
