"""A screenplay goes from an empty workspace to a film, by real clicks, taps and keys alone."""

import re

import av
import pytest
from playwright.sync_api import expect
from support.browser import DESKTOP, PHONE
from support.pages import click, described, give_files, item, press, select, type_into
from support.pilot import DOOR, LINE, SCRIPT

from cueline.stage.engine import Stage
from cueline.web.server import serving


@pytest.mark.parametrize("device", [DESKTOP, PHONE], ids=["desktop", "phone"])
@pytest.mark.parametrize("paints", [True, False], ids=["image engine", "no image engine"])
def test_a_screenplay_becomes_a_film(
    open_page, open_workspace, voice, painter, tmp_path, device, paints
):
    engines = {"voice": voice, "painter": painter} if paints else {"voice": voice, "stage": Stage()}
    workspace = open_workspace(engines=engines)
    (tmp_path / "pilot.fountain").write_text(SCRIPT)
    with serving(workspace, [workspace.worker()]) as server:
        page = open_page(server.url, **device)
        dialog = page.get_by_role("dialog")
        give_files(page.get_by_role("button", name="Import a script"), tmp_path / "pilot.fountain")

        press(page, "Cast")
        type_into(page.get_by_placeholder("What they look like"), "tall")
        press(dialog, "Close")
        press(page, "Style")
        select(dialog.get_by_label("Resolution"), "360")
        type_into(dialog.get_by_label("Frames a second"), "6")
        press(dialog, "Close")
        type_into(described(page, DOOR), "A door slams.\n")
        type_into(item(page, LINE).get_by_label("Line", exact=True), "Hello?")
        press(page, "Render")
        # By now the stage has drawn up to four frames unasked.
        asked = re.compile(f"Asked for {9 if paints else '[5-9]'} renders")
        expect(page.locator(".toast")).to_contain_text(asked)
        expect(item(page, LINE).locator(".chip")).to_have_attribute("data-state", "ready")
        expect(page.locator(".activity")).to_be_hidden()
        workspace.wait_all([each.address for each in workspace.renders()], timeout=60)

        press(page, "Play")
        press(dialog, "Pause")
        click(dialog.get_by_label("Position"))
        expect(dialog).not_to_contain_text("Shot 1 of 4")
        press(dialog, "Close")
        press(page, "Export")
        with page.expect_download() as download:
            press(dialog, "Export")
        with av.open(download.value.path()) as film:
            assert (film.streams.video[0].height, film.streams.video[0].average_rate) == (360, 6)
            assert film.streams.audio

    board = workspace.document("pilot")
    assert board.item(DOOR)["description"] == "A door slams."
    assert board.item(LINE).take("voice").words == "Hello?"
    assert board.item(DOOR).take("frame").placeholder is not paints
