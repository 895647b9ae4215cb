"""A change here needs a migration in `migrations`."""

import sqlalchemy as sa

metadata = sa.MetaData()

sent = sa.Table(
    "postcards_sent",
    metadata,
    sa.Column("number", sa.Integer, primary_key=True),
    # A column of this name follows its document through a rename.
    sa.Column("document", sa.Text, nullable=False),
    sa.Column("sender", sa.Text, nullable=False),
    sa.Column("recipient", sa.Text, nullable=False),
    sa.Column("sent_at", sa.DateTime, nullable=False),
)
