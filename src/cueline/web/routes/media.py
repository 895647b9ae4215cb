"""The bytes of takes."""

import asyncio
import re
from enum import IntEnum
from typing import Annotated

import fastapi
from fastapi import APIRouter, Depends, Response
from fastapi.responses import FileResponse, PlainTextResponse

from cueline.core.renders.takes import Take
from cueline.errors import NotFound
from cueline.web.context import ThisWorkspace

router = APIRouter(prefix="/api/media", tags=["media"])

# A take's type may have come from a peer or an archive, so it is not simply believed.
_INERT_TYPE = re.compile(r"image/(png|jpeg|webp|gif|heic)|(audio|video)/[a-z0-9]+")
_HEADERS = {
    "Cache-Control": "private, max-age=31536000, immutable",
    "Content-Security-Policy": "default-src 'none'; img-src 'self'; media-src 'self'",
}


class Width(IntEnum):
    SMALL = 320
    MEDIUM = 640
    LARGE = 1280
    SCREEN = 1920


def _stored(
    workspace: ThisWorkspace, sha256: Annotated[str, fastapi.Path(pattern="^[0-9a-f]{64}$")]
) -> Take:
    take = workspace.find_take(sha256)
    if not take or (take.text is None and not workspace.path(take).is_file()):
        raise NotFound(f"There is no media {sha256}.")
    return take


# It is async so that requests which wait for a thumbnail hold none of the server's threads.
@router.get("/{sha256}", response_class=FileResponse)
async def read_media(
    workspace: ThisWorkspace, take: Annotated[Take, Depends(_stored)], width: Width | None = None
) -> Response:
    """A take, with ranges. With `width`, a picture is at most that wide, in sRGB and on white."""
    if take.text is not None:
        return PlainTextResponse(take.text, headers=_HEADERS)
    path = source = await asyncio.to_thread(workspace.path, take)
    inert = _INERT_TYPE.fullmatch(take.media_type)
    media_type = take.media_type if inert else "application/octet-stream"
    if width and media_type.startswith("image/"):
        from cueline.media.thumbnails import thumbnail

        pixels, folder = (take.width or 0) * (take.height or 0), workspace.cache / "thumbnails"
        path = await asyncio.wrap_future(thumbnail(source, pixels, int(width), folder))
    media_type = media_type if path == source else "image/webp"
    return FileResponse(path, media_type=media_type, headers=_HEADERS)
