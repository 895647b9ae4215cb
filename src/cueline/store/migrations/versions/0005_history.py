"""The history of each document. Those that exist start theirs where they stand."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"

KEY = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")


def upgrade() -> None:
    op.create_table(
        "history",
        sa.Column("document", KEY, nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("at", sa.Double(), nullable=False),
        sa.Column("action", KEY, nullable=False),
        sa.Column("author", KEY, nullable=False),
        sa.Column("summary", sa.Text(), nullable=False),
        sa.Column("undone", sa.Boolean(), nullable=False),
        sa.Column("label", KEY, nullable=True),
        sa.Column("typing", KEY, nullable=True),
        sa.Column("before", sa.Text(), nullable=False),
        sa.Column("after", sa.Text(), nullable=False),
        sa.Column("extras", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("document", "number"),
    )
    op.execute(
        "INSERT INTO history "
        '(document, number, at, action, author, summary, undone, "before", "after", extras) '
        """SELECT name, 1, edited_at, 'start', '', '"History starts here"', false, """
        "'{}', '{}', '{}' FROM documents"
    )
