"""A code beside the reason of each render that an edit cancelled."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"

_CODES = {
    "its recipe changed": "edited",
    "a take was picked or uploaded": "pinned",
    "its item was deleted": "removed",
}


def upgrade() -> None:
    op.add_column("renders", sa.Column("code", sa.Text(), nullable=True))
    renders = sa.table("renders", *map(sa.column, ("state", "reason", "code")))
    cancelled = renders.update().where(renders.c.state == "cancelled")
    op.execute(cancelled.values(code=sa.case(_CODES, value=renders.c.reason)))
