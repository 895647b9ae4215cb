"""Run by Alembic, on the connection that `migrate` has locked."""

from alembic import context

given = context.config.attributes
context.configure(connection=given["connection"], version_table=given["version_table"])
context.run_migrations()
