"""Imports what is uploaded. A request never names a path or an address to read from."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from typing import Annotated

from fastapi import APIRouter, File, Form, UploadFile

from cueline.formats.reimport import ImportReport
from cueline.web.context import ThisWorkspace
from cueline.web.guard import MEGABYTE, accepts
from cueline.workspace import Workspace

router = APIRouter(prefix="/api/imports", tags=["imports"])

MAX_IMPORT_BYTES = 1024 * MEGABYTE


@dataclass
class Imported(ImportReport):
    """`unused` names the files, beside the script, that no slot of the document holds."""

    unused: list[str] = field(default_factory=list)


@router.post("")
@accepts(MAX_IMPORT_BYTES)
def import_files(
    workspace: ThisWorkspace,
    file: Annotated[list[UploadFile], File(description="The script, then any files it names.")],
    name: Annotated[str | None, Form()] = None,
    kind: Annotated[str | None, Form()] = None,
    option: Annotated[list[str] | None, Form(description="Each as `KEY=VALUE`.")] = None,
    replace: Annotated[bool, Form(description="Accept a file that seems unrelated.")] = False,
    dry_run: Annotated[bool, Form(description="Only report what would change.")] = False,
    confirm: Annotated[bool, Form(description="Allow over 20 runs with an API key.")] = False,
) -> list[Imported]:
    """Create or update a document. Sending the same file again changes nothing."""
    options = {key: value for key, _, value in (each.rpartition("=") for each in option or ())}
    with workspace.uploaded([(each.filename or "", each.file) for each in file]) as path:
        reports = workspace.import_file(
            path,
            name=name,
            kind=kind,
            options=options,
            uploaded=True,
            replace=replace,
            dry_run=dry_run,
            confirm=confirm,
        )
        unused = [] if dry_run else _unused(workspace, reports, file if path.is_dir() else file[1:])
    names = [each.name for each in fields(ImportReport)]
    return [Imported(**{n: getattr(each, n) for n in names}, unused=unused) for each in reports]


def _unused(
    workspace: Workspace, reports: Sequence[ImportReport], files: Sequence[UploadFile]
) -> list[str]:
    if not files:
        return []
    items = (item for report in reports for item in workspace.document(report.name).everything())
    held = {take.sha256 for item in items for slot in item.spec.slots for take in item.takes(slot)}
    return [each.filename or "" for each in files if _sha256(each) not in held]


def _sha256(upload: UploadFile) -> str:
    upload.file.seek(0)
    return hashlib.sha256(upload.file.read()).hexdigest()
