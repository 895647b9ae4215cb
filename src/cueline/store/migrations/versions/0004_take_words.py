"""The words and the voice that a spoken take was made from."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.add_column("takes", sa.Column("words", sa.Text(), nullable=True))
    op.add_column("takes", sa.Column("voice", sa.Text(), nullable=True))
