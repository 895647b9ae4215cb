"""`cueline engines`, with `reload` and `test`."""

import time
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cueline.cli.common import AsJson, Force, open_workspace, plain, print_json, print_table

if TYPE_CHECKING:
    from cueline.core.queue.fleet import EngineStatus

app = typer.Typer()
engines = typer.Typer()
app.add_typer(engines, name="engines")

Name = Annotated[str, typer.Argument(help="As `cueline engines` lists it.")]
Output = Annotated[Path | None, typer.Option("-o", "--output", help="Save the sample here.")]


@engines.callback(invoke_without_command=True)
def list_engines(context: typer.Context, json: AsJson = False) -> None:
    """List the engines, each with its state and the reason for it."""
    if context.invoked_subcommand:
        return
    workspace = open_workspace(context)
    found, workers = workspace.engines(), workspace.workers()
    if json:
        print_json([engine.to_json() for engine in found])
    else:
        headings = ["NAME", "TYPE", "MAKES", "MODEL", "STATE", "WORKER", "REASON"]
        rows = [headings, *map(_row, found)]
        if len(workers) < 2:
            rows = [[*row[:-2], row[-1]] for row in rows]
        print_table(rows[0], rows[1:])
    for trouble in dict.fromkeys(worker.trouble for worker in workers if worker.trouble):
        typer.echo(f"cueline: {plain(trouble)}", err=True)


@engines.command()
def reload(context: typer.Context, name: Name) -> None:
    """Re-initialise an engine in every worker. What it is rendering goes back for free."""
    workspace = open_workspace(context)
    workspace.reload_engine(name)
    running = workspace.workers()
    typer.echo(f"Reloading {name}." if running else "No worker is running, so nothing is loaded.")


@engines.command()
def test(context: typer.Context, name: Name, output: Output = None, force: Force = False) -> None:
    """Make one real sample, or say what is wrong."""
    from cueline.services.engine_tests import described_sample

    workspace = open_workspace(context)
    is_stream = output and (output.is_char_device() or output.is_fifo())
    if output and not is_stream:
        workspace.check_output(output, force=force)
    started = time.monotonic()
    sample = workspace.test_engine(name)
    seconds = time.monotonic() - started
    typer.echo(plain(f"{name} made {described_sample(sample)} in {seconds:.1f} s."))
    if output:
        text = sample.text
        with nullcontext(output) if is_stream else workspace.output(output, force=force) as file:
            file.write_bytes(workspace.path(sample).read_bytes() if text is None else text.encode())


def _row(engine: "EngineStatus") -> list[str]:
    models = engine.offer.models
    more = f" (+{len(models) - 1})" if len(models) > 1 else ""
    return [
        engine.name,
        engine.type,
        engine.capability + (" (default)" if engine.default else ""),
        "".join(models[:1]) + more,
        engine.state,
        engine.worker or "",
        engine.reason or (f"holds {engine.loaded}" if engine.loaded else ""),
    ]
