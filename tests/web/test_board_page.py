"""One person at the board, in Chromium."""

import re

import av
from playwright.sync_api import expect
from support.eventually import eventually
from support.pages import choose, described, expect_shots, item, press, type_into
from support.pilot import CLOCK, DOOR, GATE, LINE, RAIN, import_script, order, picture

from cueline.engines.faults import Rejected


def drag(page, shot, onto, across=0.1):
    item(page, shot).get_by_label("Move shot").hover()
    page.mouse.down()
    box = onto.bounding_box()
    page.mouse.move(box["x"] + box["width"] * across, box["y"] + 40, steps=4)
    page.mouse.up()


def test_shots_that_are_reordered_while_they_render_each_get_their_own_take(
    board, workspace, stepper, painter
):
    painter.otherwise = lambda job: picture("blue" if "door" in job.params["prompt"] else "red")
    press(board, "Render")
    eventually(stepper.start)
    expect(item(board, DOOR).locator(".picture")).to_have_attribute("data-state", "rendering")

    drag(board, DOOR, item(board, GATE))
    expect_shots(board, [CLOCK, RAIN, DOOR, GATE])
    item(board, RAIN).get_by_label("Move shot").focus()
    for _ in range(2):
        board.keyboard.press("ArrowLeft")
    expect_shots(board, [RAIN, CLOCK, DOOR, GATE])
    assert order(workspace) == [[RAIN, CLOCK], [DOOR, GATE]]

    stepper.drain()
    blue = re.compile(workspace.keep(picture("blue")).sha256)
    expect(item(board, DOOR).locator(".image img")).to_have_attribute("src", blue)
    expect(board.locator(".picture[data-state=ready]")).to_have_count(4)


def test_a_delete_is_undone_by_the_button_and_by_the_keyboard(board, workspace):
    choose(item(board, CLOCK), "Shot actions", "Delete shot")
    expect_shots(board, [DOOR, RAIN, GATE])
    press(board, "Undo")
    expect_shots(board, [DOOR, CLOCK, RAIN, GATE])
    expect(item(board, LINE).locator("[name=text]")).to_have_value("Is anyone home?")

    item(board, "scene-01").get_by_label("Move scene").press("Delete")
    expect(board.get_by_text("Scene deleted.")).to_be_visible()
    board.keyboard.press("Control+z")
    expect_shots(board, [DOOR, CLOCK, RAIN, GATE])
    assert order(workspace) == [[DOOR, CLOCK], [RAIN, GATE]]


def test_a_shot_is_split_between_sentences_and_joined_by_undo(board, workspace):
    choose(item(board, DOOR), "Shot actions", "Split shot")
    expect(board.locator("textarea:focus")).to_have_value("Dust hangs in the light.")
    expect(described(board, DOOR)).to_have_value("A door opens.")
    item(board, DOOR).get_by_label("Move shot").press("Control+z")
    expect_shots(board, [DOOR, CLOCK, RAIN, GATE])
    expect(described(board, DOOR)).to_have_value("A door opens. Dust hangs in the light.")


def test_takes_are_compared_picked_and_uploaded(board, workspace, tmp_path):
    def frame():
        return workspace.document("pilot").item(DOOR).take("frame")

    item(board, DOOR).locator(".picture").click()
    takes = board.get_by_role("dialog")
    with workspace.worker():
        press(takes, "Render")
        press(takes, "New take")
        expect(takes.locator("figure")).to_have_count(2)
    press(takes, "Use take 1")
    expect(takes.locator("figure.current")).to_contain_text("Take 1")
    assert frame() == workspace.document("pilot").item(DOOR).takes("frame")[0]

    (tmp_path / "mine.png").write_bytes(picture("green"))
    with board.expect_file_chooser() as chooser:
        press(takes, "Upload")
    chooser.value.set_files(tmp_path / "mine.png")
    expect(takes.locator("figure.current")).to_contain_text("uploaded")
    assert workspace.path(frame()).read_bytes() == picture("green")


def test_a_slot_shows_its_wait_its_progress_and_its_failure(board, workspace, painter):
    failures = []

    def paint(job):
        while not failures:
            job.progress(0.5, "step 2 of 4")
            job.sleep(0.05)
        raise failures[0]

    painter.then(paint)
    shot = item(board, DOOR)
    press(item(board, "scene-01"), "Render scene")
    expect(shot).to_contain_text("no worker is running")
    assert {render.item for render in workspace.renders()} == {DOOR, CLOCK, LINE}
    with workspace.worker():
        expect(shot).to_contain_text("step 2 of 4")
        failures.append(Rejected("no doors"))
        expect(shot.locator(".reasons .failed")).to_contain_text("no doors")


