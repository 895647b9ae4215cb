"""Kills and pauses real workers, servers and engines under constant edits, and counts the harm."""

import errno
import hashlib
import json
import os
import random
import signal
import subprocess
import sys
import threading
import time
from collections import Counter
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, suppress
from pathlib import Path

from promises.people import SLOTS, Reader, Writer
from support.cluster import TESTS, Cluster, children_of
from support.eventually import eventually
from support.notes import NOTES
from support.postgres import free_port
from support.studio import picture_of

from cueline import Workspace
from cueline.core.events import events_after
from cueline.core.policy import LEASE_SECONDS
from cueline.core.renders.status import slot_status
from cueline.errors import StoreUnavailable

HARMS = (
    "takes on the wrong item",
    "orphaned renders",
    "orphaned engine processes",
    "lost acknowledged edits",
    "attempts spent on host faults",
    "stuck renders",
    "missed events",
    "other breaches",
    "crashes",
)
LONG_PAUSE_EVERY = 100


class Campaign:
    """`outages` are called at even intervals among the faults."""

    def __init__(self, cluster, *, workers, outages=(), seed=0):
        self.cluster, self.outages, self.random = cluster, list(outages), random.Random(seed)
        ports = [free_port(), free_port()]
        self.roles = {f"worker-{number}": ["worker"] for number in range(workers)}
        self.roles |= {f"server-{p}": ["serve", "--no-worker", "--port", p] for p in ports}
        servers = [f"http://127.0.0.1:{port}" for port in ports]
        self.writers = [Writer(name, servers, f"{name}{seed}") for name in ("left", "right")]
        self.reader = Reader(servers)
        self.counts = Counter(dict.fromkeys(HARMS, 0))
        self.processes, self.engines, self.resumptions = {}, set(), []

    def run(self, faults):
        cluster = self.cluster
        store = {"database": cluster.database, "media": cluster.media}
        written, read = threading.Event(), threading.Event()
        # A host of its own would not share SQLite, and this process lacks the engines.
        (watcher := cluster.folder / "watcher").mkdir()
        if not cluster.database:
            state = cluster.host("shared") / ".cueline"
            state.mkdir()
            (watcher / ".cueline").symlink_to(state)
        with Workspace(watcher, kinds=[NOTES], builtins=False, **store) as self.workspace:
            with self.workspace.edit("doc", NOTES):
                self.processes = {role: self.start(role) for role in self.roles}
            with ThreadPoolExecutor() as pool:
                reading = pool.submit(self.reader.work, read)
                self.writing = [pool.submit(writer.work, written) for writer in self.writers]
                try:
                    self.strike(faults)
                    written.set()
                    for each in self.writing:
                        each.result()
                    self.settle()
                finally:
                    written.set()
                    read.set()
                reading.result()
            self.tally()
        return dict(self.counts)

    def start(self, role):
        return self.cluster.start(role, *self.roles[role])

    def strike(self, faults):
        between = faults // (len(self.outages) + 1)
        for number in range(1, faults + 1):
            self.await_progress()
            time.sleep(self.random.uniform(0, 0.3))
            self.strike_once(long=number % LONG_PAUSE_EVERY == LONG_PAUSE_EVERY // 10)
            if number % between == 0 and self.outages:
                self.outages.pop(0)()
                self.counts["outages"] += 1
            if number % 20 == 0:
                self.audit()
        for resumption in self.resumptions:
            resumption.join()

    def await_progress(self):
        """Faults that came faster than processes start would only ever hit them starting."""

        def newest():
            for failed in filter(Future.done, self.writing):
                failed.result()
            with suppress(StoreUnavailable):
                return max((r.ended_at or 0 for r in self.workspace.renders(most=30)), default=0)

        before = newest()
        eventually(lambda: time.sleep(0.05) or self.revive() or newest() != before, timeout=300)

    def revive(self):
        for role, process in self.processes.items():
            if process.poll() is not None:
                # Status 1 is a clear refusal to start during an outage.
                self.counts["crashes"] += process.returncode not in (1, -signal.SIGKILL)
                self.processes[role] = self.start(role)

    def strike_once(self, *, long):
        engines = [pid for each in self.processes.values() for pid in children_of(each.pid)]
        self.engines.update(engines)
        role = self.random.choice([*self.roles, *["engine"] * (2 if engines else 0)])
        pid = self.random.choice(engines) if role == "engine" else self.processes[role].pid
        try:
            handle = os.pidfd_open(pid)
        except ProcessLookupError:
            return self.strike_once(long=long)
        pausing = long or self.random.random() < 0.5
        self.counts[f"{role.partition('-')[0]} {'pauses' if pausing else 'kills'}"] += 1
        _send(handle, signal.SIGSTOP if pausing else signal.SIGKILL)
        seconds = LEASE_SECONDS + 2 if long else self.random.uniform(0, 1)
        resumption = threading.Timer(seconds, _resume, [handle])
        resumption.start()
        self.resumptions.append(resumption)
        return None

    def audit(self):
        with suppress(StoreUnavailable):
            for breach in self.workspace.check(deep=True):
                harms = {"right place": "takes on the wrong item", "no orphan": "orphaned renders"}
                self.counts[harms.get(breach.promise, "other breaches")] += 1

    def settle(self):
        with suppress(AssertionError):
            eventually(lambda: self.revive() or not self.workspace.renders(unfinished=True), 120)
        with self.workspace.read() as view:
            logged = {event.id for event in events_after(view.transaction, 0, 10**6)}
        with suppress(AssertionError):
            eventually(lambda: self.revive() or max(self.reader.seen, default=0) >= max(logged))
        self.counts["events"] = len(logged)
        self.counts["missed events"] = len(logged - set(self.reader.seen))

    def tally(self):
        counts, document = self.counts, self.workspace.document("doc")
        self.audit()
        counts["attempts spent on host faults"] = sum(r.attempts for r in self.workspace.renders())
        for writer in self.writers:
            counts["edits"] += writer.acknowledged
            counts["lost acknowledged edits"] += writer.contradicted
            for note, typed in writer.texts.items():
                item, alive = document.lookup(note), note not in writer.deleted
                if item is None or (item["text"], item.alive) != (typed[-1], alive):
                    counts["lost acknowledged edits"] += 1
                else:
                    self.tally_takes(item, typed)
        self.cluster.close()
        with suppress(AssertionError):
            eventually(lambda: not any(map(_is_engine, self.engines)), timeout=10)
        counts["orphaned engine processes"] = sum(map(_is_engine, self.engines))
        counts["crashes"] += self.cluster.log.read_text().count("Traceback")

    def tally_takes(self, item, typed):
        for slot, content in zip(SLOTS, (str.encode, picture_of), strict=True):
            right = [hashlib.sha256(content(text)).hexdigest() for text in typed]
            takes, status = item.takes(slot), slot_status(item, slot)
            self.counts["takes"] += len(takes)
            self.counts["takes on the wrong item"] += sum(t.sha256 not in right for t in takes)
            if item.alive and (status.state != "ready" or status.take.sha256 != right[-1]):
                self.counts["stuck renders"] += 1
                print(status, file=sys.stderr)


def harm_in(counts):
    return {harm: counts[harm] for harm in HARMS if counts[harm]}


def on_a_small_disk(folder, faults, seed=0):
    """A campaign on SQLite, on a file system of its own that is filled now and then."""
    (folder / "disk").mkdir()
    mounted = 'mount -t tmpfs -o size=256m none "$1/disk" && shift && exec "$@"'
    campaign = [sys.executable, "-m", "promises.campaign", folder, str(faults), str(seed)]
    command = ["unshare", "-rm", "sh", "-c", mounted, "sh", folder, *campaign]
    done = subprocess.run(command, cwd=TESTS, check=True, stdout=subprocess.PIPE)
    return json.loads(done.stdout)


def fill_for_a_while(disk):
    ballast, give_up = disk / "ballast", time.monotonic() + 3
    with ballast.open("wb", buffering=0) as file:
        while time.monotonic() < give_up:
            try:
                file.write(bytes(2**20))
            except OSError as error:
                assert error.errno == errno.ENOSPC
                time.sleep(0.01)
    ballast.unlink()


def _send(handle, number):
    with suppress(ProcessLookupError):
        signal.pidfd_send_signal(handle, number)


def _resume(handle):
    _send(handle, signal.SIGCONT)
    os.close(handle)


def _is_engine(pid):
    with suppress(OSError):
        return b"cueline.worker.child" in Path(f"/proc/{pid}/cmdline").read_bytes()
    return False


if __name__ == "__main__":
    logs, faults, seed = Path(sys.argv[1]), *map(int, sys.argv[2:])
    fillings = [lambda: fill_for_a_while(logs / "disk")] * max(faults // 100, 1)
    with closing(Cluster(logs / "disk", logs=logs)) as cluster:
        print(json.dumps(Campaign(cluster, workers=3, outages=fillings, seed=seed).run(faults)))
