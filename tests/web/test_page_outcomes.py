"""What the pages say is true, and nothing that a person gave is lost unannounced."""

import re
import threading

import pytest
from playwright.sync_api import expect
from support.eventually import eventually
from support.films import clip
from support.pages import choose, click, described, drop_files, give_files, item, press, type_into
from support.pilot import CLOCK, DOOR, GATE, LINE, RAIN, SCRIPT, picture

from cueline.engines.faults import Rejected, Unavailable
from cueline.web.server import serving


def written(folder, files):
    for name, content in files.items():
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return [folder / name for name in files]


def slot(workspace, item_id, name):
    return workspace.document("pilot").item(item_id).take(name)


def test_words_typed_just_now_are_the_ones_played_and_each_take_shows_its_own(board, workspace):
    with workspace.worker():
        workspace.wait_all(workspace.render("pilot"), timeout=60)
        board.route("**/edits", lambda route: (board.wait_for_timeout(300), route.continue_()))
        type_into(item(board, LINE).get_by_label("Line", exact=True), "Who is there?")
        with board.expect_request(lambda request: request.resource_type == "media") as played:
            click(item(board, LINE).locator(".chip"))
    assert slot(workspace, LINE, "voice").words == "Who is there?"
    assert slot(workspace, LINE, "voice").sha256 in played.value.url

    choose(item(board, LINE), "Line actions", "Voice takes")
    expect(board.locator(".said")).to_have_text(["“Is anyone home?”", "“Who is there?”"])
    first, second = board.locator("audio").all()
    for take in (first, second):
        take.evaluate("audio => { audio.loop = true }")
        take.click(position={"x": 26, "y": 20})
        expect(take).to_have_js_property("paused", False)
    expect(first).to_have_js_property("paused", True)


def test_an_upload_is_reported_when_skipped_can_be_kept_and_is_replaced_only_on_request(
    board, workspace, stepper, tmp_path
):
    workspace.render("pilot")
    stepper.drain()
    frame = item(board, DOOR).locator(".picture")
    drop_files(frame, *written(tmp_path, {"mine.png": picture("green"), "bad.png": b"no"}))
    expect(board.locator(".toast.failed")).to_contain_text("bad.png")
    type_into(item(board, DOOR).get_by_label("Framing"), "Close")
    press(board, "Render")
    expect(board.get_by_text("Skipped 1 stale take that you picked or uploaded.")).to_be_visible()
    press(item(board, DOOR), "Keep it")
    expect(frame).to_have_attribute("data-state", "ready")

    click(frame)
    for action in ("New take", "Unpin"):
        press(board, action)
        press(board.get_by_role("dialog", name="Replace your upload?"), "Cancel")
    assert slot(workspace, DOOR, "frame").recipe is None
    press(board, "New take")
    press(board, "Replace it")
    expect(frame).to_have_attribute("data-state", "waiting")


def test_failures_are_counted_named_by_place_and_leave_once_retried(
    board, open_page, url, workspace, stepper, painter
):
    painter.then(Rejected("no doors"))
    workspace.render("pilot")
    stepper.step()
    stepper.drain()
    press(board, "Export")
    press(board.get_by_role("dialog"), "Export")
    refusal = board.locator(".outcome .notice")
    expect(refusal).to_contain_text("the frame of scene 1, shot 1")
    expect(refusal).not_to_contain_text(re.compile("--|scene-01"))
    press(board, "Close")

    queue = open_page(f"{url}/queue")
    press(queue, "Failed")
    expect(queue.locator(".render")).to_have_count(1)
    press(board, "1 failed")
    expect(board.get_by_role("dialog")).to_contain_text("Scene 1, shot 1: frame")
    press(board, "Try again")
    expect(board.locator(".failures")).to_be_hidden()
    expect(queue.locator(".render")).to_have_count(0)


@pytest.mark.parametrize("by_key", [False, True])
def test_undoing_a_delete_resumes_its_renders(board, workspace, by_key):
    asked = workspace.render("pilot")
    choose(item(board, CLOCK), "Shot actions", "Delete shot")
    expect(board.get_by_text("Shot deleted.")).to_be_visible()
    if by_key:
        board.keyboard.press("Control+z")
    else:
        press(board.locator(".toast"), "Undo")
    expect(item(board, LINE).locator(".chip")).to_have_attribute("data-state", "waiting")
    assert {each.address for each in workspace.renders(unfinished=True)} == set(asked)


