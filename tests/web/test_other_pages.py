"""Home, the queue, the engines, signing in, and what holds for every page."""

import pytest
from playwright.sync_api import expect
from support.browser import DESKTOP, PHONE
from support.eventually import eventually
from support.notes import add_notes
from support.pages import choose, described, drop_files, item, press, select, type_into
from support.pilot import DOOR, SCRIPT, import_script

from cueline.engines.faults import Rejected
from cueline.web.server import serving

UNLABELLED = """() => [...document.querySelectorAll("button, input, select, textarea, a")]
    .filter((each) => !(each.ariaLabel || each.textContent.trim() || each.labels?.length))
    .map((each) => each.outerHTML)"""


def drop_script(page, folder, name, text):
    (folder / name).write_text(text)
    drop_files(page.locator("main"), folder / name)


def test_an_empty_workspace_says_what_to_do_and_takes_a_dropped_script(
    open_page, url, workspace, tmp_path
):
    page = open_page(url)
    choose(page.locator(".document"), "Actions for pilot", "Delete")
    expect(page.get_by_text("Drop a script here to start")).to_be_visible()
    drop_script(page, tmp_path, "empty.fountain", "")
    expect(page.get_by_text("empty.fountain is empty.")).to_be_visible()
    drop_script(page, tmp_path, "Take #2.fountain", SCRIPT)
    expect(described(page, DOOR)).to_have_value("A door opens. Dust hangs in the light.")
    assert workspace.names() == ["Take #2"]


def test_an_unrelated_script_with_a_taken_name_is_given_another(
    open_page, url, workspace, tmp_path
):
    page = open_page(url)
    expect(page.locator(".document")).to_contain_text("2 scenes · 4 shots")
    drop_script(page, tmp_path, "pilot.fountain", "EXT. MOON\n\nNothing stirs.\n")
    type_into(page.get_by_label("Name", exact=True), "moon")
    page.keyboard.press("Enter")
    expect(described(page, DOOR)).to_have_value("Nothing stirs.")
    assert workspace.names() == ["moon", "pilot"]


def test_a_blank_board_is_written_by_hand(open_page, url, workspace):
    page = open_page(url)
    press(page, "Start blank")
    type_into(page.get_by_label("Name", exact=True), "fresh")
    press(page, "Create")
    page.wait_for_url("**/documents/fresh")
    press(page, "Add scene")
    type_into(page.locator("[name=heading]:focus"), "INT. CAVE")
    press(page, "Add line")
    type_into(page.locator("[name=character]:focus"), "BO")
    type_into(page.locator("[name=text]"), "Hello?")
    eventually(lambda: len(workspace.render("fresh")) == 2 or page.wait_for_timeout(10))
    expect(page.get_by_label("Scenes", exact=True)).to_have_text("INT. CAVE")
    assert [each["name"] for each in workspace.document("fresh").children("cast")] == ["BO"]


def test_a_kind_with_no_page_of_its_own_is_edited_and_rendered(open_page, url, workspace):
    add_notes(workspace, "first", ask=None)
    page = open_page(f"{url}/documents/doc")
    type_into(item(page, "first").get_by_label("Stars"), "4")
    with workspace.worker():
        press(page, "Render")
        page.get_by_label("Words: ready").click()
    expect(page.get_by_role("dialog")).to_contain_text("'text': 'first'")
    eventually(lambda: workspace.document("doc").item("first")["stars"] == 4)


def test_the_queue_explains_retries_and_cancels(open_page, url, workspace, stepper, painter):
    painter.then(Rejected("no doors"))
    with workspace.edit("pilot") as editor:
        editor.render(DOOR, "frame")
    stepper.drain()
    page = open_page(f"{url}/queue?document=pilot")
    page.get_by_text("A door opens.").click()
    expect(page.locator(".history")).to_contain_text("Rejected")
    press(page, "Retry")
    press(page, "Cancel")
    expect(page.locator(".render .badge")).to_have_text(["Cancelled", "Failed"])
    expect(page.get_by_role("button", name="Cancel all")).to_be_disabled()


def test_the_engines_page_shows_workers_and_tests_and_reloads(open_page, url, workspace, painter):
    page = open_page(f"{url}/engines")
    expect(page.get_by_text("No worker is running")).to_be_visible()
    card = page.locator(".engine", has_text="painter")
    with workspace.worker() as worker:
        expect(page.get_by_text(f"Worker {worker.id}")).to_contain_text("last heard")
        workspace.wait_all(workspace.render("pilot", only="2"), timeout=60)
        expect(card.locator("dt:text('Loaded') + dd")).to_have_text("scripted")
        press(card, "Reload")
        eventually(lambda: painter.unloads)
        press(card, "Test")
        expect(page.get_by_alt_text("The sample")).to_have_js_property("naturalWidth", 64)


def test_the_printed_link_signs_in_and_leaves_no_token_in_the_address(open_page, workspace):
    with serving(workspace, demand_token=True) as at:
        expect(open_page(at.url).get_by_label("Token")).to_be_visible()
        page = open_page(at.link)
        page.get_by_role("link", name="Pilot").click()
        expect(described(page, DOOR)).to_be_visible()
        page.go_back()
        assert at.token not in page.url


def test_pages_fit_a_phone_label_their_controls_and_keep_text_as_text(open_page, url, workspace):
    width = 360
    markup = '"><img src=x id=planted>' + "W" * 80
    import_script(workspace, name=markup)
    with workspace.edit(markup) as editor:
        editor.change("scene-01", {"heading": markup})
        editor.change("", {"title": markup})
        editor.change(DOOR, {"description": markup})
        editor.render_all()
    page = open_page(url, viewport={"width": width, "height": 800}, has_touch=True)
    drawn = {"/": ".document", f"/documents/{markup}": ".line textarea", "/queue": ".render"}
    for path, part in {**drawn, "/engines": ".engine", f"/documents/{markup}!": ".empty"}.items():
        page.goto(url + path)
        page.wait_for_selector(part)
        assert page.locator("#planted").count() == 0
        assert page.evaluate("document.documentElement.scrollWidth") <= width, path
        assert page.evaluate(UNLABELLED) == []
        assert page.locator("h1").first.evaluate("h1 => h1.scrollWidth <= h1.clientWidth"), path


@pytest.mark.parametrize("device", [DESKTOP, PHONE], ids=["desktop", "phone"])
def test_a_refused_name_stays_to_be_mended(open_page, url, workspace, device):
    page = open_page(url, **device)
    press(page, "Start blank")
    select(page.get_by_label("Kind"), "Comic")
    name = page.get_by_label("Name", exact=True)
    type_into(name, "pilot")
    press(page, "Create")
    expect(page.get_by_role("dialog").get_by_role("alert")).to_contain_text("pilot")
    expect(name).to_have_value("pilot")
    page.keyboard.type(" 2\n")
    page.wait_for_url("**/documents/*")
    assert workspace.document("pilot 2").kind.name == "comic"
