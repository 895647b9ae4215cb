"""The cast, and what engines are asked for."""

import pytest
from support.boards import SCRIPT
from support.servers.outputs import picture

from cueline.apps.storyboard.kind import composed_prompt, frame_size
from cueline.cast.introductions import read_cast
from cueline.cast.voices import move_cast
from cueline.core.renders.slots import contents
from cueline.engines.piper import DEFAULT_VOICES
from cueline.errors import InvalidInput


@pytest.fixture(autouse=True)
def _imported(board):
    board.save(SCRIPT)


def voices(board):
    return {each["name"]: each["voice"] for each in board.all("character")}


def test_each_character_keeps_a_voice_of_their_own(board, render, voice):
    render()
    assert voices(board) == {"ADA": "bass", "BEN": "alto"}
    said = {recipe.params["text"]: recipe.voice for recipe in voice.rendered}
    assert (said["Rain fills a bucket."], said["Look under the mat."]) == ("narrator", "alto")

    board.save(f"CY\nMe first.\n\n{SCRIPT}")
    assert voices(board) == {"ADA": "bass", "BEN": "alto", "CY": "bass"}
    assert board.stale() == set()


@pytest.mark.parametrize(
    ("name", "action", "expected"),
    [
        ("KIM", "KIM (40s), flour on her hands, kneads dough.", "woman"),
        ("KIM", "Kim starts the engine. He looks back.", "man"),
        ("KIM", "Kim joins her, gives her the tin and takes off his cap.", "man"),
        ("KIM", "KIM (30), a tall woman, follows his gaze.", "woman"),
        ("KIM", "Lee calls her son, KIM.", "man"),
        ("KIM", "She finds Kim. A dog barks. He runs.", None),
        ("HOPE", "They hope to see what she did.", None),
        ("WILL", "", "man"),
        ("WILL", "WILL, a tall woman, waits.", "woman"),
        ("WOMAN'S VOICE", "", "woman"),
        ("MRS. OKAFOR", "", "woman"),
        ("OLD MAN", "", "man"),
        ("KING'S CLERK", "", None),
    ],
)
def test_what_a_script_says_of_who_someone_is(name, action, expected):
    cast = read_cast([action], [(name, ""), ("LEE", "")])
    assert {each.name: each.gender for each in cast}[name] == expected


@pytest.mark.parametrize(
    ("offered", "hers", "his"),
    [
        (DEFAULT_VOICES, "en_US-ljspeech-medium:low", "en_US-john-medium"),
        (["af_heart", "am_echo", "af_bella"], "af_bella", "am_echo"),
        (["alloy", "ash", "echo"], "echo", "ash"),
    ],
)
def test_a_voice_suits_its_character_if_one_can(board, offered, hers, his):
    board.change("scene 1 shot 1", description="Ada sorts her post. Ben rubs his eyes.")
    board.change("", speech_voices=list(offered))
    assert voices(board) == {"ADA": hers, "BEN": his}


def test_changing_a_voice_makes_exactly_their_lines_stale(board, render):
    render()
    board.change("character-ben", voice="bass")
    bens = {(line.id, "voice") for line in board.all("line") if line["character"] == "BEN"}
    assert board.stale() == bens


def test_a_renamed_or_hand_made_character_answers_to_their_lines(board, render, voice):
    board.change("character-ada", name="Adele", voice="first")
    with board.edit() as editor:
        editor.add("character", {"name": "Cy", "voice": "second"})
        editor.add("line", {"character": "CY", "text": "Hello."}, parent="scene 3 shot 1")
    render()
    said = {recipe.params["text"]: recipe.voice for recipe in voice.rendered}
    assert (said["Nothing for you again."], said["Hello."]) == ("first", "second")
    assert list(voices(board)) == ["Adele", "BEN", "Cy"]


