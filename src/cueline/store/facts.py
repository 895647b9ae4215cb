"""Small named values that belong to the whole workspace."""

from typing import Any

import sqlalchemy as sa

from cueline.store.database import Transaction
from cueline.store.schema import facts

_GET = sa.select(facts.c.value).where(facts.c.key == sa.bindparam("name"))
_UNDER = facts.select().where(facts.c.key.startswith(sa.bindparam("prefix")))
_FORGET = facts.delete().where(facts.c.key == sa.bindparam("name"))


def get_fact(transaction: Transaction, key: str) -> Any:
    return transaction.execute(_GET, name=key).scalar()


def facts_under(transaction: Transaction, prefix: str) -> dict[str, Any]:
    rows = transaction.execute(_UNDER, prefix=prefix)
    return {row.key.removeprefix(prefix): row.value for row in rows}


def set_fact(transaction: Transaction, key: str, value: Any) -> None:
    """Store a JSON value, or forget the key if the value is None."""
    transaction.execute(_FORGET, name=key)
    if value is not None:
        transaction.execute(facts.insert(), key=key, value=value)
