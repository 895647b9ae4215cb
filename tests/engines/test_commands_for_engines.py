"""`cueline engines` and `cueline init`."""

import json
import re

import pytest
from support.eventually import eventually
from support.servers.harness import ask, configure
from support.servers.openai import error
from support.servers.outputs import label_of
from typer.testing import CliRunner

from cueline.cli.main import app
from cueline.config import Config, read_config
from cueline.engines.roster import build_roster
from cueline.errors import Conflict, InvalidInput, NotFound, RenderFailed


@pytest.fixture
def cueline(tmp_path):
    def run(*arguments):
        words = map(str, ["-C", tmp_path, *arguments])
        return CliRunner().invoke(app, list(words), catch_exceptions=False)

    return run


def test_the_listing_gives_each_state_and_reason(cueline, serve, tmp_path):
    up, down = serve("comfyui"), serve("kokoro")
    down.server.crash()
    configure(tmp_path, up=up.table(), down=down.table())
    lines = [re.split(r"  +", line) for line in cueline("engines").stdout.splitlines()]
    assert lines[1] == ["up", "comfyui", "image (default)", "sd15.safetensors (+1)", "ready"]
    assert lines[2][-2:] == ["unreachable", "connection refused"]
    states = {
        each["name"]: each["state"] for each in json.loads(cueline("engines", "--json").stdout)
    }
    assert [states[name] for name in ("up", "down", "piper")] == ["ready", "unreachable", "ready"]


def test_the_listing_outlives_a_broken_config_and_says_so(cueline, serve, working, tmp_path):
    workspace = working(words=serve("openai-chat").table())
    (tmp_path / "cueline.toml").write_text("[engines.words")
    eventually(lambda: any(worker.trouble for worker in workspace.workers()))
    listed = cueline("engines")
    assert "words" in listed.stdout
    assert "last good configuration" in listed.stderr


def test_a_reload_reaches_a_running_worker(cueline, serve, working):
    comfy = serve("comfyui")
    comfy.server.gate.clear()
    workspace = working(comfy=comfy.table())
    ask(workspace, "image", "fox")
    eventually(lambda: comfy.server.working)
    assert cueline("engines", "reload", "comfy").stdout == "Reloading comfy.\n"
    eventually(lambda: comfy.server.stopped)
    with pytest.raises(NotFound, match="Did you mean 'comfy'"):
        cueline("engines", "reload", "comfi")


def test_a_test_makes_one_real_sample(cueline, serve, tmp_path):
    configure(tmp_path, forge=serve("forge").table(), words=serve("openai-chat").table())
    said = cueline("engines", "test", "forge", "-o", tmp_path / "sample.png").stdout
    assert said.startswith("forge made image/png at 32×32 in ")
    assert label_of((tmp_path / "sample.png").read_bytes()) == "A red apple on a table"
    assert '"SAY HELLO IN FIVE WORDS."' in cueline("engines", "test", "words").stdout
    with pytest.raises(InvalidInput, match="is a folder"):
        cueline("engines", "test", "words", "-o", tmp_path)


def test_a_test_says_what_is_wrong(cueline, serve, tmp_path):
    chat = serve("openai-chat")
    chat.server.faults.append(error(404, "model 'llama3' not found, try pulling it first"))
    configure(tmp_path, words=chat.table(), mute=chat.table(silence_seconds=0.2))
    with pytest.raises(RenderFailed, match=r"needs an operator.*try pulling it"):
        cueline("engines", "test", "words")
    chat.server.gate.clear()
    with pytest.raises(RenderFailed, match=r"silent for 0\.2 s"):
        cueline("engines", "test", "mute")


def test_init_changes_nothing_until_lines_are_uncommented_and_each_is_valid(cueline, tmp_path):
    cueline("init")
    assert read_config(tmp_path) == Config()
    path = tmp_path / "cueline.toml"
    path.write_text(uncommented := re.sub(r"(?m)^# ", "", path.read_text()))
    # The engines are only constructed: nothing calls their addresses.
    roster = build_roster(read_config(tmp_path), tmp_path, {}, builtins=False)
    assert len({member.type for member in roster.values()}) == 7
    with pytest.raises(Conflict, match="exists already"):
        cueline("init")
    assert path.read_text() == uncommented
