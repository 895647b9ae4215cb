"""Many files at once: first where they would go, by their names, and then the files."""

from dataclasses import replace
from typing import Annotated

from fastapi import APIRouter, File, Form, UploadFile
from pydantic import Field

from cueline.errors import InvalidInput
from cueline.services.upload_folder import MAX_FILES, FileMatch
from cueline.web.context import ThisWorkspace
from cueline.web.guard import MEGABYTE, accepts
from cueline.web.shapes import Body

router = APIRouter(prefix="/api/documents/{name}/uploads", tags=["slots"])

MAX_FOLDER_BYTES = 1024 * MEGABYTE


class FileNames(Body):
    files: list[Annotated[str, Field(max_length=1024)]] = Field(max_length=MAX_FILES)
    slot: str | None = None
    only: str | None = None
    character: str | None = None
    in_order: bool = False


@router.post("/match")
def match_uploads(workspace: ThisWorkspace, name: str, body: FileNames) -> list[FileMatch]:
    """Where each of these files would go, or why it would not. Nothing is changed."""
    return workspace.match_uploads(name, body.files, **body.model_dump(exclude={"files"}))


@router.post("")
@accepts(MAX_FOLDER_BYTES)
def upload_files(
    workspace: ThisWorkspace,
    name: str,
    file: Annotated[list[UploadFile], File()],
    to: Annotated[list[str], Form(description="`ITEM/SLOT`, for each file.")],
    keep_silence: Annotated[bool, Form()] = False,
) -> list[FileMatch]:
    """Pin each file to its slot, in one edit. One that cannot be used has a `problem`."""
    places = [each.partition("/")[::2] for each in to]
    if len(places) != len(file):
        raise InvalidInput("Send one `to` for each file.")
    # The names are only given back, so none of them reaches the disk.
    with workspace.uploaded([(f"{n}", each.file) for n, each in enumerate(file)]) as first:
        matches = [FileMatch(f"{n}", *place) for n, place in enumerate(places)]
        done = workspace.upload_matched(name, first.parent, matches, keep_silence=keep_silence)
    return [
        replace(match, file=each.filename or "") for match, each in zip(done, file, strict=True)
    ]
