"""Records the SQL that a workspace runs, whether through SQLAlchemy or straight on the driver."""

from contextlib import contextmanager
from unittest.mock import patch

import sqlalchemy as sa

from cueline.store.statements import Driver


@contextmanager
def recorded_statements(workspace):
    """A batch counts once. BEGIN and COMMIT are left out."""
    statements, run = [], Driver.run

    def record(_connection, _cursor, sql, *_):
        statements.append(sql)

    def recording(driver, sql, *arguments, **options):
        if not sql.startswith("BEGIN"):
            statements.append(sql)
        return run(driver, sql, *arguments, **options)

    sa.event.listen(workspace.sql, "before_cursor_execute", record)
    try:
        with patch.object(Driver, "run", recording):
            yield statements
    finally:
        sa.event.remove(workspace.sql, "before_cursor_execute", record)
