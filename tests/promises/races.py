"""Makes two writes overlap on PostgreSQL, in a way that does not depend on timing."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import psycopg
from support.eventually import eventually

_WAITING = """
    SELECT count(*) FROM pg_stat_activity
    WHERE datname = current_database() AND wait_event_type = 'Lock'
"""


@contextmanager
def held_open(workspace, name, action=lambda _editor: None):
    """An edit on another thread, which has stored its changes, and commits when the block ends."""
    stored, release = threading.Event(), threading.Event()

    def edit():
        with workspace.edit(name) as editor:
            action(editor)
            editor.write.flush()
            stored.set()
            release.wait()

    with ThreadPoolExecutor(1) as thread:
        editing = thread.submit(edit)
        try:
            eventually(lambda: stored.is_set() or editing.done())
            if editing.done():
                editing.result()
            yield
        finally:
            release.set()
        editing.result()


def waiting_writers(database):
    with psycopg.connect(database) as connection:
        return connection.execute(_WAITING).fetchone()[0]


def overlapping(workspace, database, name, first, second):
    """Call `second` while the edit `first` is open. That commits once `second` ends or waits."""
    with ThreadPoolExecutor(1) as thread:
        with held_open(workspace, name, first):
            calling = thread.submit(second)
            eventually(lambda: calling.done() or waiting_writers(database))
        return calling.result()