def test_a_recast_replaces_only_the_voices_that_are_gone(board, render):
    render()
    with board.edit() as editor:
        editor.change("", {"narrator_voice": "alto"})
        move_cast(
            editor, {"speech_model": "scripted", "speech_voices": ["reader", "bass", "tenor"]}
        )
    assert voices(board) == {"ADA": "bass", "BEN": "tenor"}
    assert board.item("")["narrator_voice"] is None


def test_narration_can_be_turned_off(board, render, voice):
    board.change("", narration=False)
    render()
    assert len(voice.rendered) == len(board.all("line"))


def test_a_voice_of_another_language_is_given_the_figures(board, render, voice):
    board.change("character-ada", voice="fr_FR-siwis-medium")
    board.change("scene 1 shot 1 line 1", text="Il y en a 21.")
    render()
    assert {"text": "Il y en a 21."} in [recipe.params for recipe in voice.rendered]


def test_a_prompt_has_the_style_framing_action_place_and_characters(board):
    board.change("", style="Woodcut")
    board.change("character-ada", description="tall, in a red scarf")
    assert composed_prompt(board.item("scene 1 shot 1")) == (
        "Woodcut. Wide shot. ADA sorts the post. Interior, hall, day. Ada: tall, in a red scarf."
    )
    board.change("scene 1 shot 2", prompt="A mat, from above", framing="")
    assert composed_prompt(board.item("scene 1 shot 2")) == (
        "Woodcut. Over the shoulder. A mat, from above. Interior, hall, day. "
        "Ada: tall, in a red scarf."
    )


def test_changing_a_character_makes_exactly_their_frames_stale(board, render, painter):
    board.change("scene 3 shot 1", description="Rain wets Ben's hair, as ada bends.")
    board.change("scene 2 shot 1 line 1", extension="V.O.")
    hall = {("scene-01.shot-01", "frame"), ("scene-01.shot-02", "frame")}
    bens = {*hall, ("scene-03.shot-01", "frame")}
    render()
    board.change("character-ben", description="bearded")
    assert board.stale() == bens
    render()

    portrait = board.workspace.keep(picture("Ben"))
    with board.edit() as editor:
        editor.upload("character-ben", "reference", portrait)
    assert board.stale() == bens
    render()
    assert painter.rendered[-1].inputs == {"reference-1": portrait.sha256}
    board.change("character-ada", description="tall")
    assert board.stale() == hall


def test_the_same_angle_on_a_speaker_is_drawn_once(board, render, painter):
    board.save("INT. A\n\nA room.\n\n" + "".join(f"ADA\nAt {n}.\n\nBEN\nNo.\n\n" for n in range(5)))
    render()
    assert (len(board.all("shot")), len(painter.rendered)) == (10, 7)


@pytest.mark.parametrize(("target", "seconds"), [("scene 1 shot 1", 2), ("scene 1", 5)])
def test_a_clip_is_made_from_its_start_frame(board, stepper, target, seconds):
    board.change("", video_model="film", fps=25)
    board.change("scene 1 shot 1", seconds=2, camera="Pan left")
    with board.edit() as editor:
        editor.render(target, "clip")
    assert stepper.drain() == 1
    recipe = contents(board.item(target), "clip").plan
    assert recipe.inputs == {"image": board.item("scene 1 shot 1").take("frame").sha256}
    assert [recipe.params[each] for each in ("seconds", "fps", "camera")] == [
        seconds,
        25,
        "Pan left",
    ]


@pytest.mark.parametrize(
    ("aspect", "size"), [("4:3", (960, 720)), ("2.39:1", (1720, 720)), ("1.85", (1332, 720))]
)
def test_frame_sizes_are_even(board, aspect, size):
    board.change("", aspect=aspect)
    assert frame_size(board.item("")) == size


@pytest.mark.parametrize("fields", [{"aspect": "1:0"}, {"aspect": "9:1"}, {"fps": float("nan")}])
def test_impossible_settings_are_refused(board, fields):
    with pytest.raises(InvalidInput):
        board.change("", **fields)
