"""`cueline station`."""

import resource
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated
from urllib.parse import urlsplit

import typer

from cueline.cli.commands.serve import (
    HOST,
    PORT,
    DemandToken,
    Host,
    Port,
    RunWorker,
    usual_services,
)
from cueline.cli.common import open_workspace, plain

if TYPE_CHECKING:
    from cueline.web.server import Listening

app = typer.Typer()

# Each listener holds a file descriptor, and the database and the music need some too.
_SPARE_DESCRIPTORS = 1024


class Mode(StrEnum):
    AUDIENCE = "audience"
    ALWAYS = "always"


@app.command()
def station(
    context: typer.Context,
    music: Annotated[Path, typer.Argument(help="A folder, a playlist or a cue sheet.")],
    name: Annotated[str | None, typer.Option(help="The running order's name.")] = None,
    title: Annotated[str | None, typer.Option(help="What it is called on air.")] = None,
    mode: Annotated[Mode | None, typer.Option(help="Play for an audience, or always.")] = None,
    shuffle: Annotated[
        bool | None, typer.Option("--shuffle/--in-order", help="How the songs take turns.")
    ] = None,
    public: Annotated[bool, typer.Option("--public", help="Listening needs no token.")] = False,
    icecast: Annotated[str | None, typer.Option(metavar="URL", help="A mount to feed.")] = None,
    port: Port = PORT,
    host: Host = HOST,
    token: DemandToken = False,
    worker: RunWorker = True,
) -> None:
    """Put music on air, with spoken breaks, a stream and a console."""
    from cueline.apps.station.station import Station
    from cueline.web import server

    workspace = open_workspace(context)
    settings = workspace.config.settings("station", **_given(public=public, icecast=icecast))
    fields = _given(title=title, mode=mode) | ({} if shuffle is None else {"shuffle": shuffle})
    playing = Station(workspace, music, name=name, settings=settings, fields=fields)
    _allow_descriptors(settings.max_listeners + _SPARE_DESCRIPTORS)

    def announce(at: "Listening") -> None:
        typer.echo(f"{plain(playing.name)} is at {at.url}/stream.mp3")
        typer.echo(f"Its console is at {urlsplit(at.link)._replace(path='/station').geturl()}")
        if playing.shift is None:
            typer.echo("Another process is playing it. This one takes over if that one stops.")

    services = [*usual_services(workspace, worker=worker), playing]
    server.serve(workspace, services, host=host, port=port, demand_token=token, ready=announce)


def _given(**options: object) -> dict[str, object]:
    return {name: value for name, value in options.items() if value}


def _allow_descriptors(wanted: int) -> None:
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if 0 <= soft < wanted:
        resource.setrlimit(
            resource.RLIMIT_NOFILE, (wanted if hard < 0 else min(wanted, hard), hard)
        )
