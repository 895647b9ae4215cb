"""Takes stay right while a storyboard and its script are edited."""

import pytest
from support.boards import SCRIPT

from cueline import Address
from cueline.errors import Conflict, InvalidInput, StaleTarget
from cueline.prompts import accept_suggestion


@pytest.fixture(autouse=True)
def _imported(board):
    board.save(SCRIPT)


def test_scenes_swapped_mid_render_keep_their_own_takes(board, stepper, painter):
    board.workspace.render("film", only="1-2")
    assert stepper.start()
    with board.edit() as editor:
        editor.move("scene 2", before="scene 1")
    stepper.drain()
    prompts = {recipe.hash: recipe.params["prompt"] for recipe in painter.rendered}
    assert "parcel" in prompts[board.item("scene 1 shot 1").take("frame").recipe]
    assert "post" in prompts[board.item("scene 2 shot 1").take("frame").recipe]
    assert len(painter.rendered) == 3


def test_a_deleted_shot_is_a_stale_target(board):
    shot = board.item("scene 1 shot 1")
    with board.edit() as editor:
        editor.delete(shot)
    with pytest.raises(StaleTarget), board.edit() as editor:
        editor.render(shot, "frame")
    assert board.workspace.renders() == []


@pytest.mark.parametrize(("fields", "version"), [({"seconds": -1}, None), ({"notes": "x"}, 7)])
def test_a_rejected_write_calls_no_engine(board, stepper, fields, version):
    with pytest.raises((InvalidInput, Conflict)), board.edit() as editor:
        editor.render("scene 1 shot 1", "frame")
        editor.change("scene 1 shot 1", fields, version=version)
    assert (stepper.drain(), board.workspace.renders()) == (0, [])


def test_two_renders_and_an_edit_in_one_scene_all_stand(board, stepper, painter):
    painter.concurrency = 2
    with board.edit() as editor:
        third = editor.add("shot", parent="scene 1").id
        asked = [editor.render(f"scene 1 shot {n}", "frame") for n in (1, 2)]
    assert stepper.start() == 2
    board.change(third, description="The mat moves.")
    stepper.drain()
    assert len({take.sha256 for take in board.workspace.wait_all(asked, 0)}) == 2
    assert board.item(third)["description"] == "The mat moves."


def test_a_slow_suggestion_is_offered_and_overwrites_nothing(board, stepper, engine):
    with board.edit() as editor:
        slot = editor.render("scene 1 shot 1", "suggestion")
    assert stepper.start() == 1
    with board.edit() as editor:
        editor.move(slot.item, parent="scene 2")
        editor.change(slot.item, {"prompt": "Typed meanwhile"})
    engine.then('"A woman among envelopes"')
    stepper.drain()
    shot = board.item(slot.item)
    assert shot["prompt"] == "Typed meanwhile"
    assert [each.id for each in board.all("shot") if each.take("suggestion")] == [shot.id]

    with board.edit() as editor:
        accept_suggestion(editor, shot)
    assert board.item(shot)["prompt"] == "A woman among envelopes"
    assert board.stale() == set()


def test_a_scene_inserted_among_its_namesakes_is_empty(board, render):
    render()
    before = board.takes()
    report = board.save(f"INT. HALL - DAY\n\nDust settles.\n\n{SCRIPT}")
    assert board.takes() == before
    assert [each.id for each in board.item("scene 1").walk()] == report.added
    assert report.changed == report.moved == report.removed == []


@pytest.mark.parametrize("cut", range(5, len(SCRIPT), 14))
def test_a_half_saved_script_costs_nothing(board, render, cut):
    render()
    before = board.takes()
    board.save(SCRIPT[:cut])
    board.workspace.render("film")
    board.save(SCRIPT)
    assert (render(), board.takes()) == (0, before)


def test_only_a_changed_line_is_rendered_again(board, render, voice):
    render()
    assert board.save(SCRIPT).unchanged
    assert render() == 0
    board.save(SCRIPT.replace("under the mat", "behind the clock"))
    assert board.stale() == {("scene-01.shot-02.line-01", "voice")}
    assert render() == 1
    assert voice.rendered[-1].params == {"text": "Look behind the clock."}


def test_hand_edits_survive_a_reordered_and_reworded_script(board, render):
    board.change("scene 3 shot 1", seconds=4)
    render()
    halls, yard = SCRIPT.split("EXT.")
    board.save(f"EXT.{yard.replace('fills', 'overfills')}\n{halls}")
    assert [scene.id for scene in board.all("scene")] == ["scene-03", "scene-01", "scene-02"]
    assert board.item("scene 1 shot 1")["seconds"] == 4
    assert {item for item, _ in board.stale()} == {"scene-03.shot-01"}


def test_two_new_takes_differ_and_both_are_kept(board, stepper):
    for _ in range(2):
        with board.edit() as editor:
            slot = editor.new_take("scene 1 shot 1 line 1", "voice")
        stepper.drain()
    assert len({take.sha256 for take in board.item(slot.item).takes("voice")}) == 2


@pytest.mark.parametrize("text", ["", "...", "🎉"])
def test_a_line_with_nothing_to_say_asks_for_nothing(board, render, text):
    render()
    board.change("scene-01.shot-01.line-01", text=text)
    assert render() == 0
    status = board.workspace.status(Address("film", "scene-01.shot-01.line-01", "voice"))
    assert (status.state, status.take, status.attempts) == ("empty", None, 0)
