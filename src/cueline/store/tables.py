"""Every table in a workspace: the core's, and those of the installed applications."""

import sqlalchemy as sa

from cueline.plugins import application_parts
from cueline.store.history_schema import history


def all_tables() -> list[sa.Table]:
    """Each comes after those that it refers to."""
    schemas: list[sa.MetaData] = [history.metadata, *application_parts("tables")]
    return [table for schema in schemas for table in schema.sorted_tables]
