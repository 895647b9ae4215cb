"""Connecting engines, moving documents among them, and the first page that a person sees."""

import tomllib

import pytest
from playwright.sync_api import expect
from support.browser import DESKTOP, PHONE
from support.eventually import eventually
from support.pages import choose, click, drop_files, give_files, press, select, type_into
from support.pilot import import_script
from support.servers.comfy import Comfy
from support.servers.openai import LlamaCpp
from support.servers.sdapi import Forge
from support.workflows import exported

from cueline.store.facts import set_fact
from cueline.web.server import serving

on_each_device = pytest.mark.parametrize("device", [DESKTOP, PHONE], ids=["desktop", "phone"])


def saved(folder):
    return tomllib.loads((folder / "cueline.toml").read_text()).get("engines", {})


def card(page, name):
    return page.locator(".engine", has=page.get_by_role("heading", name=name, exact=True))


@on_each_device
def test_an_engine_is_found_added_tested_edited_disabled_and_removed(
    open_page, url, workspace, tmp_path, monkeypatch, device
):
    (tmp_path / "cueline.toml").write_text("# Mine.\n")
    with Forge() as forge, LlamaCpp() as llama, workspace.worker():
        monkeypatch.setenv("CUELINE_LOOK_PORTS", f"{forge.port},{llama.port}")
        page = open_page(f"{url}/engines", **device)
        form, mine = page.get_by_role("dialog"), card(page, "forge")
        expect(card(page, "painter")).to_be_visible()
        assert forge.requests == []
        press(page, "Look on this machine")
        expect(form).to_contain_text("model.gguf")
        press(page.locator(".engine-row", has_text=forge.url), "Add")
        expect(page.get_by_label("Address")).to_have_value(forge.url)
        type_into(page.get_by_label("Key variable"), "sk-123")
        page.keyboard.press("Enter")
        expect(form.get_by_role("alert")).to_contain_text("and not the key")
        type_into(page.get_by_label("Key variable"), "")
        press(form, "Add")
        expect(mine.locator(".badge")).to_have_text("Ready")
        press(mine, "Test")
        expect(page.get_by_alt_text("The sample")).to_be_visible()
        press(form, "Close")

        press(mine, "Edit")
        click(form.get_by_text("More settings"))
        type_into(page.get_by_label("Options"), "steps = 12")
        press(form, "Save")
        expect(form).to_have_count(0)
        assert saved(tmp_path)["forge"]["options"] == {"steps": 12}
        choose(mine, "Actions for forge", "Disable")
        expect(mine.locator(".badge")).to_have_text("Disabled")
        press(mine, "Enable")
        expect(mine.locator(".badge")).to_have_text("Ready")
        choose(mine, "Actions for forge", "Remove")
        press(form, "Remove")
        expect(mine).to_have_count(0)
    assert (tmp_path / "cueline.toml").read_text().strip() == "# Mine."


@on_each_device
def test_a_dropped_workflow_shows_its_places_before_anything_runs(open_page, url, tmp_path, device):
    (tmp_path / "ui.json").write_text('{"nodes": []}')
    (tmp_path / "ink.json").write_text(exported())
    with Comfy() as comfy:
        page = open_page(f"{url}/engines", **device)
        form = page.get_by_role("dialog")
        expect(card(page, "painter")).to_be_visible()
        drop_files(page.locator("main"), tmp_path / "ink.json")
        expect(form.get_by_role("row", name="Prompt")).to_contain_text("CLIPTextEncode #2")
        expect(form.get_by_role("row", name="Seed")).to_contain_text("KSampler #5")
        expect(form.get_by_role("row", name="Width")).to_contain_text("EmptyLatentImage #4")
        select(page.get_by_label("Makes"), "video")
        expect(form).to_contain_text("Start picture: no place was found")
        select(page.get_by_label("Makes"), "image")
        expect(form).not_to_contain_text("no place was found")
        give_files(form.get_by_role("button", name="Choose…"), tmp_path / "ui.json")
        expect(form).to_contain_text("it is in the UI format")
        assert not (tmp_path / "workflows").exists()
        type_into(page.get_by_label("Address"), comfy.url)
        type_into(page.get_by_label("Name", exact=True), "painter")
        press(form, "Add")
        expect(form.get_by_role("alert")).to_contain_text("already an engine")
        type_into(page.get_by_label("Name", exact=True), "inks")
        press(form, "Add")
        expect(card(page, "inks").locator(".badge")).to_have_text("Ready")
        assert comfy.sent("/prompt") == []
    assert saved(tmp_path)["inks"]["workflow"] == "workflows/ink.json"


def test_a_document_moves_to_another_engine_and_back(open_page, url, workspace):
    with Forge() as forge, workspace.worker():
        workspace.wait_all(workspace.render("pilot"), timeout=60)
        workspace.engine_setup().add("forge", "sdapi", {"url": forge.url}, {})
        page = open_page(f"{url}/documents/pilot")
        choose(page.locator("#toolbar"), "Board actions", "Engines")
        for name, runs in (("forge", [("forge", 4)]), ("painter", [])):
            press(page, f"Move to {name}")
            press(page, "Move")
            expect(page.locator(".engine-row", has_text=name)).to_contain_text("In use")
            assert [(cost.engine, cost.runs) for cost in workspace.dry_run("pilot")] == runs


@on_each_device
def test_a_large_render_shows_its_runs_and_time_first(open_page, url, workspace, device):
    import_script(workspace, "".join(f"INT. ROOM {n}\n\nStep {n}.\n\n" for n in range(8)), "long")
    with workspace.write() as write:
        set_fact(write.transaction, "engine-pace/painter", [3, 45.0])
    page = open_page(f"{url}/documents/long", **device)
    dialog = page.get_by_role("dialog")
    press(page.locator("#toolbar"), "Render")
    expect(dialog.get_by_role("row", name="Pictures").locator("td")).to_have_text(
        ["painter", "8", "about 6 min"]
    )
    expect(dialog.get_by_role("row", name="Voices")).to_contain_text("not timed yet")
    press(dialog, "Cancel")
    expect(dialog).to_have_count(0)
    assert workspace.renders() == []
    press(page.locator("#toolbar"), "Render")
    press(dialog, "Render")
    eventually(lambda: len(workspace.renders()) == 16)


@pytest.mark.parametrize(
    ("title", "name", "kind", "device"),
    [
        ("The Last Ferry", "last-ferry", "storyboard", DESKTOP),
        ("The Night Post", "night-post", "comic", PHONE),
    ],
    ids=["desktop", "phone"],
)
def test_an_empty_home_page_offers_examples(open_page, open_workspace, title, name, kind, device):
    workspace = open_workspace()
    with serving(workspace) as at:
        page = open_page(at.url, **device)
        expect(page.get_by_text("What an engine would add")).to_be_visible()
        press(page, f"Open {title}")
        expect(page).to_have_url(f"{at.url}/documents/{name}")
        assert workspace.document(name).kind.name == kind
        page.goto(at.url)
        expect(page.locator(".document")).to_contain_text(title)
        expect(page.get_by_text("Or try an example")).to_be_hidden()
