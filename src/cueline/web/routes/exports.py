"""Start an export, follow it, and download it."""

from typing import Annotated

from fastapi import APIRouter, Depends, Request
from fastapi.responses import FileResponse

from cueline.errors import Conflict
from cueline.web.exports import ExportJob, ExportRequest, Exports, ExportState
from cueline.web.idempotency import Idempotent

router = APIRouter(prefix="/api", tags=["exports"])


async def _exports(request: Request) -> Exports:
    exports: Exports = request.app.state.exports
    return exports


TheExports = Annotated[Exports, Depends(_exports)]


@router.post("/documents/{name}/exports", status_code=202)
def start_export(
    exports: TheExports, name: str, body: ExportRequest, attempt: Idempotent
) -> ExportJob:
    return exports.start(name, body, attempt)


@router.get("/exports/{export}")
async def read_export(exports: TheExports, export: str) -> ExportJob:
    return exports.find(export)


@router.delete("/exports/{export}", status_code=204)
def discard_export(exports: TheExports, export: str) -> None:
    exports.discard(exports.find(export))


@router.get("/exports/{export}/file", response_class=FileResponse)
def download_export(exports: TheExports, export: str) -> FileResponse:
    job = exports.find(export)
    if job.state is not ExportState.DONE:
        raise Conflict(job.reason or "This export is still running.")
    path = exports.path(job)
    return FileResponse(path, filename=path.name, media_type="application/octet-stream")
