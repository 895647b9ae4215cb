"""The breakdown on the board's page, in Chromium."""

from playwright.sync_api import expect
from support.eventually import eventually
from support.pages import choose, item, press, select, type_into
from support.pilot import DOOR


def test_the_rules_answers_are_shown_and_can_be_overruled(board, workspace):
    def stored(target, field):
        return workspace.document("pilot").item(target)[field]

    dialog = board.locator("dialog[open]")
    (speaker,) = workspace.document("pilot").children("cast")
    choose(item(board, DOOR), "Shot actions", "Who is in it…")
    expect(dialog.get_by_label("Who is there")).to_have_attribute("placeholder", speaker["name"])
    type_into(dialog.get_by_label("Who is there"), "nobody")
    press(dialog, "Close")
    eventually(lambda: stored(DOOR, "present") == "nobody")

    press(board, "Cast")
    type_into(dialog.get_by_label("Also called"), "Skipper, Old Salt")
    select(dialog.get_by_label("Gender"), "man")
    eventually(lambda: stored(speaker.id, "aliases") == ["Skipper", "Old Salt"])
    eventually(lambda: stored(speaker.id, "gender") == "man")
    press(dialog, "Close")

    choose(board.locator("body"), "Board actions", "Locations…")
    type_into(dialog.get_by_placeholder("What it looks like").first, "whitewashed")
    press(dialog, "Close")
    eventually(lambda: stored("location 1", "description") == "whitewashed")

    choose(board.locator("body"), "Board actions", "Lock the numbers")
    expect(item(board, DOOR).locator(".number")).to_have_text("1")


def test_a_text_engines_breakdown_is_shown_and_can_be_used(board, workspace, tmp_path):
    answer = tmp_path / "answer.txt"
    answer.write_text('{"present": [], "subject": [], "framing": "Insert"}')
    dialog = board.locator("dialog[open]")
    choose(item(board, DOOR), "Shot actions", "Who is in it…")
    expect(dialog.get_by_role("button", name="Suggest a breakdown")).to_be_enabled()
    workspace.upload("pilot", DOOR, "breakdown", answer)
    expect(dialog).to_contain_text("Who is there: nobody")
    assert workspace.document("pilot").item(DOOR)["present"] == ""
    press(dialog, "Use it")
    eventually(lambda: workspace.document("pilot").item(DOOR)["present"] == "nobody")
    expect(dialog).to_contain_text("The engine agrees with these.")
