"""With CUELINE_LLAMA_URL set to a `llama-server` on this machine, that is tried too."""

import os
import re

import pytest
from support.command import Command
from support.imports import of_kind, put
from support.servers.openai import LlamaCpp, completion

from cueline.apps.storyboard.adapt import adapt
from cueline.apps.storyboard.prose.pieces import is_faithful
from cueline.errors import ConfigError, InvalidInput, NeedsConfirmation, RenderFailed

STORY = """Title: The Night Bus

Nora waited with Alice under the shelter.

“Is it *always* this late, or [[only]] now?” she asked.

“Only on weekdays,” said Mr. Pell.

The bus came round the corner.
"""
IDEA = "A lighthouse keeper and her brother argue about leaving the island."
REAL = os.environ.get("CUELINE_LLAMA_URL")


class Model(LlamaCpp):
    def words(self, key, prompt):
        if key.startswith("action") and (asked := re.search(f"^{key}: (.*)", prompt, re.M)):
            return asked[1].replace("waited", "waits").replace("came", "meets Napoleon")
        known = {"place": "the bus stop", "time": "NIGHT", "name": "Ida", "speaker2": "ALICE"}
        return known.get(key, "Some words.")


def configure(folder, url, more=""):
    table = f'[engines.words]\ntype = "openai-chat"\nurl = "{url}"\nmodel = "model.gguf"\n{more}'
    put(folder / "cueline.toml", table)


@pytest.fixture
def server(tmp_path):
    with Model() as running:
        configure(tmp_path, running.url)
        yield running


@pytest.fixture
def run(open_workspace, tmp_path, database):
    def run_(text=STORY, **choices):
        workspace = run_.workspace = open_workspace(database=database)
        with workspace.worker():
            file = put(tmp_path / "bus.txt", text)
            return adapt(workspace, file, tmp_path / "bus.fountain", **choices)

    return run_


def chapters(count):
    return "".join(f'Chapter {n}\n\n"Stop {n}," said Nora.\n\n' for n in range(1, count + 1))


def test_a_story_keeps_its_speeches_and_drops_what_the_model_made_up(server, tmp_path):
    cueline = Command(tmp_path)
    done = cueline("adapt", put(tmp_path / "bus.txt", STORY), "-o", "bus.fountain")
    assert (tmp_path / "bus.fountain").read_text().replace("\u2060", "") == (
        "Title: The Night Bus\n\nINT. BUS STOP - NIGHT\n\n"
        "Nora waits with Alice under the shelter.\n\n"
        "ALICE\nIs it always this late, or [[only]] now?\n\n"
        "MR. PELL\nOnly on weekdays.\n\nThe bus came round the corner.\n"
    )
    assert "strayed: 1" in done.stderr
    assert "adaptation" not in cueline("show").stdout
    cueline("check")


def test_a_bad_answer_changes_nothing_and_only_it_is_asked_again(server, run, tmp_path):
    run(chapters(1))
    before = (tmp_path / "bus.fountain").read_bytes()
    server.faults.append(completion('{"setting": "the moon"}'))
    with pytest.raises(RenderFailed, match="1 of 3 answers"):
        run(chapters(3))
    assert (tmp_path / "bus.fountain").read_bytes() == before
    run(chapters(3))
    assert len(server.sent("/completions")) == 4
    assert (tmp_path / "bus.fountain").read_text().count("NORA\nStop") == 3
    run(chapters(3), again=True)
    assert len(server.sent("/completions")) == 7
    assert run.workspace.check() == []


@pytest.mark.parametrize("database", [None])
@pytest.mark.parametrize(
    "sentence", ["The rain went on falling on the roof. ", "雨はまだ降っていた。"]
)
def test_a_long_story_goes_in_pieces_that_fit(server, run, tmp_path, sentence):
    speech = "No. " * 900
    run(f'{sentence * 150}\n\n"{speech.strip()}" said Nora.')
    draft = (tmp_path / "bus.fountain").read_text()
    assert draft.count(sentence.strip()) == 150
    assert speech.strip() in draft


@pytest.mark.parametrize("database", [None])
def test_an_idea_is_outlined_and_then_written(server, run, tmp_path):
    run(IDEA, scenes=2)
    run.workspace.import_file(tmp_path / "bus.fountain")
    board = run.workspace.document("bus")
    assert [scene["synopsis"] for scene in board.children()] == ["Some words."] * 2
    assert [line["character"] for line in of_kind(board, "line")] == ["IDA"] * 4


@pytest.mark.parametrize("database", [None])
def test_many_paid_runs_are_confirmed_first(server, run, tmp_path, monkeypatch):
    monkeypatch.setenv("WORDS_KEY", "key")
    configure(tmp_path, server.url, 'api_key_env = "WORDS_KEY"')
    with pytest.raises(NeedsConfirmation, match="21 runs"):
        run(chapters(21))
    assert (server.sent("/completions"), run.workspace.names()) == ([], [])
    run(chapters(21), confirm=True)


@pytest.mark.parametrize("database", [None])
def test_refusals_come_before_any_run(server, run, tmp_path):
    with pytest.raises(InvalidInput, match="script already"):
        run("INT. HALL - DAY\n\nNORA\nGo.")
    put(tmp_path / "bus.fountain", "My own work.")
    with pytest.raises(InvalidInput, match="not an earlier output"):
        run()
    assert server.sent("/completions") == []
    (tmp_path / "cueline.toml").unlink()
    with pytest.raises(ConfigError, match="cueline import bus"):
        run(force=True)


@pytest.mark.parametrize(
    ("action", "expected"),
    [
        ("Nora waits under the shelter.", True),
        ("Nora waits under the shelter with Paul.", False),
        ('Nora waits under the shelter. "Hurry!"', False),
        ("Nora waits under the", False),
        ("A dog barks at a passing car.", False),
    ],
)
def test_which_rewordings_are_trusted(action, expected):
    narration = "Nora waited under the shelter."
    assert is_faithful(action, narration, narration) is expected


@pytest.mark.skipif(not REAL, reason="CUELINE_LLAMA_URL is not set")
@pytest.mark.timeout(900)
@pytest.mark.parametrize("database", [None])
def test_a_real_server(run, tmp_path):
    configure(tmp_path, REAL)
    run()
    draft = (tmp_path / "bus.fountain").read_text().replace("\u2060", "")
    assert re.search(r"^(INT|EXT)\. ", draft, re.M)
    assert "Is it always this late, or [[only]] now?" in draft
    assert "MR. PELL\nOnly on weekdays." in draft
    run(IDEA, scenes=1)
    run.workspace.import_file(tmp_path / "bus.fountain")
    assert len(of_kind(run.workspace.document("bus"), "line")) >= 2
