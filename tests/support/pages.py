"""Ways to find things on a page, and to use them with a real mouse, finger and keyboard."""

from playwright.sync_api import expect


def click(control):
    """With a finger on a touch screen, and with the mouse elsewhere."""
    if control.page.evaluate("navigator.maxTouchPoints"):
        control.tap()
    else:
        control.click()


def type_into(control, text):
    """Click a text box, and replace what it holds key by key. The focus stays in it."""
    click(control)
    expect(control).to_be_focused()
    keyboard = control.page.keyboard
    keyboard.press("Control+a")
    keyboard.press("Backspace")
    keyboard.type(text)


def select(control, label):
    """Open a list, and walk to the entry with this label or value."""
    click(control)
    expect(control).to_be_focused()
    entries = control.evaluate("list => [...list.options].map(each => [each.text, each.value])")
    index = next(index for index, entry in enumerate(entries) if label in entry)
    for key in ["Home", *["ArrowDown"] * index, "Enter"]:
        control.page.keyboard.press(key)


def give_files(opener, *paths):
    """Click what opens the file chooser, and choose these."""
    with opener.page.expect_file_chooser() as chooser:
        click(opener)
    chooser.value.set_files(paths)


def drop_files(target, *paths):
    """Drag files or folders in from outside the browser."""
    target.scroll_into_view_if_needed()
    box = target.bounding_box()
    place = {"x": box["x"] + box["width"] / 2, "y": max(box["y"], 0) + min(box["height"] / 2, 200)}
    data = {"items": [], "files": [str(path) for path in paths], "dragOperationsMask": 1}
    devtools = target.page.context.new_cdp_session(target.page)
    for step in ("dragEnter", "dragOver", "drop"):
        devtools.send("Input.dispatchDragEvent", {"type": step, "data": data, **place})


def item(page, item_id):
    return page.locator(f'[data-id="{item_id}"]')


def described(page, shot):
    return item(page, shot).locator("[name=description]")


def press(within, label):
    click(within.get_by_role("button", name=label, exact=True))


def choose(within, menu, entry):
    press(within, menu)
    click(within.page.get_by_role("menuitem", name=entry))


def expect_shots(page, ids):
    shots = page.locator(".shot")
    expect(shots).to_have_count(len(ids))
    for index, shot in enumerate(ids):
        expect(shots.nth(index)).to_have_attribute("data-id", shot)
