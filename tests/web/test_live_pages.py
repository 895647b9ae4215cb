"""Two people on one board, and a connection that breaks."""

import httpx
import pytest
from playwright.sync_api import expect
from support.eventually import eventually
from support.pages import choose, described, expect_shots, item, press, type_into
from support.pilot import CLOCK, DOOR, GATE, RAIN

from cueline.core.events import prune_events
from cueline.web.server import serving


def stored(workspace, shot, field="description"):
    return workspace.document("pilot").item(shot)[field]


def framing(page, shot):
    return item(page, shot).get_by_label("Framing")


def test_another_tabs_changes_arrive_without_taking_the_focus_or_the_text(
    board, open_page, workspace
):
    other = open_page(board.url)
    type_into(framing(board, DOOR), "Wi")
    type_into(described(other, DOOR), "A door slams.")
    choose(item(other, DOOR), "Shot actions", "Move later")
    expect_shots(other, [CLOCK, DOOR, RAIN, GATE])
    choose(item(other, DOOR), "Shot actions", "Move later")

    expect(item(board, "scene-02").locator(".shot")).to_have_count(3)
    expect(described(board, DOOR)).to_have_value("A door slams.")
    assert stored(workspace, DOOR, "framing") != "Wi"
    board.keyboard.type("de")
    board.keyboard.press("Enter")
    expect(framing(other, DOOR)).to_have_value("Wide")


@pytest.mark.parametrize(("answer", "kept"), [("Keep mine", "Mine"), ("Use theirs", "Theirs")])
def test_two_edits_of_one_field_give_a_conflict_to_decide(board, workspace, answer, kept):
    type_into(framing(board, DOOR), "Mine")
    with workspace.edit("pilot") as editor:
        editor.change(DOOR, {"framing": "Theirs"})
    expect(item(board, DOOR).get_by_role("alert")).to_contain_text("Theirs")
    expect(framing(board, DOOR)).to_have_value("Mine")
    press(board, answer)
    expect(framing(board, DOOR)).to_have_value(kept)
    eventually(lambda: stored(workspace, DOOR, "framing") == kept)


def test_a_tab_that_has_not_heard_of_an_edit_cannot_overwrite_it(board, workspace):
    board.route("**/api/events*", lambda route: route.abort())
    board.reload()
    type_into(framing(board, DOOR), "Mine")
    with workspace.edit("pilot") as editor:
        editor.change(DOOR, {"framing": "Theirs"})
    board.keyboard.press("Enter")
    expect(item(board, DOOR).get_by_role("alert")).to_contain_text("Theirs")
    assert stored(workspace, DOOR, "framing") == "Theirs"


def test_text_typed_into_a_shot_that_is_deleted_meanwhile_is_not_lost(board, workspace):
    type_into(framing(board, DOOR), "Overhead")
    with workspace.edit("pilot") as editor:
        editor.delete("scene-01")
    press(board, "Restore it")
    expect(framing(board, DOOR)).to_have_value("Overhead")
    assert stored(workspace, DOOR, "framing") == "Overhead"


@pytest.mark.parametrize("pruned", [False, True])
def test_a_page_catches_up_after_a_restart_and_saves_what_was_typed_meanwhile(
    open_page, workspace, pruned
):
    with serving(workspace) as first:
        page = open_page(f"{first.url}/documents/pilot")
        expect_shots(page, [DOOR, CLOCK, RAIN, GATE])
    expect(page.get_by_text("Reconnecting")).to_be_visible()
    type_into(described(page, GATE), "Typed offline.")
    expect(page.locator(".unsaved")).to_be_visible()
    with workspace.edit("pilot") as editor:
        editor.change(RAIN, {"description": "Hail."})
    with workspace.edit("pilot") as editor:
        editor.move(DOOR, before=GATE)
    with workspace.write() as write:
        write.events.record("engines")
        write.flush()
        prune_events(write.transaction, keep=1 if pruned else 100)

    with serving(workspace, port=httpx.URL(first.url).port):
        expect_shots(page, [CLOCK, RAIN, DOOR, GATE])
        expect(described(page, RAIN)).to_have_value("Hail.")
        expect(page.get_by_text("Reconnecting")).to_be_hidden()
        expect(page.locator(".unsaved")).to_be_hidden()
        assert stored(workspace, GATE) == "Typed offline."