def test_the_cast_and_the_style_make_what_they_affect_stale(board, workspace, stepper):
    workspace.render("pilot")
    stepper.drain()
    expect(board.locator(".picture[data-state=ready]")).to_have_count(4)
    press(board, "Cast")
    type_into(board.get_by_placeholder("What they look like"), "tall, in a red coat")
    board.keyboard.press("Tab")
    press(board, "Close")
    # She is in the hall's two shots, and in neither of the yard's.
    expect(board.locator(".picture[data-state=stale]")).to_have_count(2)

    press(board, "Style")
    type_into(board.get_by_label("Frames a second"), "500")
    type_into(board.get_by_label("Style of every picture"), "Woodcut")
    expect(board.get_by_role("alert")).to_contain_text("from 1 to 120")
    expect(board.locator(".picture[data-state=stale]")).to_have_count(4)


def test_the_board_plays_in_the_page_and_exports(board, workspace, stepper):
    with workspace.edit("pilot") as editor:
        editor.change("", {"resolution": 90, "fps": 6})
    press(board, "Export")
    press(board.get_by_role("dialog"), "Export")
    press(board, "Render what is missing")
    eventually(stepper.drain)
    with board.expect_download() as download:
        press(board.get_by_role("dialog"), "Export")
    assert download.value.suggested_filename == "pilot.mp4"
    with av.open(download.value.path()) as film:
        seconds = int(film.duration / av.time_base)
    press(board, "Close")

    voice = workspace.document("pilot").item(GATE).take("narration").sha256
    with board.expect_request(re.compile(voice)):
        press(item(board, "scene-02"), "Play from this scene")
    player = board.get_by_role("dialog")
    expect(player).to_contain_text(f"Shot 4 of 4 · 0:0{seconds} / 0:0{seconds}")
    press(player, "Previous shot")
    expect(player.locator(".caption")).to_have_text("Rain on the roof.")


def test_the_script_is_downloaded_from_the_export_dialog(board):
    press(board, "Export")
    board.get_by_role("radio", name="Script .fountain").click()
    with board.expect_download() as download:
        press(board.get_by_role("dialog"), "Export")
    assert "Rain on the roof." in download.value.path().read_text()


def test_what_lost_to_an_import_is_shown_and_restored(board, workspace):
    with workspace.edit("pilot") as editor:
        editor.change(RAIN, {"description": "Snow on the roof."})
    script = (workspace.folder / "script.fountain").read_text()
    import_script(workspace, script.replace("Rain on the roof.", "Rain on the tin roof."))
    press(board, "1 conflict")
    expect(board.get_by_role("dialog")).to_contain_text("Snow on the roof.")
    press(board, "Restore")
    expect(described(board, RAIN)).to_have_value("Snow on the roof.")
    expect(board.get_by_role("button", name="conflict")).to_be_hidden()


def test_a_long_board_draws_only_what_is_near_and_catches_up_on_the_rest(open_page, url, workspace):
    import_script(workspace, "".join(f"INT. ROOM {n}\n\nStep {n}.\n\n" for n in range(300)), "long")
    page = open_page(f"{url}/documents/long")
    last = "scene-300.shot-01"
    press(page.get_by_label("Scenes", exact=True), "INT. ROOM 299")
    expect(described(page, last)).to_be_in_viewport()
    assert page.locator(".shot").count() < 40

    with workspace.edit("long") as editor:
        for scene in editor.document.children():
            editor.change(scene.children()[0], {"description": "All changed."})
    expect(described(page, last)).to_have_value("All changed.")
    press(page.get_by_label("Scenes", exact=True), "INT. ROOM 0")
    expect(described(page, "scene-01.shot-01")).to_have_value("All changed.")


def test_a_double_click_acts_once(board, workspace):
    board.get_by_role("button", name="Add scene").dblclick(delay=150)
    expect(board.locator(".scene")).to_have_count(3)
    press(board, "Render")
    expect(board.locator(".toast")).to_be_visible()
    assert len(order(workspace)) == 3
