"""The floor: a queue row, a result row and an event for each job, through the bare driver."""

import psycopg
import pysqlite3

from benchmarks.figures import seconds
from benchmarks.queues import batches


def measure(folder, database, jobs, batch):
    connection = psycopg.connect(database) if database else pysqlite3.connect(f"{folder}/sql.db")
    cursor, mark = connection.cursor(), "%s" if database else "?"
    if not database:
        cursor.execute("PRAGMA journal_mode=WAL")
        cursor.execute("PRAGMA synchronous=FULL")
    for table in ("queue", "results", "events"):
        cursor.execute(f"CREATE TABLE {table} (id integer PRIMARY KEY, text text)")

    def insert(table, rows):
        cursor.executemany(f"INSERT INTO {table} VALUES ({mark}, {mark})", rows)

    def drain():
        first = f"SELECT id FROM queue ORDER BY id LIMIT {batch}"
        while rows := cursor.execute(
            f"DELETE FROM queue WHERE id IN ({first}) RETURNING *"
        ).fetchall():
            insert("results", rows)
            insert("events", rows)
            connection.commit()

    def ask():
        for texts in batches(jobs, batch):
            insert("queue", [(int(text), text) for text in texts])
            connection.commit()

    return seconds(ask), seconds(drain)
