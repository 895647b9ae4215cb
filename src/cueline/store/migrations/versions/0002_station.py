"""Stations, with their songs, cooldowns and logs."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

KEY = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")
SERIAL = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "stations",
        sa.Column("name", KEY, nullable=False),
        sa.Column("holder", KEY, nullable=True),
        sa.Column("lease_until", sa.Double(), nullable=False),
        sa.Column("memory", sa.Text(), nullable=False),
        sa.Column("report", sa.Text(), nullable=False),
        sa.Column("rescans", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("name"),
    )
    op.create_table(
        "station_songs",
        sa.Column("station", KEY, nullable=False),
        sa.Column("id", KEY, nullable=False),
        sa.Column("path", sa.Text(), nullable=False),
        sa.Column("signature", sa.Text(), nullable=False),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("artist", sa.Text(), nullable=False),
        sa.Column("album", sa.Text(), nullable=False),
        sa.Column("searchable", sa.Text(), nullable=False),
        sa.Column("seconds", sa.Double(), nullable=False),
        sa.Column("turn", sa.Double(), nullable=False),
        sa.Column("loudness", sa.Text(), nullable=False),
        sa.Column("problem", sa.Text(), nullable=True),
        sa.PrimaryKeyConstraint("station", "id"),
    )
    op.create_index("station_songs_by_turn", "station_songs", ["station", "turn"])
    op.create_table(
        "station_cooldowns",
        sa.Column("station", KEY, nullable=False),
        sa.Column("key", KEY, nullable=False),
        sa.Column("until", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("station", "key"),
    )
    op.create_table(
        "station_log",
        sa.Column("id", SERIAL, nullable=False),
        sa.Column("station", KEY, nullable=False),
        sa.Column("item", KEY, nullable=False),
        sa.Column("at", sa.Double(), nullable=False),
        sa.Column("type", KEY, nullable=False),
        sa.Column("outcome", KEY, nullable=False),
        sa.Column("seconds", sa.Double(), nullable=False),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("artist", sa.Text(), nullable=False),
        sa.Column("album", sa.Text(), nullable=False),
        sa.Column("words", sa.Text(), nullable=False),
        sa.Column("reason", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
        sqlite_autoincrement=True,
    )
    op.create_index("station_log_by_time", "station_log", ["station", "at"])
