"""How a document's last import changed, part by part, so that undoing an import can put it back."""

from collections.abc import Mapping
from typing import Any

import sqlalchemy as sa

from cueline.store.database import Transaction
from cueline.store.schema import imports

# The other parts are the baseline's entries, by item id, and no id has a slash.
_SOURCE = "/source"
_OF_DOCUMENT = imports.c.document == sa.bindparam("name")


def read_parts(transaction: Transaction, name: str) -> dict[str, Any]:
    row = transaction.execute(imports.select().where(_OF_DOCUMENT), name=name).first()
    return {_SOURCE: row.source} | {entry["id"]: entry for entry in row.baseline} if row else {}


def changed_parts(before: Mapping[str, Any], after: Mapping[str, Any]) -> dict[str, list[Any]]:
    pairs = ((key, [before.get(key), after.get(key)]) for key in {**before, **after})
    return {key: pair for key, pair in pairs if pair[0] != pair[1]}


def put_back(transaction: Transaction, name: str, changed: Mapping[str, list[Any]]) -> None:
    """Only if no import has come since: half of each of two baselines would describe no file."""
    parts = read_parts(transaction, name)
    if any(parts.get(key) != after for key, (_, after) in changed.items()):
        return
    parts |= {key: before for key, (before, _) in changed.items()}
    transaction.execute(imports.delete().where(_OF_DOCUMENT), name=name)
    if source := parts.pop(_SOURCE):
        baseline = [entry for entry in parts.values() if entry]
        transaction.execute(imports.insert(), document=name, source=source, baseline=baseline)
