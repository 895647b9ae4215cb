"""The board in Chromium while it renders: how soon it is usable, and how soon an edit shows.

The server is a process of its own, with its worker. Its two engines take a tenth of a second for
each render, as quick servers on another machine would. Two tabs stay open on the board.
"""

import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import httpx
from playwright.sync_api import sync_playwright

from benchmarks.figures import Figure, seconds
from cueline import Workspace
from cueline.testing.scripted import ScriptedEngine, stand_in
from cueline.web.server import serve

SHOTS_A_SCENE = 10
RENDER_SECONDS = 0.1
FIELD = '[data-id="scene-01.shot-01"] [name=framing]'
USABLE = """() => document.querySelector(".line textarea")?.value && performance.now()"""
NOTE_ENTER = """() => addEventListener("keydown", () => (window.pressedAt = Date.now()), true)"""
# It looks once a frame, so the time includes the wait for the frame that shows the edit.
AWAIT_VALUE = """([field, value]) => {
    window.shownAt = new Promise(function look(resolve) {
        if (document.querySelector(field).value === value) resolve(Date.now());
        else requestAnimationFrame(() => look(resolve));
    });
}"""


def run():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for shots in (2_000, 20_000):
            with tempfile.TemporaryDirectory() as folder, rendering_board(folder, shots) as api:
                yield from measure(browser, api, shots)


def measure(browser, api, shots):
    url = str(api.base_url.join("/documents/board"))
    loads = [usable_after(browser, url) for _ in range(5)]
    target = 1000 if shots == 2_000 else None
    yield Figure(
        f"{shots:,} shots: usable, cold cache", statistics.median(loads), "ms", at_most=target
    )

    tabs = [opened(browser, url) for _ in range(2)]
    before = api.get("progress").json()["done"]
    yield Figure(f"{shots:,} shots: edit answered, p95", p95(edits(api, shots)), "ms", at_most=30)
    yield Figure(f"{shots:,} shots: in another tab, p95", p95(relays(*tabs)), "ms", at_most=100)
    progress = api.get("progress").json()
    assert progress["done"] > before and progress["waiting"], "renders must run throughout"
    for tab in tabs:
        tab.close()


def opened(browser, url):
    page = browser.new_page(viewport={"width": 1440, "height": 900})
    page.goto(url, wait_until="commit")
    page.usable_after = page.wait_for_function(USABLE).json_value()
    return page


def usable_after(browser, url):
    page = opened(browser, url)
    page.close()
    return page.usable_after


def edits(api, shots):
    """Each changes the recipe of a frame and a narration that are waiting to be rendered."""
    choose = random.Random(shots).randint
    for number in range(200):
        shot = f"scene-{choose(1, shots // SHOTS_A_SCENE):02d}.shot-{choose(1, SHOTS_A_SCENE):02d}"
        body = {"fields": {"description": f"The light changes, for the {number}th time."}}
        yield 1000 * seconds(lambda: api.patch(f"items/{shot}", json=body).raise_for_status())  # noqa: B023
        time.sleep(0.05)


def relays(writer, reader):
    writer.evaluate(NOTE_ENTER)
    for number in range(60):
        writer.fill(FIELD, value := f"Angle {number}")
        reader.evaluate(AWAIT_VALUE, [FIELD, value])
        time.sleep(0.15)
        writer.keyboard.press("Enter")
        yield reader.evaluate("shownAt") - writer.evaluate("pressedAt")


def p95(samples):
    return statistics.quantiles(samples, n=20)[-1]


@contextmanager
def rendering_board(folder, shots):
    path = Path(folder, "board.fountain")
    path.write_text("".join(map(scene, range(shots // SHOTS_A_SCENE))))
    with Workspace(folder, builtins=False) as workspace:
        workspace.import_file(path)
        with workspace.edit("board") as editor:
            assert sum(item.kind == "shot" for item in editor.document.everything()) == shots
            editor.change("", {"image_model": "scripted", "speech_model": "scripted"})
            editor.render_all()
    command = [sys.executable, "-m", __spec__.name, folder]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            url = httpx.URL(server.stdout.readline().split()[-1]).join("/api/documents/board")
            with httpx.Client(base_url=url, trust_env=False, timeout=60) as api:
                yield api
        finally:
            server.terminate()


def scene(number):
    beats = (
        f"Someone crosses room {number} and opens window {shot}.\n\n"
        f"PLAYER {(number + shot) % 12}\nThis is speech {shot} of scene {number}.\n\n"
        for shot in range(SHOTS_A_SCENE)
    )
    return f"INT. ROOM {number} - DAY\n\n{''.join(beats)}"


def slowly(job):
    job.sleep(RENDER_SECONDS)
    return stand_in(job)


if __name__ == "__main__":
    engines = {each: ScriptedEngine(each, otherwise=slowly) for each in ("image", "speech")}
    with Workspace(sys.argv[1], engines=engines, builtins=False) as served:
        serve(served, [served.worker()])
