"""A request that is sent again with its `Idempotency-Key` gets its first answer, and does nothing.

The answer is stored by the write that it reports, so one never exists without the other.
"""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any

from fastapi import Depends, Header, Request
from fastapi.encoders import jsonable_encoder

from cueline.core.documents.editor import UnitOfWork
from cueline.services.repeats import once


@dataclass(frozen=True)
class Attempt:
    key: str | None
    fingerprint: str

    def once(self, write: UnitOfWork, act: Callable[[], object]) -> Any:
        if self.key is None:
            return act()
        return once(write, self.key, self.fingerprint, lambda: jsonable_encoder(act()))


async def _attempt(
    request: Request, idempotency_key: Annotated[str | None, Header(max_length=255)] = None
) -> Attempt:
    if not idempotency_key:
        return Attempt(None, "")
    target = ascii([request.method, request.scope["path"], request.scope["query_string"]])
    return Attempt(_hash(idempotency_key.encode()), _hash(target.encode() + await request.body()))


Idempotent = Annotated[Attempt, Depends(_attempt)]


def _hash(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
