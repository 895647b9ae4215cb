"""The tables of documents' histories. A change here needs a migration in `migrations/versions`."""

import sqlalchemy as sa

from cueline.store.schema import Json, Key, metadata, required

history = sa.Table(
    "history",
    metadata,
    required("document", Key, primary_key=True),
    required("number", sa.Integer, primary_key=True),
    required("at", sa.Double),
    required("action", Key),
    required("author", Key),
    required("summary", Json),
    required("undone", sa.Boolean),
    sa.Column("label", Key),
    # Who typed in which field, if that is all that the entry holds.
    sa.Column("typing", Key),
    # Each changed field's value, by item id, and the rest of a `Delta`.
    required("before", Json),
    required("after", Json),
    required("extras", Json),
)
