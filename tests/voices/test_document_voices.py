"""A document's cast, language and directions, through edits and changes of engine."""

import re

import pytest
from support.boards import SCRIPT
from typer.testing import CliRunner

from cueline.apps.storyboard.timeline import timeline_of
from cueline.apps.storyboard.tracks import Tracks
from cueline.cli.main import app
from cueline.core.renders.status import slot_status
from cueline.engines.piper import DEFAULT_VOICES
from cueline.errors import NotFound
from cueline.speech.catalogue import describe

SPANISH = """\
INT. COCINA - NOCHE

Marta abre la puerta y deja las 2 maletas junto a la ventana.

MARTA
No sé dónde has dejado las llaves del coche, abuelo.

PEDRO
Están encima de la mesa, donde siempre las dejo.
"""


def voices(board):
    return {each["name"]: each["voice"] for each in board.all("character")}


def languages(engine):
    return {describe(recipe.voice).language for recipe in engine.rendered}


def first_line(board):
    return board.all("line")[0]


@pytest.mark.parametrize("stated", ["", "Language: es\n\n", "Language: Spanish\n\n"])
def test_a_spanish_script_is_read_in_spanish(board, render, draft, stated):
    board.save(stated + SPANISH)
    render()
    assert (len(draft.rendered), languages(draft)) == (3, {"es"})
    assert len({recipe.voice for recipe in draft.rendered}) == 3
    assert any("las 2 maletas" in recipe.params["text"] for recipe in draft.rendered)


@pytest.mark.parametrize("stated", ["", "Language: es\n\n"])
def test_narration_alone_has_a_language_too(board, render, draft, stated):
    board.save(stated + SPANISH.replace("MARTA\n", "").replace("PEDRO\n", ""))
    render()
    assert languages(draft) == {"es"}


def test_what_has_been_narrated_keeps_its_voice_when_someone_first_speaks(board, render):
    board.save(SPANISH.replace("MARTA\n", "").replace("PEDRO\n", ""))
    with board.edit() as editor, editor.derived():
        unaware = {"detected_language": None, "casting": None, "speech_model": "piper"}
        editor.change("", {**unaware, "speech_voices": list(DEFAULT_VOICES)})
    render()
    with board.edit() as editor:
        editor.add("line", {"character": "ANA", "text": "Hola."}, parent="scene 1 shot 1")
    assert {slot for _, slot in board.stale()} <= {"frame"}


def test_a_language_with_no_voice_waits_and_says_so(board, render, draft):
    board.save(f"Language: zu\n\n{SCRIPT}")
    render()
    status = slot_status(first_line(board), "voice")
    assert (draft.rendered, status.state) == ([], "waiting")
    assert "no voice that speaks Zulu" in status.reason

    board.change("", language="en")
    render()
    assert languages(draft) == {"en"}


def test_changing_the_language_recasts_and_changing_it_back_finds_the_takes(board, render, draft):
    board.save(SCRIPT)
    render()
    english = board.takes()
    draft.rendered.clear()
    board.change("", language="fr")
    render()
    assert languages(draft) == {"fr"}
    board.change("", language=None)
    assert (render(), board.takes()) == (0, english)


def test_a_character_may_have_a_language_of_their_own(board, render, draft):
    board.save(SCRIPT)
    render()
    draft.rendered.clear()
    board.change("character-ben", language="it")
    assert (render(), languages(draft)) == (2, {"it"})


def test_a_picked_voice_never_reads_a_language_that_it_does_not_speak(board, render, draft):
    board.save(SPANISH)
    render()
    board.change("character-marta", voice="en_US-john-medium")
    assert render() == 0
    board.change("character-marta", language="en")
    assert (render(), draft.rendered[-1].voice) == (1, "en_US-john-medium")


def test_age_moves_a_dealt_voice_and_never_a_picked_one(board, render):
    board.save(SCRIPT)
    render()
    board.change("character-ada", voice="en_GB-cori-high")
    for name in ("ada", "ben"):
        board.change(f"character-{name}", age=7)
    assert voices(board)["ADA"] == "en_GB-cori-high"
    assert describe(voices(board)["BEN"]).sex == "woman"


