import re

import pytest
from playwright.sync_api import expect
from support.browser import PHONE
from support.drawn import drawn_board
from support.pages import click, item, type_into

from cueline.web.server import serving


@pytest.fixture
def film(open_workspace):
    return drawn_board(open_workspace)


@pytest.fixture
def address(film):
    with serving(film.workspace) as listening, film.workspace.worker():
        yield f"{listening.url}/documents/film"


def card(page, film):
    return item(page, film.all("shot")[0].id).locator("[data-slot=frame]")


def open_stage(page, film):
    click(card(page, film))
    expect(page.locator("dialog.stage")).to_be_visible()
    return page.locator("dialog.stage")


def control(within, name):
    return within.get_by_role("button", name=name, exact=True)


def middle(handle):
    box = handle.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def stores(page):
    """Waits for the answer to a change that is no preview."""

    def is_change(response):
        body = response.request.post_data_json if response.url.endswith("/staging") else {}
        return bool(set(body) - {"area"}) and "preview" not in body

    return page.expect_response(is_change)


def drag(handle, right, down, start=None):
    page, (x, y) = handle.page, start or middle(handle)
    with stores(page):
        page.mouse.move(x, y)
        page.mouse.down()
        page.mouse.move(x + right, y + down, steps=4)
        page.mouse.up()


def notes(film):
    return film.all("shot")[0]["staging"]


def staged(film):
    return film.workspace.stage("film", "scene 1 shot 1").view().report()


def spot(film, name):
    return next(each["at"] for each in staged(film)["present"] if each["name"] == name)


def test_a_board_draws_itself_and_follows_a_typed_direction(open_page, address, film):
    page = open_page(address)
    expect(page.locator("[data-slot=frame][data-state=ready]")).to_have_count(len(film.all("shot")))
    drawing = card(page, film).locator(".image img")
    first = drawing.get_attribute("src")
    stage = open_stage(page, film)

    type_into(stage.get_by_label("Direction"), "low angle, make it purple\n")
    expect(stage.get_by_role("alert")).to_contain_text("does not understand 'make it purple'")
    type_into(stage.get_by_label("Direction"), "low angle, Ben kneels\n")
    expect(control(stage.get_by_label("Angle", exact=True), "Low")).to_have_attribute(
        "aria-pressed", "true"
    )
    expect(drawing).not_to_have_attribute("src", first)

    click(control(stage, "Undo"))
    expect(control(stage, "Back to the rules")).to_be_disabled()
    expect(drawing).to_have_attribute("src", first)
    assert {each.slot for each in film.workspace.renders()} == {"frame"}


def test_dragging_with_a_mouse_and_keys(open_page, address, film):
    page = open_page(address)
    stage = open_stage(page, film)
    x, z = spot(film, "ADA")
    drag(control(stage, "Move Ada on the plan"), -30, 0)
    assert spot(film, "ADA")[0] < x - 0.3
    assert (spot(film, "ADA")[1], "viewpoint" in notes(film)) == (z, False)

    knob = control(stage, "Turn Ada")
    expect(stage.get_by_label("Place: back to the rules")).to_be_enabled()
    (from_x, from_y), (to_x, to_y) = middle(knob), middle(control(stage, "Move Ada on the plan"))
    drag(knob, to_x - 40 - from_x, to_y - from_y)
    assert notes(film)["people"][0]["turn"] == pytest.approx(-90, abs=4)

    ben = control(stage, "Move Ben in the frame")
    x = spot(film, "BEN")[0]
    drag(ben, 60, 0)
    assert spot(film, "BEN")[0] > x + 0.2

    camera, box = staged(film)["camera"], stage.locator(".stage-frame").bounding_box()
    drag(ben, 120, 0, start=(box["x"] + 20, box["y"] + 20))
    assert staged(film)["camera"]["at"][0] < camera["at"][0] - 0.5
    assert staged(film)["camera"]["target"] == camera["target"]

    entries = len(film.workspace.history("film").entries())
    click(control(stage, "Move the camera"))
    x = staged(film)["camera"]["at"][0]
    with stores(page):
        for _ in range(3):
            page.keyboard.down("ArrowRight")
        page.keyboard.up("ArrowRight")
    assert staged(film)["camera"]["at"][0] > x + 0.2
    assert len(film.workspace.history("film").entries()) == entries + 1

    before = notes(film)
    control(stage, "Move the camera").hover()
    page.mouse.down()
    page.mouse.move(*middle(stage.locator(".stage-frame")), steps=3)
    page.keyboard.press("Escape")
    page.mouse.up()
    with stores(page):
        click(control(stage, "Further"))
    assert notes(film)["people"] == before["people"]
    assert len(film.workspace.history("film").entries()) == entries + 2


def test_choosing_and_dragging_with_a_finger(open_page, address, film):
    page = open_page(address, **PHONE)
    stage = open_stage(page, film)
    assert stage.locator("> .stack").evaluate("all => all.scrollWidth <= all.clientWidth")

    (x, y), was = middle(control(stage, "Move Ben on the plan")), spot(film, "BEN")
    touch = page.context.new_cdp_session(page)
    with stores(page):
        for kind, down in (("touchStart", 0), ("touchMove", 20), ("touchMove", 40)):
            point = {"x": x, "y": y + down}
            touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})
        touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    assert spot(film, "BEN")[1] > was[1] + 0.4

    for name in ("Angry", "Kneel", "Over Ada’s shoulder"):
        click(control(stage, name))
        expect(control(stage, name)).to_have_attribute("aria-pressed", "true")
    seen = {each["character"]: each for each in staged(film)["figures"]}
    assert (seen["BEN"]["expression"], seen["BEN"]["pose"]) == ("angry", "kneel")
    assert staged(film)["over"] == "ADA"
    expect(stage.locator(".stage-frame")).to_be_in_viewport()

    click(control(stage, "Back to the rules"))
    expect(control(stage, "Back to the rules")).to_be_disabled()
    assert notes(film) == {}
    click(control(stage, "Next shot"))
    expect(stage.locator("h2")).to_have_text("Scene 1, shot 2")


def test_a_look_is_chosen_beside_its_portrait(open_page, address, film):
    page = open_page(address)
    drawing = card(page, film).locator(".image img")
    first = drawing.get_attribute("src")
    click(control(page, "Cast"))
    click(control(item(page, "character-ada"), "Change look"))
    look = page.locator("dialog.look")
    click(control(look, "Afro"))
    click(control(look, "Colour 4"))
    expect(control(look, "Colour 4")).to_have_attribute("aria-pressed", "true")
    expect(look.get_by_alt_text("Their face")).to_have_attribute("src", re.compile("afro"))
    assert set(film.item("character-ada")["look"]) == {"hair", "colour"}
    expect(drawing).not_to_have_attribute("src", first)

    click(control(look, "Back to the description"))
    expect(drawing).to_have_attribute("src", first)
