"""Comics and volumes in a browser, with real clicks, taps and keys."""

import io
import re

import pytest
from PIL import Image
from playwright.sync_api import expect
from support.browser import DESKTOP, PHONE, browser, open_page  # noqa: F401
from support.eventually import eventually
from support.imports import png
from support.pages import choose, click, drop_files, give_files, item, press, select, type_into
from support.prints import is_near, picture, texts
from support.stage import StageHere

from cueline.apps.comic.kind import VOLUME
from cueline.apps.comic.paste_up import PasteUp
from cueline.apps.comic.volumes import collect
from cueline.testing import ScriptedEngine
from cueline.web.server import serving

RED, GREEN, BLUE = (200, 0, 0), (0, 160, 0), (0, 0, 200)
SECOND = "Title: Ebb\nPage 1\nPanel 1. Sand.\nADA: Dry.\n"
PANEL = "page-01.panel-01"
BALLOON = f"{PANEL}.balloon-02"


@pytest.fixture
def url(drawn):
    with serving(drawn.workspace) as listening:
        yield listening.url


@pytest.fixture
def page(open_page, url):  # noqa: F811
    opened = open_page(f"{url}/documents/tide")
    item(opened, "page-01").locator(".sheet").scroll_into_view_if_needed()
    return opened


@pytest.fixture
def own_art(tmp_path):
    (path := tmp_path / "mine.png").write_bytes(png(RED))
    return path


def art(page, part):
    return page.locator(f'[data-art="{part}"]')


def colour_at(image, across, down):
    return image.convert("RGB").getpixel((image.width * across, image.height * down))


def expect_shown(sheet, colour, place):
    def shown():
        return colour_at(Image.open(io.BytesIO(sheet.locator(".sheet").screenshot())), *place)

    eventually(lambda: is_near(shown(), colour))


def exported(page):
    """The file that the open Export dialog gives."""
    with page.expect_download() as download:
        press(page.get_by_role("dialog"), "Export")
    return download.value.path()


def test_a_balloon_is_dragged_and_reworded_with_no_picture_rendered(page, drawn):
    renders = drawn.workspace.renders()
    handle = page.locator(f'.handle.centre[data-balloon="{BALLOON}"]')
    handle.hover()
    was, width = handle.bounding_box(), item(page, "page-01").bounding_box()["width"]
    page.mouse.down()
    page.mouse.move(was["x"] + was["width"] / 2 + 90, was["y"] + was["height"] / 2 + 150, steps=3)
    page.mouse.up()
    dragged = eventually(lambda: drawn.item(BALLOON)["centre"])
    expect(page.locator(".lifted")).to_have_count(0)
    now = handle.bounding_box()
    assert (now["x"] - was["x"], now["y"] - was["y"]) == pytest.approx((90, 150), abs=2)

    handle.press("ArrowLeft")
    eventually(lambda: drawn.item(BALLOON)["centre"][0] < dragged[0])
    page.locator(f'.handle.tail[data-balloon="{BALLOON}"]').press("ArrowDown")
    eventually(lambda: drawn.item(BALLOON)["tail"])

    handle.click()
    words = item(page, BALLOON).locator('[name="text"]')
    expect(words).to_be_focused()
    type_into(words, "<img src=x onerror=alert(1)> Who, of all the people here, left it off?")
    page.keyboard.press("Tab")
    eventually(lambda: handle.bounding_box()["height"] > now["height"] + 5)
    assert drawn.workspace.renders() == renders
    widths = [item(page, sheet).bounding_box()["width"] for sheet in ("page-01", "front-cover")]
    assert widths == [width, width]


def test_dropped_art_outlasts_finals_and_a_sketch_is_drawn_from(page, drawn, own_art):
    drawn.artist.otherwise = png(BLUE)
    for part in (PANEL, "page-01.panel-02", "front-cover"):
        drop_files(art(page, part), own_art)
        expect(art(page, part)).to_have_attribute("data-own", "final")
    choose(item(page, "page-01.panel-02"), "Panel actions", "Mark as a sketch")
    expect(art(page, "page-01.panel-02")).to_contain_text("Sketch")

    choose(page.locator("#toolbar"), "More", "Render finals")
    expect(page.get_by_role("dialog")).to_contain_text("picture for page 1, panel 2.")
    press(page, "Draw finals from them")
    expect(art(page, "page-01.panel-02")).to_contain_text("Final waiting")
    expect_shown(item(page, "page-01"), RED, (0.85, 0.8))
    drawn.drain()
    expect_shown(item(page, "page-01"), BLUE, (0.85, 0.8))
    cover, first = (picture(drawn.export(), number) for number in (0, 1))
    printed = [colour_at(cover, 0.5, 0.5), colour_at(first, 0.85, 0.4), colour_at(first, 0.85, 0.8)]
    assert all(map(is_near, printed, (RED, RED, BLUE)))


def test_an_upload_among_the_proofs_is_asked_about(page, drawn, own_art):
    click(art(page, PANEL).get_by_role("button"))
    give_files(page.get_by_role("button", name="Upload"), own_art)
    press(page, "Finished art")
    expect(art(page, PANEL)).to_have_attribute("data-own", "final")
    expect(page.get_by_role("dialog")).to_have_count(0)


def test_a_picked_take_of_a_page_is_shown_as_it_is_printed(page, drawn):
    for colour in (GREEN, BLUE):
        drawn.upload(PANEL, "proof", png(colour))
        drawn.render()
    choose(item(page, "page-01"), "Page actions", "Proofs")
    press(page, "Use take 2")
    press(page, "Close")
    expect_shown(item(page, "page-01"), GREEN, (0.85, 0.4))
    assert is_near(colour_at(picture(drawn.export(), 1), 0.85, 0.4), GREEN)
    press(page, "Use the panels")
    expect_shown(item(page, "page-01"), BLUE, (0.85, 0.4))


