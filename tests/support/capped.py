"""Reads a file in a process that has little memory and little processor time."""

import multiprocessing
import resource
from concurrent.futures import ProcessPoolExecutor

from cueline import Workspace
from cueline.apps.station.library.playlists import PLAYLIST_SUFFIXES, playlist_entries
from cueline.errors import CuelineError
from cueline.plugins import applications

MEMORY_BYTES = 1024**3
# Of the processor, not the clock, so that a busy machine changes nothing.
PROCESSOR_SECONDS = 20


def read(workspace, path):
    if path.suffix in PLAYLIST_SUFFIXES:
        return list(playlist_entries(path))
    return workspace.import_file(path)


def read_capped(folder, path):
    """The error's code and message, if there was one, and the documents that were made."""
    context = multiprocessing.get_context("forkserver")
    importers = [
        f"{application.package}.{part.partition(':')[0]}"
        for application in applications().values()
        for part in application.importers.values()
    ]
    context.set_forkserver_preload(
        [__name__, *importers, "cueline.sync.archive", "alembic.command", "openpyxl"]
    )
    with ProcessPoolExecutor(1, context) as pool:
        return pool.submit(_read_capped, folder, path).result()


def _read_capped(folder, path):
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))
    resource.setrlimit(resource.RLIMIT_CPU, (PROCESSOR_SECONDS, PROCESSOR_SECONDS))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    with Workspace(folder, builtins=False) as workspace:
        try:
            read(workspace, path)
        except CuelineError as error:
            return f"{error.code}: {error}", workspace.names()
        return None, workspace.names()
