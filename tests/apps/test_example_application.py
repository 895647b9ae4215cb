"""`examples/postcards`, built and installed with pip, and used through the real command."""

import os
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import httpx
import pytest
from playwright.sync_api import expect
from support.browser import browser, open_page  # noqa: F401
from support.command import Command
from support.eventually import eventually

EXAMPLE = Path(__file__).parents[2] / "examples" / "postcards"
SECOND_MIGRATION = """
import sqlalchemy as sa
from alembic import op

revision, down_revision = "0002", "0001"

def upgrade():
    op.add_column("postcards_sent", sa.Column("stamp", sa.Text))
    op.execute("UPDATE postcards_sent SET stamp = 'first class'")
"""


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """In a folder of its own, so that no other test meets it."""
    folder = tmp_path_factory.mktemp("installed")
    options = ["--quiet", "--no-index", "--no-build-isolation", "--target", folder]
    subprocess.run([sys.executable, "-m", "pip", "install", *options, EXAMPLE], check=True)
    return folder


def command(folder, installed):
    cueline = Command(folder)
    paths = filter(None, [str(installed), os.environ.get("PYTHONPATH")])
    cueline.environment = {"PYTHONPATH": os.pathsep.join(paths)}
    return cueline


def python(cueline, program):
    program = f"from cueline import Workspace\nworkspace = Workspace()\n{program}"
    options = {"cwd": cueline.folder, "env": os.environ | cueline.environment, "text": True}
    return subprocess.check_output([sys.executable, "-c", program], **options).strip()


@pytest.fixture
def cueline(tmp_path, installed):
    """One postcard has been sent."""
    cueline = command(tmp_path, installed)
    (tmp_path / "cueline.toml").write_text('[postcards]\nsender = "The keeper"\n')
    python(
        cueline,
        "with workspace.edit('summer', 'postcards') as cards:\n"
        "    cards.add('postcard', {'to': 'the <b>baker</b>'})",
    )
    assert cueline("send", "summer", "postcard 1").stdout == "Sent as number 1.\n"
    return cueline


@contextmanager
def served(cueline):
    with cueline.running("serve", "--port", "0", "--no-worker", "--token") as (_, printed):
        yield eventually(lambda: re.search(r"(http://127\.0\.0\.1:\d+)/#token=(\S+)", printed()))


def test_its_page_route_and_kind_are_served(cueline, open_page):  # noqa: F811
    with served(cueline) as link:
        assert httpx.get(f"{link[1]}/api/postcards/sent", trust_env=False).status_code == 401
        page = open_page(link[0])
        page.get_by_role("button", name="Start blank").click()
        expect(page.get_by_role("option", name="Postcards")).to_be_attached()
        page.keyboard.press("Escape")
        page.get_by_role("link", name="summer").click()
        expect(page.get_by_role("button", name="Add postcard")).to_be_visible()
        page.get_by_role("link", name="Sent").click()
        expect(page.get_by_role("listitem")).to_have_text("The keeper to the <b>baker</b>")
        expect(page.get_by_role("listitem")).to_have_css("font-style", "italic")


def test_its_table_follows_a_rename_and_a_move_there_and_back(cueline, postgres):
    listing = "from cueline_postcards.post import all_sent\nprint(all_sent(workspace))"
    before = python(cueline, listing)
    cueline("rename", "summer", "autumn")
    assert "not copied" not in cueline("move", "--database", postgres.new_database()).stdout
    assert python(cueline, listing) == before.replace("summer", "autumn") != before
    assert cueline("send", "autumn", "postcard 1").stdout == "Sent as number 2.\n"
    cueline("move", "--database", "local")
    assert cueline("send", "autumn", "postcard 1").stdout == "Sent as number 3.\n"


def test_a_newer_release_of_it_migrates_and_the_older_is_then_refused(cueline, installed, tmp_path):
    newer = shutil.copytree(installed, tmp_path / "newer")
    (newer / "cueline_postcards/migrations/0002_stamp.py").write_text(SECOND_MIGRATION)
    stamp = (
        "print(workspace.sql.connect().exec_driver_sql('SELECT stamp FROM postcards_sent').all())"
    )
    assert python(command(tmp_path, newer), stamp) == "[('first class',)]"
    assert "Upgrade postcards" in cueline("show", status=1).stderr


def test_help_lists_its_command_and_loads_nothing_heavy(tmp_path, installed):
    cueline = command(tmp_path, installed)
    cueline.environment["PYTHONPROFILEIMPORTTIME"] = "1"
    done = cueline("--help")
    assert "Record that a postcard was sent." in done.stdout
    loaded = set(re.findall(r"\| +([\w.]+)$", done.stderr, re.M))
    assert "typer" in loaded
    assert not loaded & {"sqlalchemy", "fastapi", "pydantic", "numpy", "cueline.workspace"}


def test_a_broken_application_is_named_and_the_rest_works(tmp_path, installed):
    broken = shutil.copytree(installed, tmp_path / "broken")
    (broken / "cueline_postcards/commands.py").write_text("import a_module_that_is_gone")
    done = command(tmp_path, broken)("--help")
    assert "a_module_that_is_gone" in done.stderr
    assert "Put music on air" in done.stdout
