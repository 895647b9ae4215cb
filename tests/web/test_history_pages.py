"""Undo, the history and documents' names, in Chromium."""

from playwright.sync_api import expect
from support.browser import PHONE
from support.eventually import eventually
from support.imports import put
from support.pages import choose, click, described, expect_shots, give_files, item, press, type_into
from support.pilot import CLOCK, DOOR, GATE, RAIN, SCRIPT, picture

WORDS = "A door opens. Dust hangs in the light."


def stored(workspace, shot):
    return workspace.document("pilot").item(shot)["description"]


def told(page, text):
    expect(page.locator(".toast", has_text=text)).to_be_visible()


def test_typing_with_pauses_is_one_undo_that_outlasts_a_reload(board, workspace):
    type_into(described(board, DOOR), "A hatch")
    eventually(lambda: stored(workspace, DOOR) == "A hatch")
    board.keyboard.type(" opens")
    board.keyboard.press("Control+z")
    told(board, "Undid: Changed the description of the shot “A hatch opens”")
    expect(described(board, DOOR)).to_have_value(WORDS)
    expect(board.locator(".field .notice")).to_have_count(0)

    board.reload()
    expect(board.get_by_label("Redo last change")).to_be_enabled()
    expect(board.get_by_label("Undo last change")).to_be_disabled()
    board.keyboard.press("Control+Shift+z")
    expect(described(board, DOOR)).to_have_value("A hatch opens")


def test_a_new_shots_text_is_undone_before_the_shot(board):
    press(item(board, GATE), "Add shot after")
    expect(board.locator("textarea:focus")).to_have_value("")
    board.keyboard.type("A fox.")
    board.keyboard.press("Control+z")
    told(board, "Undid: Changed the description")
    expect(board.locator(".shot")).to_have_count(5)
    board.keyboard.press("Control+z")
    expect_shots(board, [DOOR, CLOCK, RAIN, GATE])
    for _ in range(2):
        board.keyboard.press("Control+y")
    expect(board.locator(".shot [name=description]").last).to_have_value("A fox.")


def test_a_phone_undoes_its_own_changes_and_spares_later_ones(open_page, url, board, workspace):
    phone = open_page(f"{url}/documents/pilot", **PHONE)
    choose(item(phone, CLOCK), "Shot actions", "Delete shot")
    type_into(described(phone, DOOR), "Mine")
    expect(described(board, DOOR)).to_have_value("Mine")
    click(phone.get_by_label("Title", exact=True))
    type_into(described(board, DOOR), "Theirs")
    expect(described(phone, DOOR)).to_have_value("Theirs")

    press(phone, "Undo last change")
    told(phone, "Kept the description of the shot “Theirs”")
    press(phone, "Undo last change")
    expect_shots(board, [DOOR, CLOCK, RAIN, GATE])
    assert stored(workspace, DOOR) == "Theirs"


def test_an_import_is_undone(board, tmp_path):
    draft = put(tmp_path / "pilot.fountain", SCRIPT + "\nA fox slips through.\n")
    press(board, "Board actions")
    give_files(board.get_by_role("menuitem", name="Update from a script"), draft)
    expect(board.locator(".shot")).to_have_count(5)
    board.keyboard.press("Control+z")
    told(board, "Undid: Imported pilot.fountain: added the shot “A fox slips through.”")
    expect_shots(board, [DOOR, CLOCK, RAIN, GATE])


def test_a_version_is_named_compared_and_gone_back_to(board, workspace):
    def upload(colour):
        with workspace.edit("pilot") as editor:
            editor.upload(DOOR, "frame", media := workspace.keep(picture(colour)))
        return f"/api/media/{media.sha256}?width=640"

    red = upload("red")
    choose(board.locator("#toolbar"), "Board actions", "History")
    press(board, "Name this version")
    expect(board.get_by_label("Name", exact=True)).to_be_focused()
    board.keyboard.type("table read\n")
    version = board.locator(".entry.version").first
    expect(version).to_be_visible()
    blue = upload("blue")
    with workspace.edit("pilot") as editor:
        editor.change(RAIN, {"description": "Hail on the roof."})

    click(version)
    expect(board.locator(".difference del").first).to_have_text("Rain")
    expect(board.locator(".difference ins").first).to_have_text("Hail")
    for index, source in enumerate([red, blue]):
        expect(board.locator(".sides img").nth(index)).to_have_attribute("src", source)
    press(board, "Go back to this version")
    expect(described(board, RAIN)).to_have_value("Rain on the roof.")
    press(board, "Undo")
    expect(described(board, RAIN)).to_have_value("Hail on the roof.")


def test_a_deleted_scene_is_found_and_restored(board, workspace):
    with workspace.edit("pilot") as editor:
        editor.delete("scene 1")
    expect_shots(board, [RAIN, GATE])
    choose(board.locator("#toolbar"), "Board actions", "Deleted items")
    press(board.locator(".deleted-item", has_text="INT. HALL - DAY"), "Restore")
    expect_shots(board, [DOOR, CLOCK, RAIN, GATE])


def test_a_document_is_copied_and_renamed_from_its_menu(board, url, workspace):
    for entry, typed, address in (("Duplicate", "", "pilot%20copy"), ("Rename", "spare", "spare")):
        choose(board.locator("#toolbar"), "Board actions", entry)
        expect(board.get_by_label("Name", exact=True)).to_be_focused()
        board.keyboard.type(f"{typed}\n")
        expect(board).to_have_url(f"{url}/documents/{address}")
    assert workspace.names() == ["pilot", "spare"]
