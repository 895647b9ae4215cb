"""Finds each slot's finished media, or its unfinished job, in PortOS's queue and folders."""

from dataclasses import dataclass
from functools import cache

from cueline.apps.portos.owners import PREFIX, Owners, Place
from cueline.apps.portos.records import record, text
from cueline.apps.portos.stores import Library
from cueline.errors import InvalidInput, NotFound
from cueline.store.files import Media

_UNFINISHED = ("queued", "running")
_FOLDERS = {"image": ("images", ".png"), "video": ("videos", ".mp4")}


@dataclass(frozen=True, slots=True)
class MediaJob:
    owner: str
    place: Place | None
    status: str
    filename: str


@dataclass(frozen=True, slots=True)
class SlotJobs:
    media: Media | None = None
    unfinished: bool = False


class Queue:
    def __init__(self, library: Library) -> None:
        self._library = library
        self._jobs: dict[str, MediaJob] = {}
        self._used: set[str] = set()
        self._keep = cache(library.data.keep) if library.data else None
        owners = Owners(library.issues)
        for position, entry in enumerate(library.jobs, 1):
            job = record(entry)
            if not (job_id := text(job, "id")):
                library.notes.append(f"Entry {position} of the queue was skipped: it is no job.")
            elif (owner := text(job, "owner")).startswith(PREFIX):
                filename = text(record(job, "result"), "filename")
                self._jobs[job_id] = MediaJob(
                    owner, owners.place(owner), text(job, "status"), filename
                )

    def place_of(self, job_id: str) -> Place | None:
        return self._jobs[job_id].place if job_id in self._jobs else None

    def find(self, place: Place, job_id: str, filename: str = "", holds: str = "image") -> SlotJobs:
        """What there is for the slot at `place`, whose record holds this job's id and file name."""
        job = self._jobs.get(job_id)
        belongs = bool(job and job.place in (place, place[:2]))
        folder, suffix = _FOLDERS[holds]
        finished = job is None or job.status == "completed"
        # The queue forgets a job after a day, but its file is named after it.
        names = [filename, f"{job_id}{suffix}" if job_id and finished else ""]
        if job and belongs and finished:
            names.insert(0, job.filename or names[1])
        media = self._first_kept([f"{folder}/{name}" for name in names if name], holds)
        if belongs or (media and finished):
            self._used.add(job_id)
        return SlotJobs(media, bool(job and belongs and job.status in _UNFINISHED))

    def sound(self, folder: str, filename: str) -> SlotJobs:
        """Speech and music are made outside the queue, so only a file name leads to them."""
        return SlotJobs(self._first_kept([f"{folder}/{filename}"] if filename else [], "audio"))

    def skipped(self) -> list[str]:
        """Call it last."""
        return [
            f"The job {job_id} was skipped: {job.owner} is gone, or no longer holds it."
            for job_id, job in self._jobs.items()
            if job_id not in self._used
        ]

    def _first_kept(self, names: list[str], holds: str) -> Media | None:
        if self._keep is None:
            return None
        problems = []
        for name in dict.fromkeys(names):
            try:
                return self._keep(name, holds)
            except (InvalidInput, NotFound) as error:
                problems.append(f"A take was skipped: {error}")
        self._library.notes += problems[:1]
        return None