def test_cancel_all_asks_and_spares_what_the_tab_does_not_show(open_page, url, workspace, stepper):
    asked = workspace.render("pilot")
    eventually(stepper.start)
    running = [each.id for each in workspace.renders() if each.state == "running"]
    page = open_page(f"{url}/queue")
    press(page, "Waiting")
    press(page, "Cancel all")
    press(page, "Keep them")
    press(page, "Cancel all")
    press(page, f"Cancel {len(asked) - len(running)} waiting renders")
    expect(page.locator(".render")).to_have_count(0)
    assert [each.id for each in workspace.renders(unfinished=True)] == running != []
    stepper.drain()


def test_every_chosen_file_gets_an_outcome(open_page, url, workspace, tmp_path):
    page = open_page(url)
    files = {"empty.fountain": "", "moon.fountain": "EXT. MOON\n\nDust.\n", "1.png": picture()}
    chosen = written(tmp_path, files | {"2.png": b"not a picture"})
    give_files(page.get_by_role("button", name="Import a script"), *chosen)
    outcomes = page.locator(".file-outcome")
    expect(outcomes).to_contain_text(["is empty", "moon: imported", "1.png, 2.pngNot used"])
    press(page, "Make a board of them")
    expect(outcomes.locator("b")).to_have_text(["1.png", "2.png"])
    expect(outcomes.first).to_contain_text("2.png was skipped")
    assert workspace.names() == ["moon", "pictures", "pilot"]


@pytest.mark.parametrize("name", ["Pilot v2.fountain", "other.fountain"])
def test_a_script_dropped_on_the_board_updates_it(board, workspace, tmp_path, name):
    expect(described(board, RAIN)).to_be_visible()
    revised = SCRIPT.replace("the roof", "the tin roof")
    drop_files(board.locator(".toolbar"), *written(tmp_path, {name: revised}))
    if name.startswith("other"):
        press(board, "Update")
    expect(described(board, RAIN)).to_have_value("Rain on the tin roof.")
    assert workspace.names() == ["pilot"]


def test_a_removed_clip_stays_away_until_it_is_picked_again(open_page, url, workspace):
    with workspace.edit("pilot") as editor:
        editor.upload(GATE, "clip", workspace.keep(clip(["red"] * 6, 6)))
    board = open_page(f"{url}/documents/pilot")
    choose(item(board, GATE), "Shot actions", "Clip")
    press(board, "Remove")
    expect(board.get_by_role("dialog")).to_contain_text("Removed")
    assert slot(workspace, GATE, "clip") is None
    assert "clip" not in {address.slot for address in workspace.render("pilot")}
    press(board, "Use take 1")
    expect(board.locator("figure.current")).to_be_visible()


def test_a_length_that_speech_overrides_is_shown_on_the_card(board):
    length = item(board, CLOCK).get_by_label("Length in seconds")
    type_into(length, "0.1\n")
    expect(item(board, CLOCK)).to_contain_text(re.compile(r"held for 1\.\d s, to finish its"))
    type_into(length, "60\n")
    expect(item(board, CLOCK).locator(".cut-notices")).to_be_hidden()


def test_an_engine_that_is_down_says_where_it_is_and_what_happens_next(
    board, open_page, url, workspace, painter
):
    painter.url, painter.down = "http://painter.invalid:8188", Unavailable("connection refused")
    with workspace.worker():
        press(board, "Render")
        card = open_page(f"{url}/engines").locator(".engine", has_text="painter")
        for place in (card, item(board, DOOR)):
            expect(place).to_contain_text(re.compile(r"at http://painter\.invalid:8188.*resume"))


def test_a_model_that_is_gone_is_mended_by_a_button(board, workspace):
    with workspace.edit("pilot") as editor:
        editor.change("", {"image_model": "gone"})
    with workspace.worker():
        press(board, "Render")
        press(item(board, DOOR), "Switch…")
        press(board, "Switch")
        expect(board.locator(".picture[data-state=ready]")).to_have_count(4)


def test_an_engine_test_is_cancelled_and_recorded(open_page, url, painter):
    begun = threading.Event()

    def load(job):
        begun.set()
        job.sleep(60)

    painter.load = load
    page = open_page(f"{url}/engines")
    card = page.locator(".engine", has_text="painter")
    press(card, "Test")
    assert begun.wait(60)
    press(page, "Cancel test")
    expect(card.locator("dt:text('Last test') + dd")).to_contain_text("Cancelled")


def test_the_link_signs_in_an_open_tab_and_sign_out_ends_it(open_page, workspace):
    with serving(workspace, demand_token=True) as at:
        page = open_page(at.url)
        expect(page.get_by_label("Token")).to_be_visible()
        for _signed_in in (False, True):
            page.goto(at.link)
            expect(page.get_by_role("link", name="Pilot")).to_be_visible()
            expect(page).to_have_url(f"{at.url}/")
        press(page, "Sign out")
        expect(page.get_by_label("Token")).to_be_visible()
