"""What writers of different documents need in order to work at the same time."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"

# It runs inside COMMIT, so no client can be paused while it holds the lock that orders events.
_PUBLISH = """
    CREATE FUNCTION cueline_publish() RETURNS trigger
    LANGUAGE plpgsql SET enable_seqscan = off AS $$ BEGIN
        DELETE FROM cueline_outbox WHERE ctid = NEW.ctid;
        PERFORM pg_advisory_xact_lock(hashtext('cueline events'));
        INSERT INTO events (at, type, document, data)
        SELECT at, type, document, data FROM json_populate_recordset(NULL::events, NEW.events);
        PERFORM pg_notify('cueline', NEW.signal);
        RETURN NULL;
    END $$
"""
_AT_COMMIT = """
    CREATE CONSTRAINT TRIGGER cueline_publish AFTER INSERT ON cueline_outbox
    DEFERRABLE INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION cueline_publish()
"""
# The SET clause puts the caller's own timeout back on return.
_LOCK = """
    CREATE FUNCTION cueline_lock(key bigint, shared boolean, wait_ms integer) RETURNS boolean
    LANGUAGE plpgsql SET lock_timeout = 0 AS $$ BEGIN
        IF (CASE WHEN shared THEN pg_try_advisory_xact_lock_shared(key)
            ELSE pg_try_advisory_xact_lock(key) END) THEN RETURN true;
        ELSIF wait_ms = 0 THEN RETURN false;
        END IF;
        BEGIN
            PERFORM set_config('lock_timeout', wait_ms::text, true);
            IF shared THEN PERFORM pg_advisory_xact_lock_shared(key);
            ELSE PERFORM pg_advisory_xact_lock(key);
            END IF;
            RETURN true;
        EXCEPTION WHEN lock_not_available THEN RETURN false;
        END;
    END $$
"""


def upgrade() -> None:
    op.execute("ALTER TABLE runs RENAME COLUMN suspicions TO counted_losses")
    op.add_column("documents", sa.Column("writers", sa.Text(), nullable=True))
    op.drop_index("renders_by_recipe")
    op.execute("CREATE INDEX renders_by_recipe ON renders (recipe) WHERE state = 'waiting'")
    if op.get_bind().dialect.name == "postgresql":
        op.execute("CREATE UNLOGGED TABLE cueline_outbox (events json NOT NULL, signal text)")
        op.execute(_PUBLISH)
        op.execute(_AT_COMMIT)
        op.execute(_LOCK)
