"""Work that is slow on PostgreSQL, and connections that come from a pool."""

import os
import shutil
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from support.notes import NOTES, add_notes
from support.postgres import free_port, missing

from cueline.store.locks import IDLE_TRANSACTION_SECONDS


def test_a_slow_read_and_a_slow_write_finish_while_another_writer_waits(
    open_workspace, postgres, tmp_path
):
    store = {"database": postgres.new_database(), "media": str(tmp_path / "media")}
    slow, other = (open_workspace(tmp_path / name, **store) for name in "ab")
    add_notes(slow, "rain")
    with ThreadPoolExecutor(1) as thread, slow.read() as view:
        assert view.names() == ["doc"]
        with slow.edit("slow", NOTES) as editor:
            waiting = thread.submit(other.rename, "slow", "late")
            time.sleep(IDLE_TRANSACTION_SECONDS + 2)
            editor.add("note")
        waiting.result()
        assert view.names() == ["doc"]
    assert len(other.document("late").children()) == 1


@pytest.fixture
def pooled(postgres, tmp_path):
    """A database behind PgBouncer, which gives each transaction the next of its connections."""
    program = shutil.which("pgbouncer", path=f"{os.defpath}:/usr/sbin") or missing("PgBouncer")
    name, port = postgres.new_database().rpartition("/")[2], free_port()
    (settings := tmp_path / "pgbouncer.ini").write_text(
        f"[databases]\n{name} = host=127.0.0.1 port={postgres.port} user=cueline\n[pgbouncer]\n"
        f"listen_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\nauth_type = any\n"
        "log_connections = 0\nlog_disconnections = 0\n"
        "pool_mode = transaction\nserver_round_robin = 1\n"
    )
    as_nobody = ["-u", "nobody"] if os.geteuid() == 0 else []
    with subprocess.Popen([program, *as_nobody, settings], stderr=subprocess.PIPE) as pool:
        try:
            assert any(b"process up" in line for line in pool.stderr)
            yield f"postgresql://cueline@127.0.0.1:{port}/{name}"
        finally:
            pool.kill()


def test_all_works_through_a_transaction_pool(open_workspace, pooled, engine):
    workspace = open_workspace(database=pooled, engines={"pen": engine})
    with workspace.worker():
        for number in range(12):
            (slot,) = add_notes(workspace, f"note-{number}")
            assert workspace.wait(slot, timeout=60).text
    assert workspace.check() == []
