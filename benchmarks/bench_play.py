"""An unrendered two-hour feature in Chromium: how soon Play starts, and how smooth its tracks are.

`cueline serve` runs with the built-in engines. Its voices are downloaded before the clock starts,
and the first start includes loading them.
"""

import shutil
import statistics
import subprocess
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

from benchmarks.figures import CUELINE, Figure, seconds
from benchmarks.film.material import NAME, screenplay
from cueline import Workspace
from cueline.core.renders.recipes import Recipe
from cueline.engines.job import Job
from cueline.engines.piper import DEFAULT_VOICES
from cueline.engines.piper_voices import model_file

WATCHED_SECONDS = 8
# From the click until the film moves with its voice, and then the time for which it lacks one.
WATCH = """(seconds) => {
    window.watched = new Promise((resolve) => addEventListener("click", () => {
        const clicked = performance.now();
        let [first, started, lacking, last] = [undefined, 0, 0, clicked];
        (function look() {
            const now = performance.now();
            const frame = document.querySelector(".stage canvas")?.dataset.frame;
            const isLacking = document.querySelector(".stage .trouble")?.textContent;
            first ??= frame;
            if (!started && frame !== first && !isLacking) started = now;
            else if (started && isLacking) lacking += now - last;
            last = now;
            if (started && now > started + seconds * 1000) resolve([started - clicked, lacking]);
            else requestAnimationFrame(look);
        })();
    }, { capture: true, once: true }));
}"""
SCROLL = """async () => {
    const [scroller, gaps] = [document.querySelector(".tracks .scroller"), []];
    for (let last = await new Promise(requestAnimationFrame); gaps.length < 120; ) {
        scroller.scrollLeft += gaps.length % 40 < 20 ? 25 : -25;
        const now = await new Promise(requestAnimationFrame);
        gaps.push(now - last);
        last = now;
    }
    return gaps;
}"""


def run():
    for voice in DEFAULT_VOICES:
        model_file(voice, Job(Recipe("speech")))
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        (script := Path(folder, f"{NAME}.fountain")).write_text(screenplay(120))
        with Workspace(folder) as workspace:
            workspace.import_file(script)
            scenes = [scene.id for scene in workspace.document(NAME).children()]
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1440, "height": 900})
        page.set_default_timeout(120_000)
        with served(folder) as url:
            plays = [played(page, url, scenes[len(scenes) * n // 4]) for n in (2, 1, 3)]
            starts, lacks = zip(*plays, strict=True)
            yield Figure("Play starts, first time", starts[0] / 1000, "s", at_most=2)
            yield Figure("Play starts, later, slowest", max(starts[1:]) / 1000, "s", at_most=2)
            yield Figure(f"no voice, in {3 * WATCHED_SECONDS} s", sum(lacks) / 1000, "s", at_most=0)
            yield from tracks(page)


def played(page, url, scene):
    page.goto(f"{url}#{scene}")
    play = page.locator(f'[data-id="{scene}"]').get_by_role("button", name="Play from this scene")
    play.wait_for()
    page.evaluate(WATCH, WATCHED_SECONDS)
    play.click()
    figures = page.evaluate("watched")
    page.keyboard.press("Escape")
    return figures


def tracks(page):
    page.get_by_role("button", name="Timeline").click()
    yield Figure("the timeline opens", seconds(page.locator(".inspector h3").wait_for), "s")
    for view, key in (("near", "k"), ("far", "-"), ("whole", "\\")):
        for _ in range(6):
            page.keyboard.press(key)
        # With the whole film in view there is nothing to scroll.
        page.keyboard.press("+")
        gaps = page.evaluate(SCROLL)
        slow = statistics.quantiles(gaps, n=20)[-1]
        yield Figure(f"scrolling, {view}: between frames, p95", slow, "ms", at_most=34)


@contextmanager
def served(folder):
    command = [CUELINE, "serve", "--port", "0"]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = server.stdout.readline().split()[-1].partition("#")[0]
            yield f"{address}documents/{NAME}"
        finally:
            server.terminate()