@pytest.mark.parametrize(("lettering", "edge"), [(True, RED), (False, (255, 255, 255))])
def test_a_landscape_cover_is_shown_as_it_is_printed(page, drawn, lettering, edge):
    drawn.upload("front-cover", "final", png(RED, (900, 500)))
    drawn.change("front-cover", lettering=lettering)
    for place, colour in (((0.5, 0.5), RED), ((0.1, 0.8), edge)):
        expect_shown(item(page, "front-cover"), colour, place)
        assert is_near(colour_at(picture(drawn.export(), 0), *place), colour)


def test_a_deleted_panel_leaves_and_a_double_click_adds_one_page(page, drawn):
    choose(item(page, PANEL), "Panel actions", "Delete panel")
    expect(item(page, PANEL)).to_have_count(0)
    expect(item(page, "page-01").locator(".frame")).to_have_count(1)
    page.get_by_role("button", name="Add page").dblclick()
    expect(page.get_by_role("heading", name="Page 3")).to_be_visible()
    expect(page.locator('.comic-panel [name="description"]:focus')).to_have_count(1)
    assert len(drawn.workspace.document("tide").children()) == 5


def test_a_volume_is_made_and_its_missing_finals_are_rendered(page, drawn):
    drawn.load(SECOND, name="ebb")
    choose(page.locator("#toolbar"), "More", "Collect in a volume")
    press(page, "Make volume")
    page.wait_for_url("**/tide-volume")
    press(page, "Add comic")
    page.get_by_role("button", name="Add", exact=True).dblclick()
    expect(page.locator('[data-part="issue"] a')).to_have_text(["Low Tide", "Ebb"])
    assert len(drawn.workspace.document("tide-volume").children()) == 4

    press(page, "Export")
    select(page.get_by_role("dialog").get_by_label("Art"), "final")
    press(page.get_by_role("dialog"), "Export")
    expect(page.locator(".outcome")).to_contain_text("ebb: the front cover, page 1")
    assert not re.search(r"--|/final|panel-", page.locator(".outcome").inner_text())
    press(page, "Render what is missing")
    eventually(lambda: drawn.workspace.renders("ebb", unfinished=True))
    drawn.drain()
    assert len(texts(exported(page))) == 9


def test_a_deleted_comic_is_marked_in_its_volume(open_page, url, drawn):  # noqa: F811
    with drawn.workspace.edit("all", VOLUME) as volume:
        collect(volume, ["tide"], {})
    row = open_page(f"{url}/documents/all").locator('[data-part="issue"]')
    expect(row).to_contain_text("2 pages")
    with drawn.edit() as editor:
        editor.delete("")
    expect(row).to_contain_text("Deleted")
    press(row, "Restore")
    expect(row.get_by_role("link")).to_have_text("Low Tide")


@pytest.mark.parametrize("draws", [False, True], ids=["stage", "engine"])
@pytest.mark.parametrize("screen", [DESKTOP, PHONE], ids=["desktop", "phone"])
def test_a_comic_goes_from_an_empty_workspace_to_a_book(
    open_page,  # noqa: F811
    open_workspace,
    own_art,
    screen,
    draws,
):
    artist = ScriptedEngine("image", features=["image-to-image"])
    artist.otherwise = png(BLUE)
    engines = {"stage": StageHere(), "paste-up": PasteUp()} | ({"artist": artist} if draws else {})
    workspace = open_workspace(engines=engines)
    with workspace.worker(), serving(workspace) as listening:
        page = open_page(listening.url, **screen)
        press(page, "Start blank")
        select(page.get_by_label("Kind"), "Comic")
        type_into(page.get_by_label("Name"), "gulls")
        page.keyboard.press("Enter")
        expect(page.get_by_role("button", name="Add page")).to_be_in_viewport()
        type_into(page.locator('#toolbar [name="title"]'), "The Gulls")
        press(page, "Add page")
        panels = page.locator(".comic-panel")
        type_into(panels.first.locator('[name="description"]'), "A pier at dawn.")
        press(panels.first, "Add balloon")
        type_into(panels.first.locator('[name="character"]'), "ADA")
        type_into(panels.first.locator('[name="text"]'), "They are back.")
        press(page, "Add panel")
        press(panels.nth(1), "Panel actions")
        give_files(page.get_by_role("menuitem", name="Use my own art"), own_art)
        expect(page.locator('[data-own="final"]')).to_have_count(1)
        press(page, "Render")
        eventually(lambda: workspace.renders())
        choose(page.locator("#toolbar"), "More", "Render finals")
        expect(page.get_by_text("Asked for the finals")).to_be_visible()
        eventually(lambda: not workspace.renders(unfinished=True))
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
        press(page, "Export")
        book = exported(page)
        page.close()
    front, inside, _ = texts(book)
    assert "The Gulls" in front and "They are back." in inside
    assert is_near(colour_at(picture(book, 1), 0.85, 0.4), BLUE) == draws
    assert is_near(colour_at(picture(book, 1), 0.85, 0.8), RED)


def test_a_panel_is_directed_and_guides_are_turned_on(page, drawn):
    choose(item(page, PANEL), "Panel actions", "Direct…")
    type_into(page.get_by_placeholder(re.compile("^Try: low angle")), "low angle")
    page.keyboard.press("Enter")
    eventually(lambda: drawn.item(PANEL)["staging"].get("angle") == "low")
    press(page.get_by_role("dialog"), "Close")
    press(page, "Settings")
    click(page.get_by_label("Guide the image engine with the stage"))
    eventually(lambda: drawn.item("")["guides"])
