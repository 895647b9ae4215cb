"""`cueline sync`."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from cueline.cli.common import AsJson, open_workspace, plain, print_json
from cueline.errors import CuelineError, InvalidInput

if TYPE_CHECKING:
    from cueline.sync.client import SyncResult, Transferred

app = typer.Typer()


@app.command()
def sync(
    context: typer.Context,
    url: Annotated[
        str | None,
        typer.Argument(help="A `cueline serve`, or a name from [peers]. Without it, all of those."),
    ] = None,
    names: Annotated[
        list[str] | None, typer.Argument(help="Documents. Without any, all that are shared.")
    ] = None,
    token: Annotated[
        str | None, typer.Option(envvar="CUELINE_PEER_TOKEN", help="The token for that URL.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Exchange changes and takes with another workspace, in both directions."""
    from cueline.sync.peers import configured_peers, peer_at

    workspace = open_workspace(context)
    listed = configured_peers(workspace.config)
    peers = [peer_at(listed, url, token)] if url else [peer for peer in listed if peer.url]
    if not peers:
        raise InvalidInput("Give a peer's URL, or list one under [peers] in cueline.toml.")

    rows, failed = [], False
    for peer in peers:
        try:
            for outcome in workspace.sync(peer, names or ()):
                rows.append({"peer": peer.name, **asdict(outcome)})
                if outcome.error:
                    failed = True
                    _complain(f"{outcome.name}: {outcome.error}")
                elif not as_json:
                    typer.echo(plain(_summary(outcome, peer.name)))
        except CuelineError as error:
            failed = True
            _complain(str(error))
    if as_json:
        print_json(rows)
    elif not (rows or failed):
        typer.echo("There are no shared documents yet.")
    raise typer.Exit(int(failed))


def _complain(message: str) -> None:
    typer.echo(f"cueline: {plain(message)}", err=True)


def _summary(outcome: "SyncResult", peer: str) -> str:
    ways = (("sent", _counted(outcome.sent)), ("received", _counted(outcome.received)))
    moved = "; ".join(f"{way} {what}" for way, what in ways if what)
    line = f"{outcome.name} is in step with {peer}" + (f": {moved}." if moved else ".")
    if outcome.conflicts:
        line += f" It has {_count(outcome.conflicts, 'conflict')}: see `cueline conflicts`."
    return line


def _counted(moved: "Transferred") -> str:
    counts = ((moved.items, "item"), (moved.takes, "take"), (moved.files, "file"))
    return ", ".join(_count(number, noun) for number, noun in counts if number)


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
