import json

import psycopg
import pytest
from support.imports import png, put

from cueline.testing import ScriptedEngine

TABLES = {
    "pipeline-issues": "pipeline_issues",
    "pipeline-series": "pipeline_series",
    "universes": "universes",
}


class PortOS:
    """A library in the file store or, given a URL, in PostgreSQL."""

    def __init__(self, workspace, folder, url):
        self.workspace, self.folder, self.url = workspace, folder, url
        self._jobs = []
        put(folder / "media-jobs.json", '{"jobs": []}')
        for collection, table in TABLES.items():
            if url:
                self.sql(f"DROP TABLE IF EXISTS {table}")
                self.sql(f"CREATE TABLE {table} (id TEXT PRIMARY KEY, data JSONB, deleted BOOL)")
            else:
                put(folder / collection / "index.json", '{"schemaVersion": 1}')
        self.series()

    def sql(self, statement, *values):
        with psycopg.connect(self.url) as connection:
            connection.execute(statement, values)

    def store(self, collection, key, content):
        if self.url:
            self.sql(f"DELETE FROM {TABLES[collection]} WHERE id = %s", key)
            self.sql(f"INSERT INTO {TABLES[collection]} VALUES (%s, %s)", key, json.dumps(content))
        else:
            put(self.folder / collection / key / "index.json", json.dumps(content))

    def series(self, **fields):
        series = {"id": "ser", "name": "Tides", "author": "Ada Vale", "styleNotes": "Ink"}
        self.store("pipeline-series", "ser", series | fields)

    def issue(self, key="iss", *, scenes=None, comic=None, more=None, **fields):
        stages = {"storyboards": {"scenes": scenes}, "comicPages": comic, "prose": {"output": "…"}}
        stages |= more or {}
        issue = {"id": key, "seriesId": "ser", "number": 1, "title": "Pier", "stages": stages}
        self.store("pipeline-issues", key, issue | fields)

    def picture(self, name, colour="red"):
        put(self.folder / "images" / name, png(colour))
        return name

    def job(self, job_id, owner, status="completed", kind="image"):
        """A finished picture is not named after its job, so only its owner can lead to it."""
        job = {"id": job_id, "kind": kind, "owner": owner, "status": status, "params": {}}
        if status == "completed" and kind == "image":
            job["result"] = {"filename": self.picture(f"result-of-{job_id}.png")}
        self._jobs.append(job)
        put(self.folder / "media-jobs.json", json.dumps({"jobs": self._jobs}))

    def run(self, **options):
        if self.url:
            return self.workspace.import_file(
                self.url, options={"data": str(self.folder)}, **options
            )
        return self.workspace.import_file(self.folder, **options)


@pytest.fixture(scope="session")
def portos_database(postgres):
    return postgres.new_database()


@pytest.fixture
def studio(open_workspace, tmp_path):
    opened = open_workspace(tmp_path / "workspace", engines={"brush": ScriptedEngine("image")})
    yield opened
    assert opened.check() == []


@pytest.fixture(params=["files", "postgresql"])
def portos(request, studio, tmp_path):
    url = request.getfixturevalue("portos_database") if request.param == "postgresql" else None
    return PortOS(studio, tmp_path / "data", url)
