"""The breakdown on a board: what an import gives, what edits overrule, and what stays."""

import pytest
from support.servers.outputs import picture

from cueline.apps.storyboard.breakdown.board import answers
from cueline.apps.storyboard.kind import composed_prompt
from cueline.apps.storyboard.staging import staged_scene
from cueline.core.documents.numbers import number_of
from cueline.errors import NotFound
from cueline.formats.selection import select
from cueline.prompts import accept_suggestion
from cueline.testing import ScriptedEngine, Stepper

TALK = "".join(f"UNA\nQuestion {n}?\n\nIVO\nAnswer {n}.\n\n" for n in range(4))
SPEECH = " ".join(f"This is the sentence that has number {n} in it." for n in range(8))
SCRIPT = f"""\
INT. INN - NIGHT

Low beams and a peat fire. Rain taps the glass. UNA (60), a thin woman, and IVO (20s), bearded, sit.

{TALK}He walks away.

UNA
Wait.
(long pause)
Please.

A beat.

An empty glass rolls.

DISSOLVE TO:

EXT. LANE - CONTINUOUS

SUPER: "The first night"

Ivo waits beside Una.

IVO
{SPEECH}

IVO & UNA
Enough.

INT. INN - DAY

ANGLE ON Una.

FADE OUT.
"""


@pytest.fixture(autouse=True)
def _imported(board):
    board.save(SCRIPT)


def shot(board, words):
    return next(each for each in board.all("shot") if words in each["description"])


def test_a_place_is_established_and_a_talk_tightens(board):
    covered = [(each["framing"], answers(each)["subject"]) for each in board.all("shot")]
    assert covered[:11] == [
        ("Wide shot", "UNA, IVO"),
        ("Over the shoulder", "IVO"),
        ("Over the shoulder", "UNA"),
        ("Medium close-up", "IVO"),
        ("Medium close-up", "UNA"),
        ("Close-up", "IVO"),
        ("Close-up", "UNA"),
        ("Close-up", "IVO"),
        ("Wide shot", "IVO"),
        ("Medium close-up", "UNA"),
        ("Insert", "an empty glass"),
    ]


def test_a_long_speech_is_heard_over_its_listener_and_loses_no_word(board):
    shots = board.item("scene 2").children()
    assert [each["subject"] for each in shots[:3]] == ["", "UNA", ""]
    lines = [each.children()[0] for each in shots[:3]]
    assert " ".join(each["text"] for each in lines) == SPEECH
    assert [each["continued"] for each in lines] == [False, True, True]
    assert "Una listening" in composed_prompt(shots[1])
    assert "bearded" not in composed_prompt(shots[1])
    together = shots[-1].children()
    assert [(each["character"], each["dual"]) for each in together] == [
        ("IVO", False),
        ("UNA", True),
    ]


def test_directions_are_obeyed_and_not_read(board, render, voice):
    lines = board.item("scene 1 shot 10").children()
    assert [(e["text"], e["pause"]) for e in lines] == [("Wait.", None), ("Please.", 2.5), ("", 1)]
    lane, last = board.item("scene 2 shot 1"), board.item("scene 3 shot 1")
    assert (lane["transition"], lane["titles"]) == ("dissolve", ["The first night"])
    assert last["fade_out"]
    render()
    said = " ".join(recipe.params["text"] for recipe in voice.rendered).lower()
    assert "please" in said
    assert not [word for word in ("pause", "beat", "super", "angle", "fade") if word in said]


def test_a_location_is_shared_and_its_hour_and_weather_carry_on(board, render, painter):
    inn, lane = board.all("location")
    assert (inn["name"], inn["description"], lane["name"]) == (
        "INN",
        "Low beams and a peat fire.",
        "LANE",
    )
    assert "Interior, inn, day." in (prompt := composed_prompt(board.item("scene 3 shot 1")))
    assert "peat fire" in prompt
    assert "Exterior, lane, night, rain." in composed_prompt(board.item("scene 2 shot 1"))
    board.change("scene 1", weather="snow")
    board.change(lane.id, set="forest")
    place = staged_scene(board.item("scene 2"), []).place
    assert (place.time, place.weather, place.set) == ("night", "snow", "forest")

    render()
    view = board.workspace.keep(picture("lane"))
    with board.edit() as editor:
        editor.upload(lane.id, "reference", view)
    assert board.stale() == {(each.id, "frame") for each in board.item("scene 2").children()}
    render()
    assert painter.rendered[-1].inputs == {"reference-1": view.sha256}


