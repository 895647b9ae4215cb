"""Exports that run in the background and wait to be downloaded. They last as long as the server."""

import logging
import re
import secrets
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import Self

from pydantic import Field

from cueline.errors import Conflict, CuelineError, InvalidInput, NotFound
from cueline.formats.registry import exporter_for
from cueline.services.repeats import require_same
from cueline.web.idempotency import Attempt
from cueline.web.reasons import page_reason
from cueline.web.shapes import Body
from cueline.workspace import Workspace

KEPT_EXPORTS = 20
_AT_ONCE = 2

log = logging.getLogger(__name__)


class ExportRequest(Body):
    format: str = Field(pattern="^[a-z0-9]{1,16}$", description="A suffix, such as `mp4`.")
    only: str | None = Field(default=None, description="A range of scenes or pages, such as `3-7`.")
    draft: bool = Field(default=False, description="Go on even if takes are missing.")
    options: dict[str, str] = Field(default_factory=dict)


class ExportState(StrEnum):
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"


@dataclass
class ExportJob:
    id: str
    document: str
    format: str
    state: ExportState = ExportState.RUNNING
    fraction: float = 0
    notes: list[str] = field(default_factory=list)
    code: str | None = None
    reason: str | None = None
    # The reason or the notes, with places where they have ids.
    explanation: str = ""


class _Discarded(Exception):
    pass


class Exports:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._jobs: dict[str, tuple[ExportJob, Attempt]] = {}
        self._lock = threading.Lock()

    def __enter__(self) -> Self:
        self._held = ExitStack()
        self._folder = self._held.enter_context(self._workspace.export_folder())
        self._pool = ThreadPoolExecutor(_AT_ONCE, "cueline-export")
        return self

    def __exit__(self, *_: object) -> None:
        self._jobs.clear()
        self._pool.shutdown(cancel_futures=True)
        self._held.close()

    def start(self, name: str, request: ExportRequest, attempt: Attempt) -> ExportJob:
        job = ExportJob(attempt.key or secrets.token_hex(16), name, request.format)
        with self._workspace.read() as view:
            exporter_for(view.document(name).kind.name, Path(f"{name}.{job.format}"))
        with self._lock:
            if job.id in self._jobs:
                job, first = self._jobs[job.id]
                require_same(first.fingerprint, attempt.fingerprint)
            else:
                self._make_room()
                self._jobs[job.id] = job, attempt
                self._pool.submit(self._run, job, request)
        return job

    def find(self, job_id: str) -> ExportJob:
        if not (found := self._jobs.get(job_id)):
            raise NotFound("There is no such export on this server. Start it again.")
        return found[0]

    def path(self, job: ExportJob) -> Path:
        # An exporter may use its output's name as a title, so that is the document's.
        return Path(self._folder, job.id, f"{file_stem(job.document)}.{job.format}")

    def discard(self, job: ExportJob) -> None:
        """Stop it if it is running, and remove its file."""
        self._jobs.pop(job.id, None)
        if job.state is not ExportState.RUNNING:
            shutil.rmtree(self.path(job).parent, ignore_errors=True)

    def _make_room(self) -> None:
        if len(self._jobs) >= KEPT_EXPORTS:
            ended = [job for job, _ in self._jobs.values() if job.state is not ExportState.RUNNING]
            if not ended:
                raise Conflict(f"{KEPT_EXPORTS} exports are running. Wait for one, or cancel it.")
            self.discard(ended[0])

    def _run(self, job: ExportJob, request: ExportRequest) -> None:
        def report(fraction: float) -> None:
            if job.id not in self._jobs:
                raise _Discarded
            job.fraction = fraction

        settings = request.model_dump(exclude={"format"})
        try:
            report(0)
            job.notes = self._workspace.export(
                job.document, self.path(job), progress=report, **settings
            )
            report(1)
            _require_one_file(self.path(job))
            job.explanation = self._explained(job, "\n".join(job.notes))
            job.state = ExportState.DONE
        except _Discarded:
            shutil.rmtree(self.path(job).parent, ignore_errors=True)
        except CuelineError as error:
            job.explanation = self._explained(job, str(error))
            job.code, job.reason, job.state = error.code, str(error), ExportState.FAILED
        except Exception:
            log.exception("An export failed")
            job.code, job.reason = "internal", "The export failed. The server's log has the cause."
            job.state = ExportState.FAILED

    def _explained(self, job: ExportJob, text: str) -> str:
        with suppress(CuelineError), self._workspace.read() as view:
            return page_reason(view.document(job.document, deleted=True), text) or ""
        return text


def _require_one_file(path: Path) -> None:
    if any(each != path for each in path.parent.iterdir()):
        raise InvalidInput(
            f"A {path.suffix} export refers to files beside it, so it cannot be downloaded. Use "
            "`cueline export`, or a format that is one file."
        )


def file_stem(name: str) -> str:
    """A document's name as every system can store it."""
    return re.sub(r'[<>:"\\|?*]', "_", name).encode()[:200].decode(errors="ignore").strip(". ")
