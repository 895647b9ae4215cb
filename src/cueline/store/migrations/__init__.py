"""Alembic migrations. A revision is the number that opens its file name."""
