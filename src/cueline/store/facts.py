"""Small named values that belong to the whole workspace."""

from typing import Any

import sqlalchemy as sa

from cueline.store.database import Transaction
from cueline.store.schema import Json, facts
from cueline.store.statements import Prepared

_VALUE = sa.select(facts.c.value)
_GET = Prepared(_VALUE.where(facts.c.key == sa.bindparam("name")))
_UNDER = Prepared(facts.select().where(facts.c.key.startswith(sa.bindparam("prefix"))))
_FORGET = Prepared(facts.delete().where(facts.c.key == sa.bindparam("name")))
_SET = Prepared(
    sa.text("""
        INSERT INTO facts ("key", value) VALUES (:name, :value)
        ON CONFLICT ("key") DO UPDATE SET value = excluded.value
    """).bindparams(sa.bindparam("value", type_=Json))
)


def get_fact(transaction: Transaction, key: str) -> Any:
    rows = transaction.run(_GET, name=key)
    return rows[0].value if rows else None


def fact_column(key: str) -> sa.ScalarSelect[Any]:
    """For a query that reads a fact along with something else."""
    return _VALUE.where(facts.c.key == key).scalar_subquery()


def facts_under(transaction: Transaction, prefix: str) -> dict[str, Any]:
    rows = transaction.run(_UNDER, prefix=prefix)
    return {row.key.removeprefix(prefix): row.value for row in rows}


def set_fact(transaction: Transaction, key: str, value: Any) -> None:
    """Store a JSON value, or forget the key if the value is None.

    To base it on the fact's last value, first take a lock that all who set it take.
    """
    if value is None:
        transaction.run(_FORGET, name=key)
    else:
        transaction.run(_SET, name=key, value=value)
