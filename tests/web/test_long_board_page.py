"""Finding one's way in a board that is mostly not drawn."""

import pytest
from playwright.sync_api import expect
from support.browser import DESKTOP, PHONE, PHONE_SIDEWAYS
from support.pages import click, described, item, press, type_into
from support.pilot import import_script


@pytest.fixture
def long(url, workspace):
    scenes = [f"INT. ROOM {n}\n\n" + f"Step {n}.\n\n" * (1 + n * 5 % 11) for n in range(1, 41)]
    import_script(workspace, "".join(scenes) + "It is Déjà Vu.\n", "long")
    return f"{url}/documents/long"


def expect_at_top(page, scene):
    def is_there():
        gap = item(page, scene).bounding_box()["y"] - page.locator(".toolbar").bounding_box()["y"]
        return 0 < gap - page.locator(".toolbar").bounding_box()["height"] < 20

    expect(item(page, scene).locator("h2")).to_be_in_viewport()
    page.wait_for_timeout(500)
    assert is_there()


@pytest.mark.parametrize("device", [DESKTOP, PHONE], ids=["desktop", "phone"])
def test_the_scene_list_lands_on_its_scene_and_a_reload_keeps_the_place(open_page, long, device):
    page = open_page(long, **device)
    if device is PHONE:
        press(page, "Scenes and search")
    click(page.locator(".outline:visible").get_by_title("INT. ROOM 20"))
    expect_at_top(page, "scene-20")
    expect(page).to_have_url(f"{long}#scene-20")
    page.reload()
    expect_at_top(page, "scene-20")


def test_search_finds_what_is_not_drawn_whatever_its_accents(open_page, long):
    page = open_page(long)
    expect(described(page, "scene-01.shot-01")).to_be_visible()
    page.keyboard.press("Control+f")
    page.keyboard.type("deja vu\n")
    expect(page.locator(".found textarea")).to_have_value("It is Déjà Vu.")
    expect(page.locator(".found")).to_be_in_viewport()
    expect(page.locator(".matches")).to_contain_text("Scene 40, shot 4")
    type_into(page.get_by_label("Search the board"), "step")
    expect(page.locator(".matches")).to_contain_text("The first 200 of")


def test_the_player_fills_a_phone_that_is_held_sideways(open_page, url):
    page = open_page(f"{url}/documents/pilot", **PHONE_SIDEWAYS)
    press(page, "Play")
    assert page.locator(".stage").bounding_box()["height"] > 330
    expect(page.get_by_label("Position")).to_be_in_viewport(ratio=1)
