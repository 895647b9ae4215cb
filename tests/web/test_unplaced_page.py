"""A new draft that takes work away is shown first, and the work can be placed from the tray."""

import pytest
from playwright.sync_api import expect
from support.browser import PHONE
from support.imports import png, put
from support.pages import click, drop_files, item, press, type_into

CUT = "The kettle boils over on the stove."
ACTION = ["Snow drifts against the only window.", "A dog sleeps by the door.", CUT]
SCRIPTS = {
    "fountain": "\n\n".join(["INT. HUT", *ACTION]),
    "txt": "PAGE 1\n" + "".join(f"PANEL {n}\n{text}\n" for n, text in enumerate(ACTION, 1)),
}


@pytest.fixture
def hut(workspace, tmp_path):
    """Imports a script with a picture on its third item. Returns the next draft, which cuts it."""

    def imported(suffix="fountain"):
        workspace.import_file(path := put(tmp_path / f"hut.{suffix}", SCRIPTS[suffix]))
        with workspace.edit("hut") as editor:
            [cut] = (e for e in editor.document.root.walk() if e.values.get("description") == CUT)
            slot = "frame" if cut.kind == "shot" else "proof"
            editor.upload(cut, slot, workspace.keep(png("teal", (320, 180))))
        return put(path, SCRIPTS[suffix].replace(CUT, "").replace("PANEL 3", ""))

    return imported


def tray(page):
    return page.locator(".tray")


def pictured(workspace):
    items = workspace.document("hut").root.walk()
    return [e.id for e in items if any(e.takes(slot) for slot in e.spec.slots)]


def drag(page, source, target):
    source.hover()
    page.mouse.down()
    box = target.bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + 40, steps=5)
    expect(page.locator(".receiving")).to_have_count(1)
    page.mouse.up()


def test_a_draft_is_previewed_and_its_unplaced_work_dragged_onto_a_shot(
    open_page, url, workspace, hut
):
    draft = hut()
    page = open_page(f"{url}/documents/hut")
    expect(page.locator(".shot")).to_have_count(3)
    preview = page.get_by_role("dialog", name="Update “hut”?")
    drop_files(page.locator("#toolbar"), draft)
    expect(preview).to_contain_text(CUT)
    press(preview, "Cancel")
    assert pictured(workspace) == ["scene-01.shot-03"]

    drop_files(page.locator("#toolbar"), draft)
    press(preview, "Update")
    expect(tray(page)).to_contain_text(CUT)
    drag(page, tray(page).locator(".work-picture"), item(page, "scene-01.shot-02"))
    expect(tray(page)).to_be_hidden()
    assert pictured(workspace) == ["scene-01.shot-02"]

    page.keyboard.press("Control+z")
    press(tray(page), "Place")
    for key in ("ArrowRight", "Enter"):
        page.keyboard.press(key)
    expect(tray(page)).to_be_hidden()
    assert workspace.document("hut").item("scene-01.shot-01").take("frame")


def test_work_is_dragged_onto_a_panel_of_the_sheet(open_page, url, workspace, hut):
    workspace.import_file(hut("txt"))
    page = open_page(f"{url}/documents/hut")
    panel = page.locator('[data-art="page-01.panel-01"]')
    panel.scroll_into_view_if_needed()
    drag(page, tray(page).locator(".work-picture"), panel)
    expect(tray(page)).to_be_hidden()
    assert pictured(workspace) == ["page-01.panel-01"]


def test_work_is_placed_by_touch(open_page, url, workspace, hut):
    workspace.import_file(hut())
    page = open_page(f"{url}/documents/hut", **PHONE)
    press(tray(page), "Place")
    click(item(page, "scene-01.shot-01").locator("[name=description]"))
    expect(tray(page)).to_be_hidden()
    assert pictured(workspace) == ["scene-01.shot-01"]


def test_a_wrong_file_or_a_taken_name_replaces_nothing(open_page, url, workspace, hut, tmp_path):
    hut()
    before = [workspace.document(name).revision for name in ("hut", "pilot")]
    page = open_page(f"{url}/documents/hut")
    expect(page.locator(".shot")).to_have_count(3)
    drop_files(page.locator("#toolbar"), put(tmp_path / "hut list.txt", "eggs\n\nmilk\n"))
    press(page.get_by_role("dialog", name="Is this the right file?"), "Import as a new document")
    for title, name in (("Name the new document", "pilot"), ("That name is taken", "list")):
        type_into(page.get_by_role("dialog", name=title).get_by_label("Name", exact=True), name)
        page.keyboard.press("Enter")
    expect(page).to_have_url(f"{url}/documents/list")
    expect(page.locator(".shot").first).to_be_visible()
    assert [workspace.document(name).revision for name in ("hut", "pilot")] == before


def test_the_api_lists_and_dismisses_unplaced_work(api, hut):
    files = {"file": ("hut.fountain", hut().read_bytes())}
    [report] = api.post("/imports", files=files, data={"dry_run": "true"}).json()
    assert api.get("/documents/hut/unplaced").json() == []
    api.post("/imports", files=files)
    [work] = api.get("/documents/hut/unplaced").json()
    assert report["unplaced"] == [work]
    assert api.delete(f"/documents/hut/unplaced/{work['id']}").status_code == 204
    assert api.get("/documents/hut/unplaced").json() == []
