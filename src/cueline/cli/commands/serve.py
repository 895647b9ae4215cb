"""`cueline serve`."""

from typing import TYPE_CHECKING, Annotated

import typer

from cueline.cli.common import open_workspace

if TYPE_CHECKING:
    from cueline.web.app import Service
    from cueline.workspace import Workspace

app = typer.Typer()

Port = Annotated[int, typer.Option(min=0, max=65535, help="0 takes any that is free.")]
Host = Annotated[str, typer.Option(help="Any address but loopback demands a token.")]
DemandToken = Annotated[
    bool, typer.Option("--token", help="Demand the token on loopback too, as behind a proxy.")
]
RunWorker = Annotated[bool, typer.Option(help="Render in this process.")]
PORT, HOST = 8765, "127.0.0.1"


@app.command()
def serve(
    context: typer.Context,
    port: Port = PORT,
    host: Host = HOST,
    token: DemandToken = False,
    worker: RunWorker = True,
) -> None:
    """Serve the pages and the API, and render what they ask for."""
    from cueline.web import server

    workspace = open_workspace(context)
    services = usual_services(workspace, worker=worker)
    server.serve(workspace, services, host=host, port=port, demand_token=token)


def usual_services(workspace: "Workspace", *, worker: bool = True) -> "list[Service]":
    if workspace.read_only:
        return []
    workers = [workspace.worker()] if worker else []
    return [*workers, workspace.syncing()]