def test_moving_to_the_better_voices_and_back_finds_the_old_takes(board, render, better):
    board.save(SCRIPT)
    board.change("character-ada", voice="en_GB-cori-high:low")
    board.change("", narrator_voice="en_US-john-medium:deep")
    render()
    drafts = board.takes()
    board.workspace.switch("film", to="kokoro")
    board.change("character-ben", voice="bm_lewis")
    assert render() == len(better.rendered) == 6
    assert describe(voices(board)["ADA"]).sex == "woman"
    finals = board.takes()

    for engine, takes in [("piper", drafts), ("kokoro", finals), ("piper", drafts)]:
        board.workspace.switch("film", to=engine)
        assert (render(), board.takes()) == (0, takes)
    board.workspace.recast("film")
    assert voices(board)["ADA"] == "en_GB-cori-high:low"


def test_a_move_is_undone_in_one_step(board, render):
    board.save(SPANISH)
    render()
    takes = board.takes()
    board.workspace.switch("film", to="kokoro")
    assert {describe(voice).locale for voice in voices(board).values()} == {"es"}
    board.workspace.history("film").undo()
    assert (render(), board.takes()) == (0, takes)
    with pytest.raises(NotFound, match="kokoro"):
        board.workspace.switch("film", to="kokro")


def test_a_new_direction_makes_its_line_stale_only_if_it_changes_the_sound(board, render, draft):
    board.save(SCRIPT)
    render()
    line = first_line(board).id
    board.change(line, direction="to Ben")
    assert board.stale() == set()
    board.save(SCRIPT.replace("ADA\n", "ADA\n(whispering)\n"))
    board.change(line, direction="whispering")
    assert board.stale() == {(line, "voice")}
    assert (render(), draft.rendered[-1].params["effects"]) == (1, ["whisper"])
    board.change(line, direction="")
    assert (board.stale(), render()) == (set(), 0)


def test_a_whisper_is_still_quieter_once_takes_are_levelled(board, render):
    board.save(SCRIPT.replace("ADA\n", "ADA\n(whispering)\n"))
    render()
    sounds = Tracks(timeline_of(board.workspace.document("film"))).sounds
    ada, ben, _ = (each.decibels for each in sounds if each.slot == "voice")
    assert ada < ben - 5


def test_a_direction_from_a_new_draft_is_heard(board, render):
    board.save(SCRIPT)
    render()
    board.save(SCRIPT.replace("ADA\n", "ADA\n(shouting)\n"))
    assert board.stale() == {(first_line(board).id, "voice")}


def test_what_release_0_1_said_stays_until_someone_asks_for_better(
    board, render, draft, monkeypatch
):
    """It ignored directions and the language, and cast from the engine's list."""
    board.save(SPANISH.replace("MARTA\n", "MARTA\n(whispering)\n"))
    with monkeypatch.context() as old:
        old.setattr("cueline.apps.storyboard.kind.keep_voices", lambda *_, **__: None)
        old.setattr("cueline.apps.storyboard.recipes.delivery", lambda *_: {})
        old.setattr("cueline.cast.performance._speaks", lambda *_: True)
        with board.edit() as editor, editor.derived():
            editor.change("", {"language": "es", "detected_language": None, "casting": None})
            for each in editor.document.children("cast"):
                editor.change(each, {"voice": "en_US-john-medium"})
        render()
    board.change("", title="Llaves")
    assert (render(), board.stale(), languages(draft)) == (0, set(), {"en"})

    draft.rendered.clear()
    board.change(board.all("line")[1].id, text="Están en el coche.")
    assert render() == 0
    board.workspace.recast("film")
    assert (render(), languages(draft)) == (3, {"es"})


def test_a_voice_is_tried_on_its_characters_line_and_changes_nothing(board, draft):
    board.save(SCRIPT)
    revision = board.workspace.document("film").revision
    menu = board.workspace.voices("film", "Ben")
    assert {"LJ", "John", "Cori"} < {voice.name for voice in menu.voices}
    assert board.workspace.audition("film", "Ben", "en_US-john-medium:low").seconds
    asked = draft.rendered[-1]
    assert (asked.params["text"], asked.voice) == (menu.line, "en_US-john-medium:low")
    assert menu.line == "That was not here before."
    assert board.workspace.document("film").revision == revision


def test_the_command_lists_the_cast_and_says_who_lacks_a_voice(board, render, monkeypatch):
    board.save(SCRIPT)
    render()
    board.change("character-ada", language="Zulu")
    monkeypatch.setattr("cueline.cli.commands.voices.open_workspace", lambda _: board.workspace)
    cast, bens = (CliRunner().invoke(app, ["voices", "film", *more]) for more in ([], ["Ben"]))
    assert re.search(r"BEN +English +John +en_US-john-medium", cast.stdout)
    assert "ADA has no voice that speaks Zulu. Nor has piper." in cast.stderr
    assert re.search(r"Cori +en-GB +woman +en_GB-cori-high", bens.stdout)
