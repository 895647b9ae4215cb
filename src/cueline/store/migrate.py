"""Brings a database up to this release's schema when it is opened."""

import threading
from pathlib import Path

import sqlalchemy as sa

from cueline.errors import NewerFormat
from cueline.store.dialects import Dialect

MIGRATIONS = Path(__file__).parent / "migrations"
# Not Alembic's usual name: the database may be shared with an application that has its own.
VERSION_TABLE = "cueline_version"
# Tables that hold no data, and so are not in the schema. The outbox is PostgreSQL's alone.
INTERNAL_TABLES = (VERSION_TABLE, "cueline_outbox")
# Alembic keeps the running migration in module globals.
_ONE_AT_A_TIME = threading.Lock()


def migrate(dialect: Dialect) -> None:
    known = sorted(path.name.partition("_")[0] for path in MIGRATIONS.glob("versions/[0-9]*.py"))
    with dialect.engine.connect().execution_options(**dialect.read_options) as connection:
        found = _revision(connection)
    if found is not None and found not in known:
        raise NewerFormat(
            f"This workspace has format {found}, and this Cueline reads up to {known[-1]}. "
            "Upgrade Cueline; the workspace has not been touched."
        )
    dialect.prepare()
    if found != known[-1]:
        _upgrade(dialect)


def _revision(connection: sa.Connection) -> str | None:
    if not sa.inspect(connection).has_table(VERSION_TABLE):
        return None
    return connection.exec_driver_sql(f"SELECT version_num FROM {VERSION_TABLE}").scalar()


def _upgrade(dialect: Dialect) -> None:
    # Alembic is slow to import, and most opens have nothing to migrate.
    from alembic import command
    from alembic.config import Config

    config = Config()
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    with _ONE_AT_A_TIME, dialect.engine.begin() as connection:
        dialect.lock(connection)
        config.attributes["connection"] = connection
        with dialect.kept_alive(connection):
            command.upgrade(config, "head")
