"""A song's place in its playlist, and its part of a file that a cue sheet divides."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("station_songs", sa.Column("position", sa.Integer(), nullable=True))
    op.add_column("station_songs", sa.Column("part_start", sa.Double(), nullable=True))
    op.add_column("station_songs", sa.Column("part_end", sa.Double(), nullable=True))
