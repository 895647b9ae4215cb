import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from cueline.errors import NewerFormat
from cueline.store.migrate import VERSION_TABLE
from cueline.store.tables import metadata


def test_migrations_make_the_declared_schema(workspace):
    with workspace.sql.connect() as connection:
        options = {"version_table": VERSION_TABLE}
        assert (
            compare_metadata(MigrationContext.configure(connection, opts=options), metadata) == []
        )


def test_a_newer_format_is_refused_untouched(open_workspace, database):
    workspace = open_workspace(database=database)
    with workspace.sql.begin() as connection:
        connection.execute(sa.text(f"UPDATE {VERSION_TABLE} SET version_num = '9999'"))
    with pytest.raises(NewerFormat, match="9999"):
        open_workspace(database=database)
    with workspace.sql.connect() as connection:
        assert connection.scalar(sa.text(f"SELECT version_num FROM {VERSION_TABLE}")) == "9999"
