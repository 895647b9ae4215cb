"""Ways to find and use things on a document's page."""

from playwright.sync_api import expect


def item(page, item_id):
    return page.locator(f'[data-id="{item_id}"]')


def described(page, shot):
    return item(page, shot).locator("[name=description]")


def press(within, label):
    within.get_by_role("button", name=label, exact=True).click()


def choose(within, menu, entry):
    press(within, menu)
    within.page.get_by_role("menuitem", name=entry).click()


def expect_shots(page, ids):
    shots = page.locator(".shot")
    expect(shots).to_have_count(len(ids))
    for index, shot in enumerate(ids):
        expect(shots.nth(index)).to_have_attribute("data-id", shot)
