"""A file does what it was meant to wherever it lands, and the pages speak in their own words."""

import re

import pytest
from playwright.sync_api import expect
from support.imports import put
from support.pages import choose, click, described, drop_files, item, press, type_into
from support.pilot import DOOR, RAIN, SCRIPT, picture

COMIC = "Page 1\nPanel 1. Sand.\nADA: Dry.\n"


def frame(workspace):
    return workspace.document("pilot").item(DOOR).take("frame")


def test_a_script_dropped_on_a_picture_or_a_voice_updates_the_board(board, tmp_path):
    targets = {
        "tin": item(board, DOOR).locator(".picture"),
        "slate": item(board, DOOR).get_by_role("button", name="Play narration"),
    }
    for word, target in targets.items():
        draft = put(tmp_path / "pilot.fountain", SCRIPT.replace("the roof", f"the {word} roof"))
        drop_files(target, draft)
        expect(described(board, RAIN)).to_have_value(f"Rain on the {word} roof.")


def test_a_script_of_another_kind_is_offered_a_document_of_its_own(board, workspace, tmp_path):
    drop_files(board.locator(".toolbar"), put(tmp_path / "ebb.txt", COMIC))
    press(board, "Update")
    press(board, "Import as a new document")
    expect(board).to_have_url(re.compile("/documents/ebb"))
    assert workspace.document("ebb").kind.name == "comic"


def test_neither_a_pick_nor_a_drop_replaces_an_upload_unasked(board, workspace, stepper, tmp_path):
    workspace.render("pilot")
    stepper.drain()
    rendered = frame(workspace)
    workspace.upload("pilot", DOOR, "frame", put(tmp_path / "mine.png", picture("green")))
    mine = frame(workspace)
    question = board.get_by_role("dialog", name="Replace your upload?")

    drop_files(item(board, DOOR).locator(".picture"), put(tmp_path / "b.png", picture("red")))
    expect(question).to_contain_text("b.png will be used")
    press(question, "Cancel")
    click(item(board, DOOR).locator(".picture"))
    press(board, "Use take 1")
    press(question, "Cancel")
    assert frame(workspace) == mine

    press(board, "Use take 1")
    press(question, "Replace it")
    expect(board.locator("figure.current")).to_contain_text("Take 1")
    assert frame(workspace) == rendered


def test_a_copy_and_a_new_name_show_on_the_home_page(open_page, url, workspace):
    with workspace.edit("pilot") as editor:
        editor.change("", {"title": "Low Water"})
    workspace.duplicate("pilot", "spare")
    page = open_page(url)
    choose(page.locator("main"), "Actions for pilot", "Rename")
    type_into(page.get_by_role("dialog").get_by_role("textbox"), "third\n")
    for name in ("spare", "third"):
        expect(page.locator(".document", has_text=name)).to_contain_text("Low Water")


@pytest.mark.parametrize(
    ("column", "cell", "answer", "seconds"),
    [("Time", "10:30", "Each shot's length", 630), ("Duration", "00:00:04:24", "30 frames", 4.8)],
)
def test_an_unclear_shot_list_is_settled_by_a_button(
    open_page, url, workspace, tmp_path, column, cell, answer, seconds
):
    page = open_page(url)
    expect(page.locator(".document")).to_be_visible()
    listed = put(tmp_path / "fog.csv", f"Shot,Description,{column}\n1,Fog.,{cell}\n2,Sea.,11:00\n")
    drop_files(page.locator("main"), listed)
    expect(page.get_by_role("dialog")).not_to_contain_text("--")
    click(page.get_by_role("button", name=answer))
    expect(page).to_have_url(re.compile("/documents/fog"))
    assert workspace.document("fog").item("scene-01.shot-01")["seconds"] == seconds


def test_a_list_with_no_header_is_told_to_name_its_columns(open_page, url, tmp_path):
    page = open_page(url)
    expect(page.locator(".document")).to_be_visible()
    drop_files(page.locator("main"), put(tmp_path / "fog.csv", "Fog,4\nA dock,5\n"))
    outcome = page.locator(".file-outcome")
    expect(outcome).to_contain_text("Name the columns")
    expect(outcome).not_to_contain_text(re.compile("--|NAME"))


def test_the_queue_names_no_command_for_a_model_that_is_gone(open_page, url, workspace):
    with workspace.edit("pilot") as editor:
        editor.change("", {"image_model": "gone"})
    workspace.render("pilot")
    with workspace.worker():
        why = open_page(f"{url}/queue").locator(".why", has_text="'gone'").first
        expect(why).to_have_text("no image engine has the model 'gone'")
