"""Choosing voices in Chromium."""

import pytest
from playwright.sync_api import expect
from support.boards import SCRIPT
from support.browser import DESKTOP, PHONE, browser, open_page  # noqa: F401
from support.pages import press, select

from cueline.web.server import serving


@pytest.mark.parametrize("device", [DESKTOP, PHONE], ids=["desktop", "phone"])
def test_a_voice_is_heard_then_used_and_the_film_moves_to_better_ones(
    open_page,  # noqa: F811
    board,
    render,
    draft,
    device,
):
    board.save(SCRIPT)
    render()
    with serving(board.workspace) as server:
        page = open_page(f"{server.url}/documents/film", **device)
        press(page, "Cast")
        bens = page.locator(".character").last.locator(".chosen .clipped")
        bens.click()
        picker = page.get_by_role("dialog", name="Voice for BEN")
        expect(picker.get_by_role("listitem").nth(0)).to_contain_text("American English · Male")
        select(picker.get_by_label("Pitch"), "Lower")
        with page.expect_response("**/auditions"):
            press(picker, "Hear Alan")
        heard = draft.rendered[-1]
        assert heard.voice == "en_GB-alan-medium:low"
        assert heard.params["text"] == "That was not here before."
        assert board.stale() == set()

        press(picker, "Use Alan")
        expect(bens).to_have_text("Alan, lower (British English)")
        press(page, "Use better voices")
        press(page, "Change them")
        expect(bens).not_to_contain_text("Alan")
        press(page, "Use draft voices")
        press(page, "Change them")
        expect(bens).to_have_text("Alan, lower (British English)")
