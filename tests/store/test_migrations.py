from importlib import import_module

import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.operations import Operations
from support.notes import add_notes

from cueline.errors import NewerFormat
from cueline.store.migrate import INTERNAL_TABLES, VERSION_TABLE
from cueline.store.tables import all_tables


def test_migrations_make_the_declared_schema(workspace):
    with workspace.sql.connect() as connection:
        options = {"include_name": lambda name, *_: name not in INTERNAL_TABLES}
        declared = list({table.metadata for table in all_tables()})
        context = MigrationContext.configure(connection, opts=options)
        assert compare_metadata(context, declared) == []


def test_a_newer_format_is_refused_untouched(open_workspace, database):
    workspace = open_workspace(database=database)
    with workspace.sql.begin() as connection:
        connection.execute(sa.text(f"UPDATE {VERSION_TABLE} SET version_num = '9999'"))
    with pytest.raises(NewerFormat, match="9999"):
        open_workspace(database=database)
    with workspace.sql.connect() as connection:
        assert connection.scalar(sa.text(f"SELECT version_num FROM {VERSION_TABLE}")) == "9999"


def test_renders_cancelled_before_there_were_codes_are_told_apart(workspace):
    add_notes(workspace, "a", "b")
    workspace.cancel("doc/a")
    with workspace.edit("doc") as editor:
        editor.delete("b")
    with workspace.sql.begin() as connection:
        connection.execute(sa.text("ALTER TABLE renders DROP COLUMN code"))
        with Operations.context(MigrationContext.configure(connection)):
            import_module("cueline.store.migrations.versions.0006_reason_codes").upgrade()
    found = {each.item: (each.code, each.withdrawn) for each in workspace.renders()}
    assert found == {"a": (None, True), "b": ("removed", False)}
