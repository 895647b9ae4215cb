import os
from dataclasses import replace

import pytest
import sqlalchemy as sa
from hypothesis import HealthCheck, Phase, settings
from hypothesis.stateful import run_state_machine_as_test
from promises.machine import ConcurrentPromises, Promises

from cueline.core.policy import Outcome, judge
from cueline.core.queue import results
from cueline.core.queue.runs import Claim
from cueline.core.renders.planner import Planner
from cueline.core.renders.records import Address
from cueline.core.renders.updates import RenderUpdates
from cueline.store.dialects import SQLite
from cueline.store.locks import AdvisoryLocks
from cueline.store.schema import runs

EXAMPLES = int(os.environ.get("PROMISE_EXAMPLES", 15))


def explore(examples, new_database=lambda: None, base=Promises):
    machine = type("Machine", (base,), {"new_database": staticmethod(new_database)})
    run_state_machine_as_test(
        machine,
        settings=settings(
            max_examples=examples,
            stateful_step_count=40,
            derandomize=True,
            deadline=None,
            database=None,
            suppress_health_check=list(HealthCheck),
            report_multiple_bugs=False,
            phases=[Phase.generate],
        ),
    )


def test_the_promises_hold_on_sqlite():
    explore(EXAMPLES)


def test_the_promises_hold_on_postgresql(postgres):
    explore(EXAMPLES // 2, postgres.new_database, ConcurrentPromises)


def without_the_token_check(monkeypatch):
    def with_any_token(write, reported):
        tokens = dict(write.transaction.execute(sa.select(runs.c.id, runs.c.token)).all())

        def forged(result):
            claim = Claim(result.claim.run, tokens.get(result.claim.run))
            return replace(result, claim=claim) if result.media else result

        return results.settle(write, list(map(forged, reported)))

    monkeypatch.setattr("cueline.worker.settler.settle", with_any_token)


def without_resolving_by_id(monkeypatch):
    """A take goes to whatever stands where its item stood when it was asked for."""
    positions, request, attach = {}, Planner.request, RenderUpdates.attach

    def notes(self):
        return [item.id for item in self._view.document("doc").root.walk() if item.kind == "note"]

    def request_by_position(self, address, wanted):
        if address.item in notes(self):
            positions[address] = notes(self).index(address.item)
        request(self, address, wanted)

    def attach_by_position(self, landed):
        def there(address):
            at = positions.get(address)
            standing = notes(self)[at : at + 1] if at is not None else []
            return Address("doc", next(iter(standing), address.item), address.slot)

        attach(self, [(there(at) if take.recipe else at, take) for at, take in landed])

    monkeypatch.setattr(Planner, "request", request_by_position)
    monkeypatch.setattr(RenderUpdates, "attach", attach_by_position)


def without_the_shared_transaction(monkeypatch):
    locked = SQLite.locked

    def committing_each_statement(self, connection, *rest):
        connection.connection.driver_connection.commit()
        return locked(self, connection, *rest)

    monkeypatch.setattr(SQLite, "locked", committing_each_statement)


def without_the_free_unavailable(monkeypatch):
    def charging(outcome, *rest):
        return judge(Outcome.FAILED if outcome is Outcome.UNAVAILABLE else outcome, *rest)

    monkeypatch.setattr(results, "judge", charging)


@pytest.mark.parametrize(
    ("break_it", "promise"),
    [
        (without_the_token_check, "one result"),
        (without_resolving_by_id, "right place"),
        (without_the_shared_transaction, "no orphan"),
        (without_the_free_unavailable, "fair attempts"),
    ],
)
def test_a_broken_guard_is_caught(monkeypatch, break_it, promise):
    break_it(monkeypatch)
    with pytest.raises(AssertionError, match=promise):
        explore(300)


def test_a_removed_document_lock_is_caught(monkeypatch, postgres):
    def granted_unasked(self, names, seconds, *statement):
        lock(self, (), seconds, *statement)
        self.held.update(names)
        return set()

    lock = AdvisoryLocks._lock
    monkeypatch.setattr(AdvisoryLocks, "_lock", granted_unasked)
    monkeypatch.setattr(Promises, "new_database", staticmethod(postgres.new_database))
    machine = ConcurrentPromises()
    # A search finds this too, but makes a database for each example on the way.
    with pytest.raises(AssertionError, match="nothing lost"):
        machine.two_write_at_once(0, "hail", "words", first="asks", second="retypes")
    machine.workspace.close()
