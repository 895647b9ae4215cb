"""Answers other workspaces. The messages are gzipped JSON, and are for Cueline alone."""

from typing import Annotated

from fastapi import APIRouter, Depends, Path, Request, Response

from cueline.config import read_config
from cueline.errors import ConfigError
from cueline.media.intake import MAX_MEDIA_BYTES
from cueline.sync.messages import MAX_MESSAGE_BYTES, Exchange, Hashes, Hello, pack, unpack
from cueline.sync.peers import configured_peers, peer_with_token
from cueline.sync.server import Answerer
from cueline.web.context import ThisWorkspace
from cueline.web.guard import accepts, bearer, is_owner, own_token
from cueline.web.problems import Unauthorized

router = APIRouter(prefix="/api/sync", include_in_schema=False)

_BYTES = "application/octet-stream"


def _answerer(request: Request, workspace: ThisWorkspace) -> Answerer:
    """The config is read each time, so a token that is withdrawn stops working at once."""
    if token := bearer(request):
        try:
            peers = configured_peers(read_config(workspace.folder))
        except ConfigError:
            # Its message may quote the config, and the caller is not known yet.
            raise ConfigError("This server's cueline.toml has a mistake in it.") from None
        if caller := peer_with_token(peers, token):
            return workspace.answer_sync(caller)
    if not is_owner(request):
        raise Unauthorized("This server needs its own token, or that of one of its [peers].")
    return workspace.answer_sync()


ForCaller = Annotated[Answerer, Depends(_answerer)]


async def _body(request: Request, _admitted: ForCaller) -> bytes:
    return await request.body()


Body = Annotated[bytes, Depends(_body)]
Sha256 = Annotated[str, Path(pattern=r"^[0-9a-f]{64}$")]


@router.post("/hello")
@own_token
def sync_hello(answerer: ForCaller, body: Body) -> Response:
    return Response(pack(answerer.hello(unpack(Hello, body))), media_type=_BYTES)


@router.post("/lacking")
@own_token
@accepts(MAX_MESSAGE_BYTES)
def sync_lacking(answerer: ForCaller, body: Body) -> Response:
    return Response(pack(answerer.lacking(unpack(Hashes, body))), media_type=_BYTES)


@router.post("/exchange")
@own_token
@accepts(MAX_MESSAGE_BYTES)
def sync_exchange(answerer: ForCaller, body: Body) -> Response:
    return Response(pack(answerer.exchange(unpack(Exchange, body))), media_type=_BYTES)


@router.put("/media/{sha256}", status_code=204)
@own_token
@accepts(MAX_MEDIA_BYTES)
def sync_put_media(answerer: ForCaller, sha256: Sha256, body: Body) -> None:
    answerer.put_media(sha256, body)


@router.get("/media/{sha256}")
@own_token
def sync_get_media(answerer: ForCaller, sha256: Sha256) -> Response:
    return Response(answerer.get_media(sha256), media_type=_BYTES)
