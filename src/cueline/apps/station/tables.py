"""A station's tables. The core's migrations made them; a change needs one in `migrations/` here."""

import sqlalchemy as sa

from cueline.store.schema import Json, Key, required, serial_id

metadata = sa.MetaData()

stations = sa.Table(
    "stations",
    metadata,
    required("name", Key, primary_key=True),
    # The lease: which process plays it, and until when by the database's clock.
    sa.Column("holder", Key),
    required("lease_until", sa.Double),
    # What its player carries over to the next one, and what it tells every console.
    required("memory", Json),
    required("report", Json),
    required("rescans", sa.Integer),
)

songs = sa.Table(
    "station_songs",
    metadata,
    required("station", Key, primary_key=True),
    required("id", Key, primary_key=True),
    # Percent-encoded, since a file's name need not be text.
    required("path", sa.Text),
    required("signature", sa.Text),
    required("title", sa.Text),
    required("artist", sa.Text),
    required("album", sa.Text),
    required("searchable", sa.Text),
    required("seconds", sa.Double),
    required("turn", sa.Double),
    required("loudness", Json),
    sa.Column("problem", sa.Text),
    sa.Column("position", sa.Integer),
    # In seconds, for a track of a cue sheet. The last one has no end.
    sa.Column("part_start", sa.Double),
    sa.Column("part_end", sa.Double),
    sa.Index("station_songs_by_turn", "station", "turn"),
)

cooldowns = sa.Table(
    "station_cooldowns",
    metadata,
    required("station", Key, primary_key=True),
    required("key", Key, primary_key=True),
    required("until", sa.Double),
)

log = sa.Table(
    "station_log",
    metadata,
    serial_id(),
    required("station", Key),
    required("item", Key),
    required("at", sa.Double),
    required("type", Key),
    required("outcome", Key),
    required("seconds", sa.Double),
    required("title", sa.Text),
    required("artist", sa.Text),
    required("album", sa.Text),
    required("words", sa.Text),
    required("reason", sa.Text),
    sa.Index("station_log_by_time", "station", "at"),
    sqlite_autoincrement=True,
)
