"""Makes a write once, however often it is asked for with one key. Keys last a day or two."""

from collections.abc import Callable
from typing import Any

from cueline.core.documents.editor import UnitOfWork
from cueline.errors import InvalidInput
from cueline.store.facts import get_fact, set_fact
from cueline.store.schema import facts

_A_DAY = 86400


def once(write: UnitOfWork, key: str, request: str, act: Callable[[], Any]) -> Any:
    """The first answer of `act`, which is JSON. `request` is a hash of what was asked."""
    write.lock(f"idempotency/{key}")
    today = int(write.now // _A_DAY)
    for day in (today, today - 1):
        if earlier := get_fact(write.transaction, _prefix(day) + key):
            require_same(earlier["request"], request)
            return earlier["answer"]
    answer = act()
    set_fact(write.transaction, _prefix(today) + key, {"request": request, "answer": answer})
    expired = (facts.c.key >= _prefix(0)) & (facts.c.key < _prefix(today - 1))
    write.transaction.execute(facts.delete().where(expired))
    return answer


def require_same(first: str, request: str) -> None:
    if request != first:
        raise InvalidInput("This Idempotency-Key was used for another request.")


def _prefix(day: int) -> str:
    return f"idempotency/{day:08d}/"
