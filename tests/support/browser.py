"""Fixtures for tests in a real Chromium. Import `browser` and `open_page` where they are used."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

# It only ends a hung test; it measures nothing.
PATIENCE_MILLISECONDS = 60_000

# Options for `open_page`.
DESKTOP = {"viewport": {"width": 1400, "height": 1000}}
PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}
PHONE_SIDEWAYS = {**PHONE, "viewport": {"width": 844, "height": 390}}


def launch(playwright):
    # The microphone is Chromium's own, which beeps.
    microphone = ["--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream"]
    return playwright.chromium.launch(executable_path=shutil.which("chromium"), args=microphone)


# Playwright keeps an event loop running in this thread, which other modules' tests must not meet.
@pytest.fixture(scope="module")
def browser():
    expect.set_options(timeout=PATIENCE_MILLISECONDS)
    with sync_playwright() as playwright:
        yield launch(playwright)


@pytest.fixture
def open_page(browser):
    """Opens an address in a new tab. The test fails if a script throws or breaks the policy."""
    contexts, faults = [], []

    def note(message):
        if message.type == "error" and not message.text.startswith("Failed to load resource"):
            faults.append(message.text)

    def open_(url, **options):
        context = browser.new_context(**{**DESKTOP, **options})
        context.set_default_timeout(PATIENCE_MILLISECONDS)
        contexts.append(context)
        context.on("weberror", lambda thrown: faults.append(thrown.error.stack))
        context.on("console", note)
        page = context.new_page()
        page.goto(url)
        return page

    yield open_
    for context in contexts:
        context.close()
    assert faults == [], faults
