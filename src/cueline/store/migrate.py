"""Brings a database up to the schemas of this release and its applications when it is opened."""

import re
import threading
from dataclasses import dataclass
from pathlib import Path

import sqlalchemy as sa

from cueline.errors import NewerFormat
from cueline.plugins import application_folders
from cueline.store.dialects import Dialect

MIGRATIONS = Path(__file__).parent / "migrations"
# Not Alembic's usual name: the database may be shared with a program that has its own.
VERSION_TABLE = "cueline_version"
# Tables that hold no data, and so are not in the schema. The outbox is PostgreSQL's alone.
INTERNAL_TABLES = (VERSION_TABLE, "cueline_outbox")
# Alembic keeps the running migration in module globals.
_ONE_AT_A_TIME = threading.Lock()


@dataclass(frozen=True)
class Migrations:
    """A folder of Alembic revisions named `NUMBER_what.py`, and the table that says which ran."""

    owner: str
    folder: Path
    version_table: str

    def revisions(self) -> list[str]:
        return sorted(path.name.partition("_")[0] for path in self.folder.glob("[0-9]*.py"))


def all_migrations() -> list[Migrations]:
    """The core's, then each application's."""
    applications = [
        Migrations(name, folder, "_".join([VERSION_TABLE, *re.findall(r"\w+", name.lower())]))
        for name, folder in application_folders("migrations").items()
    ]
    return [Migrations("Cueline", MIGRATIONS / "versions", VERSION_TABLE), *applications]


def migrate(dialect: Dialect) -> None:
    with dialect.engine.connect().execution_options(**dialect.read_options) as connection:
        due = [each for each in all_migrations() if _is_behind(connection, each)]
    dialect.prepare()
    if due:
        _upgrade(dialect, due)


def _is_behind(connection: sa.Connection, migrations: Migrations) -> bool:
    if not (known := migrations.revisions()):
        return False
    found = _revision(connection, migrations.version_table)
    if found is not None and found not in known:
        owner = migrations.owner
        raise NewerFormat(
            f"This workspace has format {found}, and this {owner} reads up to {known[-1]}. "
            f"Upgrade {owner}; the workspace has not been touched."
        )
    return found != known[-1]


def _revision(connection: sa.Connection, table: str) -> str | None:
    if not sa.inspect(connection).has_table(table):
        return None
    return connection.exec_driver_sql(f"SELECT version_num FROM {table}").scalar()


def _upgrade(dialect: Dialect, due: list[Migrations]) -> None:
    # Alembic is slow to import, and most opens have nothing to migrate.
    from alembic import command
    from alembic.config import Config as AlembicConfig

    with _ONE_AT_A_TIME, dialect.engine.begin() as connection, dialect.locked(connection, None):
        for each in due:
            config = AlembicConfig(
                attributes={"connection": connection, "version_table": each.version_table}
            )
            config.set_main_option("path_separator", "newline")
            config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
            config.set_main_option("version_locations", str(each.folder).replace("%", "%%"))
            command.upgrade(config, "head")
