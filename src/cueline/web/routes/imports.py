"""Imports what is uploaded. A request never names a path or an address to read from."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

from fastapi import APIRouter, File, Form, UploadFile

from cueline.formats.reimport import ImportReport
from cueline.web.context import ThisWorkspace
from cueline.web.guard import MEGABYTE, accepts
from cueline.web.uploads import lay_out

router = APIRouter(prefix="/api/imports", tags=["imports"])

MAX_IMPORT_BYTES = 1024 * MEGABYTE


@router.post("")
@accepts(MAX_IMPORT_BYTES)
def import_files(
    workspace: ThisWorkspace,
    file: Annotated[list[UploadFile], File(description="The script, then any files it names.")],
    name: Annotated[str | None, Form()] = None,
    kind: Annotated[str | None, Form()] = None,
    option: Annotated[list[str] | None, Form(description="Each as `KEY=VALUE`.")] = None,
) -> list[ImportReport]:
    """Create or update a document. Sending the same file again changes nothing."""
    options = {key: value for key, _, value in (each.rpartition("=") for each in option or ())}
    with TemporaryDirectory(prefix="upload-", dir=workspace.state) as holder:
        path = lay_out(file, Path(holder))
        return list(
            workspace.import_file(path, name=name, kind=kind, options=options, uploaded=True)
        )
