"""The core's tables. A change here needs a migration in `migrations/versions`."""

from functools import cache
from typing import Any

import orjson
import sqlalchemy as sa

metadata = sa.MetaData()

# Compared byte by byte on both databases, so that order and prefix ranges agree.
Key = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")
Serial = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


class Json(sa.TypeDecorator[Any]):
    """JSON kept as text: `jsonb` refuses some strings that people can type."""

    impl = sa.Text
    cache_ok = True

    def process_bind_param(self, value: Any, dialect: sa.Dialect) -> str:
        return orjson.dumps(value).decode()

    def process_result_value(self, value: str | None, dialect: sa.Dialect) -> Any:
        return None if value is None else orjson.loads(value)


@cache
def json_columns(table: sa.Table) -> list[str]:
    return [column.name for column in table.c if isinstance(column.type, Json)]


def required(name: str, column_type: Any, **options: Any) -> sa.Column[Any]:
    return sa.Column(name, column_type, nullable=False, **options)


def serial_id() -> sa.Column[int]:
    return sa.Column("id", Serial, primary_key=True)


def partial_index(name: str, *columns: str, where: str, unique: bool = False) -> sa.Index:
    condition = sa.text(where)
    return sa.Index(
        name, *columns, unique=unique, sqlite_where=condition, postgresql_where=condition
    )


facts = sa.Table(
    "facts",
    metadata,
    required("key", Key, primary_key=True),
    required("value", Json),
)

documents = sa.Table(
    "documents",
    metadata,
    required("name", Key, primary_key=True),
    required("kind", Key),
    required("identity", Key),
    required("revision", sa.BigInteger),
    required("edited_at", sa.Double),
    # For each workspace folder, its name in this document's edit clocks and its count of writes.
    sa.Column("writers", Json),
)

items = sa.Table(
    "items",
    metadata,
    required("document", Key, primary_key=True),
    required("id", Key, primary_key=True),
    required("kind", Key),
    required("version", sa.Integer),
    required("fields", Json),
    required("clocks", Json),
    required("revision", sa.BigInteger),
    # Copies of the `@place` and `@deleted` fields, for the index.
    sa.Column("parent", Key),
    required("rank", Key),
    required("deleted", sa.Boolean),
    sa.Index("items_by_parent", "document", "parent", "kind"),
    sa.Index("items_by_revision", "document", "revision"),
)

imports = sa.Table(
    "imports",
    metadata,
    required("document", Key, primary_key=True),
    required("source", Json),
    required("baseline", Json),
)

conflicts = sa.Table(
    "conflicts",
    metadata,
    serial_id(),
    required("document", Key),
    required("item", Key),
    required("field", Key),
    required("lost", Json),
    required("lost_to", sa.Text),
    required("at", sa.Double),
    # The same on every peer. A decided conflict keeps its row, so that no peer brings it back.
    required("mark", Key),
    required("decided", sa.Boolean),
    sa.Index("conflicts_by_document", "document", "id"),
    sa.Index("conflicts_by_mark", "document", "mark", unique=True),
    sqlite_autoincrement=True,
)

takes = sa.Table(
    "takes",
    metadata,
    serial_id(),
    required("document", Key),
    required("item", Key),
    required("slot", Key),
    sa.Column("recipe", Key),
    required("placeholder", sa.Boolean),
    required("sha256", Key),
    required("details", Json),
    required("created_at", sa.Double),
    sa.Column("words", sa.Text),
    sa.Column("voice", sa.Text),
    sa.Index("takes_by_item", "document", "item"),
    sa.Index("takes_by_document", "document", "id"),
    sa.Index("takes_by_recipe", "recipe"),
    sa.Index("takes_by_content", "sha256"),
    sqlite_autoincrement=True,
)

renders = sa.Table(
    "renders",
    metadata,
    serial_id(),
    required("document", Key),
    required("item", Key),
    required("slot", Key),
    required("owner", Key),
    required("state", Key),
    sa.Column("recipe", Key),
    sa.Column("awaits", Key),
    required("needs", Json),
    required("reads", Json),
    required("implied", sa.Boolean),
    required("urgency", sa.SmallInteger),
    sa.Column("deadline", sa.Double),
    required("attempts", sa.SmallInteger),
    sa.Column("reason", sa.Text),
    sa.Column("code", sa.Text),
    required("history", Json),
    required("asked_at", sa.Double),
    sa.Column("ended_at", sa.Double),
    sa.Index("renders_by_item", "document", "item"),
    partial_index("renders_unfinished", "owner", where="ended_at IS NULL", unique=True),
    partial_index("renders_by_recipe", "recipe", where="state = 'waiting'"),
    partial_index("renders_awaiting", "awaits", where="ended_at IS NULL AND awaits IS NOT NULL"),
    partial_index("renders_due", "deadline", where="ended_at IS NULL AND deadline IS NOT NULL"),
    sqlite_autoincrement=True,
)

# What each unfinished render's recipe looked at, so that an edit finds just those it can change.
reads = sa.Table(
    "reads",
    metadata,
    required("document", Key, primary_key=True),
    required("key", Key, primary_key=True),
    required("item", Key, primary_key=True),
    required("slot", Key, primary_key=True),
    sqlite_with_rowid=False,
)

runs = sa.Table(
    "runs",
    metadata,
    serial_id(),
    required("recipe", Key),
    required("spec", Json),
    required("lane", Key),
    required("urgency", sa.SmallInteger),
    required("due", sa.Double),
    required("queued_at", sa.Double),
    sa.Column("not_before", sa.Double),
    required("losses", sa.Integer),
    required("counted_losses", sa.Integer),
    sa.Column("last_take_when_lost", sa.BigInteger),
    sa.Column("token", Key),
    sa.Column("worker", Key),
    sa.Column("lease_until", sa.Double),
    sa.Index("runs_by_recipe", "recipe", unique=True),
    partial_index("runs_next", "lane", "urgency", "due", "queued_at", "id", where="token IS NULL"),
    partial_index("runs_oldest", "lane", "queued_at", "id", where="token IS NULL"),
    partial_index("runs_resting", "not_before", where="not_before IS NOT NULL"),
    partial_index("runs_claimed", "worker", where="worker IS NOT NULL"),
    sqlite_autoincrement=True,
)

workers = sa.Table(
    "workers",
    metadata,
    required("id", Key, primary_key=True),
    required("host", sa.Text),
    required("pid", sa.Integer),
    required("seen_at", sa.Double),
    required("report", Json),
)

events = sa.Table(
    "events",
    metadata,
    serial_id(),
    required("at", sa.Double),
    required("type", Key),
    sa.Column("document", Key),
    required("data", Json),
    sqlite_autoincrement=True,
)
