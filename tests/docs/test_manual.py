"""The manual's examples run as they are written. A `text` block is one that cannot run here."""

import os
import re
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest
from support.command import CUELINE, Command
from support.eventually import eventually

from cueline import Workspace
from cueline.sync.peers import configured_peers

PROJECT = Path(__file__).parents[2]
PAGES = [PROJECT / "README.md", *sorted((PROJECT / "docs").glob("*.md"))]
USUAL_ADDRESS = "http://127.0.0.1:8765"
SERVERS = ("cueline serve", "cueline station")


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.M | re.S)


def pages_with(language):
    found = [page for page in PAGES if blocks(page, language)]
    return pytest.mark.parametrize("page", found, ids=lambda page: page.stem)


def run(folder, *command):
    environment = {**os.environ, "PATH": f"{CUELINE.parent}:{os.environ['PATH']}"}
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, f"{command[-1]}\n{done.stdout}{done.stderr}"


def start(running, folder, arguments):
    """On loopback and on a free port, whatever the page says."""
    command = Command(folder).running(*arguments, "--host", "127.0.0.1", "--port", "0")
    _, printed = running.enter_context(command)
    return eventually(lambda: re.search(r"http://127\.0\.0\.1:\d+", printed()))[0]


@pytest.fixture(scope="module")
def reader(tmp_path_factory):
    """One folder for all pages, as a reader has, so that the examples are rendered once."""
    folder = tmp_path_factory.mktemp("reader")
    (folder / "examples").symlink_to(PROJECT / "examples")
    return folder


@pytest.mark.timeout(600)
def test_commands(reader):
    for page in PAGES:
        with ExitStack() as running:
            follow(page, reader, running)
    Command(reader)("check", "--deep")


def follow(page, folder, running):
    # `curl` exits with 0 on a refusal unless it is told otherwise.
    script = ['curl() { command curl -sS --fail-with-body "$@" || [ $? = 28 ]; }']
    address = None
    for line in "".join(blocks(page, "sh")).splitlines():
        if line.startswith(SERVERS):
            run(folder, "bash", "-ec", "\n".join(script))
            del script[1:]
            running.close()
            address = start(running, folder, line.partition("#")[0].split()[1:])
            continue
        if USUAL_ADDRESS in line and not address:
            (peer := folder / page.stem).mkdir()
            address = start(running, peer, ["serve"])
        script.append(line.replace(USUAL_ADDRESS, address or ""))
    run(folder, "bash", "-ec", "\n".join(script))


@pages_with("python")
def test_programs(page, tmp_path):
    """A block that starts with a file's name is that file. The others follow on from each other."""
    program = ""
    for block in blocks(page, "python"):
        if named := re.match(r"# (\w+\.py)\n", block):
            (tmp_path / named[1]).write_text(block)
        else:
            program += block
    run(tmp_path, sys.executable, "-c", program)
    if any(tmp_path.glob("test_*.py")):
        run(tmp_path, sys.executable, "-m", "pytest")


@pages_with("toml")
def test_settings(page, tmp_path):
    for block in blocks(page, "toml"):
        (tmp_path / "cueline.toml").write_text(block)
        here = {"database": f"sqlite:///{tmp_path}/store.db", "media": str(tmp_path / "media")}
        with Workspace(tmp_path, **here) as workspace:
            configured_peers(workspace.config)
            workspace.config.settings("station")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.is_file()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text().lower(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings]
