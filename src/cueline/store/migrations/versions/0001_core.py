"""Documents, renders, takes, workers and events."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

KEY = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")
SERIAL = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "conflicts",
        sa.Column("id", SERIAL, nullable=False),
        sa.Column("document", KEY, nullable=False),
        sa.Column("item", KEY, nullable=False),
        sa.Column("field", KEY, nullable=False),
        sa.Column("lost", sa.Text(), nullable=False),
        sa.Column("lost_to", sa.Text(), nullable=False),
        sa.Column("at", sa.Double(), nullable=False),
        sa.Column("mark", KEY, nullable=False),
        sa.Column("decided", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
        sqlite_autoincrement=True,
    )
    op.create_index("conflicts_by_document", "conflicts", ["document", "id"], unique=False)
    op.create_index("conflicts_by_mark", "conflicts", ["document", "mark"], unique=True)
    op.create_table(
        "documents",
        sa.Column("name", KEY, nullable=False),
        sa.Column("kind", KEY, nullable=False),
        sa.Column("identity", KEY, nullable=False),
        sa.Column("revision", sa.BigInteger(), nullable=False),
        sa.Column("edited_at", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("name"),
    )
    op.create_table(
        "events",
        sa.Column("id", SERIAL, nullable=False),
        sa.Column("at", sa.Double(), nullable=False),
        sa.Column("type", KEY, nullable=False),
        sa.Column("document", KEY, nullable=True),
        sa.Column("data", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "facts",
        sa.Column("key", KEY, nullable=False),
        sa.Column("value", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("key"),
    )
    op.create_table(
        "imports",
        sa.Column("document", KEY, nullable=False),
        sa.Column("source", sa.Text(), nullable=False),
        sa.Column("baseline", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("document"),
    )
    op.create_table(
        "items",
        sa.Column("document", KEY, nullable=False),
        sa.Column("id", KEY, nullable=False),
        sa.Column("kind", KEY, nullable=False),
        sa.Column("version", sa.Integer(), nullable=False),
        sa.Column("fields", sa.Text(), nullable=False),
        sa.Column("clocks", sa.Text(), nullable=False),
        sa.Column("revision", sa.BigInteger(), nullable=False),
        sa.Column("parent", KEY, nullable=True),
        sa.Column("rank", KEY, nullable=False),
        sa.Column("deleted", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("document", "id"),
    )
    op.create_index("items_by_parent", "items", ["document", "parent", "kind"], unique=False)
    op.create_index("items_by_revision", "items", ["document", "revision"], unique=False)
    op.create_table(
        "reads",
        sa.Column("document", KEY, nullable=False),
        sa.Column("key", KEY, nullable=False),
        sa.Column("item", KEY, nullable=False),
        sa.Column("slot", KEY, nullable=False),
        sa.PrimaryKeyConstraint("document", "key", "item", "slot"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "renders",
        sa.Column("id", SERIAL, nullable=False),
        sa.Column("document", KEY, nullable=False),
        sa.Column("item", KEY, nullable=False),
        sa.Column("slot", KEY, nullable=False),
        sa.Column("owner", KEY, nullable=False),
        sa.Column("state", KEY, nullable=False),
        sa.Column("recipe", KEY, nullable=True),
        sa.Column("awaits", KEY, nullable=True),
        sa.Column("needs", sa.Text(), nullable=False),
        sa.Column("reads", sa.Text(), nullable=False),
        sa.Column("implied", sa.Boolean(), nullable=False),
        sa.Column("urgency", sa.SmallInteger(), nullable=False),
        sa.Column("deadline", sa.Double(), nullable=True),
        sa.Column("attempts", sa.SmallInteger(), nullable=False),
        sa.Column("reason", sa.Text(), nullable=True),
        sa.Column("history", sa.Text(), nullable=False),
        sa.Column("asked_at", sa.Double(), nullable=False),
        sa.Column("ended_at", sa.Double(), nullable=True),
        sa.PrimaryKeyConstraint("id"),
        sqlite_autoincrement=True,
    )
    op.create_index(
        "renders_awaiting",
        "renders",
        ["awaits"],
        unique=False,
        sqlite_where=sa.text("ended_at IS NULL AND awaits IS NOT NULL"),
        postgresql_where=sa.text("ended_at IS NULL AND awaits IS NOT NULL"),
    )
    op.create_index("renders_by_item", "renders", ["document", "item"], unique=False)
    op.create_index(
        "renders_by_recipe",
        "renders",
        ["recipe"],
        unique=False,
        sqlite_where=sa.text("ended_at IS NULL"),
        postgresql_where=sa.text("ended_at IS NULL"),
    )
    op.create_index(
        "renders_due",
        "renders",
        ["deadline"],
        unique=False,
        sqlite_where=sa.text("ended_at IS NULL AND deadline IS NOT NULL"),
        postgresql_where=sa.text("ended_at IS NULL AND deadline IS NOT NULL"),
    )
    op.create_index(
        "renders_unfinished",
        "renders",
        ["owner"],
        unique=True,
        sqlite_where=sa.text("ended_at IS NULL"),
        postgresql_where=sa.text("ended_at IS NULL"),
    )
    op.create_table(
        "runs",
        sa.Column("id", SERIAL, nullable=False),
        sa.Column("recipe", KEY, nullable=False),
        sa.Column("spec", sa.Text(), nullable=False),
        sa.Column("lane", KEY, nullable=False),
        sa.Column("urgency", sa.SmallInteger(), nullable=False),
        sa.Column("due", sa.Double(), nullable=False),
        sa.Column("queued_at", sa.Double(), nullable=False),
        sa.Column("not_before", sa.Double(), nullable=True),
        sa.Column("losses", sa.Integer(), nullable=False),
        sa.Column("suspicions", sa.Integer(), nullable=False),
        sa.Column("last_take_when_lost", sa.BigInteger(), nullable=True),
        sa.Column("token", KEY, nullable=True),
        sa.Column("worker", KEY, nullable=True),
        sa.Column("lease_until", sa.Double(), nullable=True),
        sa.PrimaryKeyConstraint("id"),
        sqlite_autoincrement=True,
    )
    op.create_index("runs_by_recipe", "runs", ["recipe"], unique=True)
    op.create_index(
        "runs_claimed",
        "runs",
        ["worker"],
        unique=False,
        sqlite_where=sa.text("worker IS NOT NULL"),
        postgresql_where=sa.text("worker IS NOT NULL"),
    )
    op.create_index(
        "runs_next",
        "runs",
        ["lane", "urgency", "due", "queued_at", "id"],
        unique=False,
        sqlite_where=sa.text("token IS NULL"),
        postgresql_where=sa.text("token IS NULL"),
    )
    op.create_index(
        "runs_oldest",
        "runs",
        ["lane", "queued_at", "id"],
        unique=False,
        sqlite_where=sa.text("token IS NULL"),
        postgresql_where=sa.text("token IS NULL"),
    )
    op.create_index(
        "runs_resting",
        "runs",
        ["not_before"],
        unique=False,
        sqlite_where=sa.text("not_before IS NOT NULL"),
        postgresql_where=sa.text("not_before IS NOT NULL"),
    )
    op.create_table(
        "takes",
        sa.Column("id", SERIAL, nullable=False),
        sa.Column("document", KEY, nullable=False),
        sa.Column("item", KEY, nullable=False),
        sa.Column("slot", KEY, nullable=False),
        sa.Column("recipe", KEY, nullable=True),
        sa.Column("placeholder", sa.Boolean(), nullable=False),
        sa.Column("sha256", KEY, nullable=False),
        sa.Column("details", sa.Text(), nullable=False),
        sa.Column("created_at", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
        sqlite_autoincrement=True,
    )
    op.create_index("takes_by_content", "takes", ["sha256"], unique=False)
    op.create_index("takes_by_document", "takes", ["document", "id"], unique=False)
    op.create_index("takes_by_item", "takes", ["document", "item"], unique=False)
    op.create_index("takes_by_recipe", "takes", ["recipe"], unique=False)
    op.create_table(
        "workers",
        sa.Column("id", KEY, nullable=False),
        sa.Column("host", sa.Text(), nullable=False),
        sa.Column("pid", sa.Integer(), nullable=False),
        sa.Column("seen_at", sa.Double(), nullable=False),
        sa.Column("report", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
