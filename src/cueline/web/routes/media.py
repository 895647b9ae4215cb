"""The bytes of takes."""

import re
from enum import IntEnum
from pathlib import Path
from typing import Annotated

import fastapi
from fastapi import APIRouter, Response
from fastapi.responses import FileResponse, PlainTextResponse

from cueline.core.renders.takes import find_take
from cueline.errors import NotFound
from cueline.store.files import make_folder, replacing
from cueline.web.context import ThisWorkspace

router = APIRouter(prefix="/api/media", tags=["media"])

# A take's type may have come from a peer or an archive, so it is not simply believed.
_INERT_TYPE = re.compile(r"image/(png|jpeg|webp|gif)|(audio|video)/[a-z0-9]+")
_HEADERS = {
    "Cache-Control": "private, max-age=31536000, immutable",
    "Content-Security-Policy": "default-src 'none'; img-src 'self'; media-src 'self'",
}


class Width(IntEnum):
    SMALL = 320
    MEDIUM = 640
    LARGE = 1280


@router.get("/{sha256}", response_class=FileResponse)
def read_media(
    workspace: ThisWorkspace,
    sha256: Annotated[str, fastapi.Path(pattern="^[0-9a-f]{64}$")],
    width: Width | None = None,
) -> Response:
    """A take, with ranges. With `width`, a picture that is wider is scaled down to it."""
    with workspace.read() as view:
        take = find_take(view.transaction, sha256)
    if take and take.text is not None:
        return PlainTextResponse(take.text, headers=_HEADERS)
    if not take or not (path := workspace.path(take)).is_file():
        raise NotFound(f"There is no media {sha256}.")
    inert = _INERT_TYPE.fullmatch(take.media_type)
    media_type = take.media_type if inert else "application/octet-stream"
    if width and media_type.startswith("image/") and (take.width or 0) > width:
        scaled = workspace.store.cache / "thumbnails" / f"{sha256}-{width}.webp"
        path, media_type = _thumbnail(path, scaled, width), "image/webp"
    return FileResponse(path, media_type=media_type, headers=_HEADERS)


def _thumbnail(source: Path, path: Path, width: int) -> Path:
    from PIL import Image, ImageOps

    if not path.exists():
        make_folder(path.parent)
        with Image.open(source) as picture, replacing(path) as partial:
            upright = ImageOps.exif_transpose(picture).convert("RGBA")
            upright.thumbnail((width, 4 * width))
            upright.save(partial, quality=85, method=2)
    return path
