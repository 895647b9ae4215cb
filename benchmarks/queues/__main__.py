"""Measures one queue in a process of its own: NAME DATABASE JOBS BATCH."""

import os
import sys
import tempfile
from importlib import import_module

name, database, jobs, batch = sys.argv[1:]
with tempfile.TemporaryDirectory() as folder:
    measure = import_module(f"benchmarks.queues.on_{name}").measure
    print(*measure(folder, database or None, int(jobs), int(batch)), flush=True)
# Some peers leave threads that would hold up the exit.
os._exit(0)
