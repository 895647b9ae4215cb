"""A request that is sent again with its `Idempotency-Key` gets its first answer, and does nothing.

The answer is stored by the write that it reports, so one never exists without the other.
"""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any

from fastapi import Depends, Header, Request
from fastapi.encoders import jsonable_encoder

from cueline.core.write import Write
from cueline.errors import InvalidInput
from cueline.store.facts import get_fact, set_fact
from cueline.store.schema import facts

_A_DAY = 86400


@dataclass(frozen=True)
class Attempt:
    key: str | None
    fingerprint: str

    def once(self, write: Write, act: Callable[[], object]) -> Any:
        if self.key is None:
            return act()
        today = int(write.now // _A_DAY)
        for day in (today, today - 1):
            if earlier := get_fact(write.transaction, _prefix(day) + self.key):
                self.require_same(earlier["request"])
                return earlier["answer"]
        answer = jsonable_encoder(act())
        kept = {"request": self.fingerprint, "answer": answer}
        set_fact(write.transaction, _prefix(today) + self.key, kept)
        expired = (facts.c.key >= _prefix(0)) & (facts.c.key < _prefix(today - 1))
        write.transaction.execute(facts.delete().where(expired))
        return answer

    def require_same(self, fingerprint: str) -> None:
        if fingerprint != self.fingerprint:
            raise InvalidInput("This Idempotency-Key was used for another request.")


async def _attempt(
    request: Request, idempotency_key: Annotated[str | None, Header(max_length=255)] = None
) -> Attempt:
    if not idempotency_key:
        return Attempt(None, "")
    target = ascii([request.method, request.scope["path"], request.scope["query_string"]])
    return Attempt(_hash(idempotency_key.encode()), _hash(target.encode() + await request.body()))


Idempotent = Annotated[Attempt, Depends(_attempt)]


def _prefix(day: int) -> str:
    return f"idempotency/{day:08d}/"


def _hash(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
