"""Follows every link, opens every menu and dialog, and uses one control of each sort.

Nothing here names a page or a dialog, so those that are added later are covered too.
"""

import re
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect
from support.browser import DESKTOP, PHONE
from support.notes import add_notes
from support.pages import click, select
from support.servers.comfy import Comfy

from cueline.plugins import plugin_names

CONTROLS = "input, textarea, select, button"
NO_PAGES = ("/api/", "/stream")
# These would take away what has not been tried yet. Other tests press them.
ENDS_THE_VISIT = re.compile(r"Delete|Remove|Sign out|Undo|Restore|Close$|Cancel$")
WATCH = """
    window.watched = { requests: 0, inputs: 0 };
    addEventListener("input", () => watched.inputs++, true);
    const unwatched = fetch;
    window.fetch = async (...given) => {
        watched.requests++;
        try {
            const response = await unwatched(...given);
            await response.clone().arrayBuffer();
            return response;
        } finally {
            watched.requests--;
        }
    };
"""
SETTLE = """async () => {
    for (let calm = 0; calm < 3; calm = watched.requests ? 0 : calm + 1)
        await new Promise((resolve) => setTimeout(resolve, 10));
}"""
DESCRIBE = """(all) => all.map((each) => ({
    usable: each.checkVisibility({visibilityProperty: true}) && !each.disabled && !each.readOnly
        // A colour is chosen in the system's own window, which a test cannot reach.
        && each.type !== "color"
        && !each.closest("#toasts") && !(each.form && each.type === "submit"),
    type: each.type,
    // Rows that differ in a number, a state or a long text are of one sort.
    name: (each.name || each.ariaLabel || each.labels[0]?.textContent || each.textContent)
        .split(":")[0].replace(/\\d+/g, "").trim()
        .replace(/^.{22,}$/s, (long) => (each.matches("button") ? `a ${each.className}` : long)),
}))"""


class Visitor:
    def __init__(self, page):
        self.page, self.tried, self.dialogs = page, set(), page.locator("dialog[open]")

    def use_all(self, scope, title):
        depth = self.dialogs.count()
        while self.dialogs.count() == depth and (found := self.untried(scope, title)):
            control, kind = found
            if kind in ("button", "submit"):
                self.press(control)
            else:
                self.enter(control, kind)

    def untried(self, scope, title):
        self.page.evaluate(SETTLE)
        controls = scope.locator(CONTROLS)
        for index, each in enumerate(controls.evaluate_all(DESCRIBE)):
            key = (title, each["type"], each["name"])
            if each["usable"] and key not in self.tried and not ENDS_THE_VISIT.match(each["name"]):
                assert each["name"], f"A control in {title} has no label"
                self.tried.add(key)
                return controls.nth(index), each["type"]
        return None

    def enter(self, control, kind):
        """The page must hear the input, which it does not if a handler has cancelled the event."""
        heard = self.page.evaluate("watched.inputs")
        if kind == "select-one":
            others = control.locator("option:not(:checked)").all_text_contents()
            if not others:
                return
            select(control, others[0])
        elif kind == "radio":
            click(control)
            expect(control).to_be_checked()
            return
        elif kind in ("checkbox", "range"):
            click(control)
        else:
            click(control)
            expect(control).to_be_focused()
            for key in ("End", "1", "Backspace"):
                self.page.keyboard.press(key)
        assert self.page.evaluate("watched.inputs") > heard, control.evaluate("e => e.outerHTML")

    def press(self, control):
        opener = control.element_handle()
        self.follow(control)
        menu = self.page.get_by_role("menu")
        while menu.count():
            entries = [("menu", "entry", name) for name in menu.locator("button").all_inner_texts()]
            left = [e for e in entries if e not in self.tried and not ENDS_THE_VISIT.match(e[2])]
            if not left:
                self.page.keyboard.press("Escape")
                return
            self.tried.add(left[0])
            self.follow(menu.locator("button").nth(entries.index(left[0])))
            if opener.is_visible():
                opener.click()

    def follow(self, control):
        """Click, and use any dialog that this opens."""
        depth = self.dialogs.count()
        click(control)
        self.page.evaluate(SETTLE)
        if self.dialogs.count() > depth:
            dialog = self.dialogs.nth(depth)
            self.use_all(dialog, dialog.get_attribute("aria-label"))
        while (count := self.dialogs.count()) > depth:
            click(self.dialogs.last.get_by_role("button", name="Close", exact=True))
            expect(self.page.locator("dialog")).to_have_count(count - 1)


@pytest.fixture(autouse=True)
def _a_server_to_find(monkeypatch):
    with Comfy() as server:
        monkeypatch.setenv("CUELINE_LOOK_PORTS", str(server.port))
        yield


@pytest.mark.timeout(600)
def test_every_control_takes_a_click_and_a_key(open_page, url, workspace, stepper):
    add_notes(workspace, "first", ask=None)
    for kind in set(plugin_names("kinds")) - {"storyboard"}:
        with workspace.edit(kind, kind):
            pass
    workspace.render("pilot")
    stepper.drain()
    page = open_page("about:blank", **DESKTOP)
    page.add_init_script(WATCH)
    page.on("filechooser", lambda _chooser: None)
    visitor, paths = Visitor(page), ["/"]
    for path in paths:
        page.goto(url + path)
        page.evaluate(SETTLE)
        visitor.use_all(page.locator("body"), path)
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), path
        links = page.locator("a[href^='/']").evaluate_all("all => all.map((each) => each.href)")
        found = dict.fromkeys(urlsplit(link).path for link in links)
        paths += [each for each in found if each not in paths and not each.startswith(NO_PAGES)]

    phone = open_page("about:blank", **PHONE)
    phone.add_init_script(WATCH)
    for path in paths:
        phone.goto(url + path)
        phone.evaluate(SETTLE)
        assert phone.evaluate("document.documentElement.scrollWidth <= innerWidth"), path

    reached = {title for title, _, _ in visitor.tried}
    assert {"/queue", "/documents/comic", "Cast", "Style", "Export", "Player"} <= reached
