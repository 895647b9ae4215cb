"""A station changes its voice from the console, and stays on air."""

from playwright.sync_api import expect
from support.browser import browser, open_page  # noqa: F401
from support.eventually import eventually
from support.pages import press, type_into
from support.servers.openai import Kokoro


def test_a_station_on_air_moves_to_another_engine(live, go_on_air, open_page, voice):  # noqa: F811
    server = go_on_air(mode="always", breaks=[], templates={"welcome": []})
    page = open_page(f"{server.base_url}/station")
    type_into(page.get_by_label("What to say"), "Tea is ready.")
    press(page, "Say it")
    eventually(lambda: voice.rendered)
    with Kokoro() as kokoro:
        settings = {"url": kokoro.url, "model": "kokoro"}
        live.engine_setup().add("better", "openai-speech", settings, {})
        press(page, "Engines")
        expect(page.get_by_role("dialog")).to_contain_text("keeps the engines that it started with")
        press(page, "Move to better")
        press(page, "Move")
        expect(page.locator(".engine-row", has_text="better")).to_contain_text("In use")
        press(page, "Close")
        type_into(page.get_by_label("What to say"), "Supper is ready.")
        press(page, "Say it")
        eventually(lambda: any("Supper" in each.json["input"] for each in kokoro.sent("/speech")))
    assert not any("Supper" in recipe.params["text"] for recipe in voice.rendered)