def test_who_is_there_can_be_set_carries_on_and_follows_a_rename(board):
    assert answers(shot(board, "An empty glass"))["present"] == "UNA"
    board.change("scene 1 shot 10", present="Una, Ivo")
    board.change("character-una", name="OONA")
    assert board.item("scene 1 shot 10")["present"] == "OONA, Ivo"
    assert board.item("scene 2 shot 2")["subject"] == "OONA"
    assert answers(shot(board, "An empty glass"))["present"] == "OONA, IVO"
    assert answers(board.item("scene 3 shot 1"))["subject"] == "OONA"
    assert [each["name"] for each in board.all("character")] == ["OONA", "IVO"]


def test_hand_edits_stand_when_the_rules_change_their_answers(board):
    board.change("scene 1 shot 3", framing="Low angle wide shot")
    board.change("character-una", age=70)
    tightened = board.item("scene 1 shot 3").id
    revised = SCRIPT.replace("(60), a thin", "(50), a stout")
    report = board.save(
        revised.replace("IVO\nAnswer 0.", "IVO\nWell.\n\nUNA\nSo?\n\nIVO\nAnswer 0.")
    )
    una = board.item("character-una")
    assert (una["age"], una["description"]) == (70, "aged 50, a stout woman")
    assert (board.item(tightened)["framing"], report.conflicts) == ("Low angle wide shot", [])
    assert max(report.changed) == "scene-01.shot-05"


def test_a_voice_follows_a_gender_that_is_set(board):
    board.change("", speech_voices=["af_heart", "am_echo", "af_bella"])
    assert board.item("character-ivo")["voice"] == "am_echo"
    board.change("character-ivo", gender="woman")
    assert board.item("character-ivo")["voice"] == "af_bella"


def test_those_who_never_speak_come_and_go_with_the_script(board):
    board.save(SCRIPT.replace("Ivo waits", "A TALL NURSE (40) passes. Ivo waits"))
    assert "TALL NURSE" in answers(board.item("scene 2 shot 1"))["present"]
    board.save(SCRIPT.replace("EXT. LANE", "EXT. QUAY"))
    assert [each["name"] for each in board.all("character")] == ["UNA", "IVO"]
    assert [each["name"] for each in board.all("location")] == ["INN", "QUAY"]


def test_a_board_cut_by_paragraph_is_recut_only_when_asked_and_keeps_its_work(board):
    board.change("", coverage=False)
    board.save(SCRIPT)
    beat = shot(board, "A beat.")
    speech = next(each for each in board.all("line") if each["text"] == SPEECH)
    report = board.save(SCRIPT.replace("Answer 2.", "Answer two."))
    assert (len(report.changed), report.added, report.removed) == (1, [], [])

    drawing = board.workspace.keep(picture("beat"))
    with board.edit() as editor:
        editor.upload(beat.id, "frame", drawing)
        editor.change(speech.id, {"direction": "slowly"})
        editor.change("", {"coverage": True})
    report = board.save(SCRIPT)
    assert (report.unplaced, report.conflicts) == ([], [])
    assert board.item("scene 1 shot 2")["framing"] == "Over the shoulder"
    assert board.item(beat.id).take("frame").sha256 == drawing.sha256
    assert (board.item(speech.id)["text"], board.item(speech.id)["direction"]) == (SPEECH, "slowly")


def test_scenes_are_chosen_by_their_numbers(board):
    numbered = SCRIPT.replace("NIGHT\n", "NIGHT #1#\n").replace("CONTINUOUS", "CONTINUOUS #1A#")
    board.save("A black screen.\n\n" + numbered.replace("- DAY", "- DAY #2#"))
    document = board.workspace.document("film")
    chosen = {r: [e.position for e in select(document, r)] for r in ("1a", "2", "0,1A-", "1-2")}
    assert chosen == {"1a": [3], "2": [4], "0,1A-": [1, 3, 4], "1-2": [2, 3, 4]}
    with pytest.raises(NotFound, match="scenes 0 to 2, so no 3"):
        select(document, "3")


def test_locked_numbers_stay_and_are_not_given_out_again(board):
    def numbers():
        return [number_of(each) for each in board.item("scene 2").children()]

    board.change("", lock_numbers=True)
    with board.edit() as editor:
        editor.delete("scene 2 shot 2")
        editor.add("shot", before="scene 2 shot 2")
        editor.move("scene 1 shot 1", parent="scene 2")
    assert numbers() == ["1", "1A", "3", "4", "5"]
    board.change("", lock_numbers=False)
    assert numbers() == ["1", "2", "3", "4", "5"]


def test_a_text_engine_suggests_a_look_that_waits_to_be_accepted(board, open_workspace):
    workspace = open_workspace(engines={"writer": ScriptedEngine("text")})
    with workspace.edit("film") as editor:
        editor.render("character-ivo", "suggestion")
    Stepper(workspace).drain()
    ivo = board.item("character-ivo")
    assert ivo["description"] == "20s, bearded"
    with workspace.edit("film") as editor:
        accept_suggestion(editor, ivo.id)
    assert board.item(ivo.id)["description"] == ivo.take("suggestion").text.strip()
