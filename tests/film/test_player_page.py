"""The player in a real browser, against the film that the same board exports."""

import base64
import io
import re

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect
from support import films
from support.browser import browser, open_page  # noqa: F401
from support.films import BLUE, GREEN, RED, clip, png, spot, tone
from support.pages import item, press

from cueline.testing import ScriptedEngine
from cueline.web.server import serving

PICTURE = "canvas => canvas.toDataURL().split(',')[1]"
# The page's own mixer, on a context that renders at once.
MIX = """async () => {
    const { Mixer } = await import("/static/apps/storyboard/play/mixer.js");
    const timeline = await (await fetch("/api/documents/film/timeline")).json();
    const context = new OfflineAudioContext(2, timeline.seconds * 48000, 48000);
    const mixer = new Mixer(context);
    for (let time = 0; time < timeline.seconds; time += 0.5)
        while (!mixer.prepare(timeline, time)) await new Promise((done) => setTimeout(done, 20));
    mixer.follow(timeline, 0, 0, timeline.seconds);
    const samples = (await context.startRendering()).getChannelData(0);
    const bytes = new Uint8Array(samples.buffer);
    return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
}"""
NOTE_STARTS = """() => {
    const { start } = AudioBufferSourceNode.prototype;
    window.starts = [];
    AudioBufferSourceNode.prototype.start = function (when, skip) {
        starts.push(skip);
        start.call(this, when, skip);
    };
}"""


@pytest.fixture
def open_board(open_page, studio):  # noqa: F811
    with serving(studio.workspace) as server:
        yield lambda: open_page(f"{server.url}/documents/film")


def shown(page, frame):
    canvas = page.locator(f'.stage canvas[data-frame="{frame}"][aria-busy="false"]')
    content = base64.b64decode(canvas.evaluate(PICTURE))
    return np.asarray(Image.open(io.BytesIO(content)).convert("RGB")).astype(int)


def test_every_frame_on_the_page_is_the_films(studio, open_board):
    studio.set(resolution=180, fps=12)
    scene = studio.scene()
    studio.shot(scene, seconds=1, transition="fade", transition_seconds=0.3, titles=["Dawn"])
    studio.shot(scene, seconds=1, frame=spot(), camera="pan left", transition="dissolve")
    close = {"x": 0.4, "y": 0.2, "size": 0.4}
    studio.shot(scene, seconds=0.75, frame=spot(), move_end=close)
    studio.shot(scene, seconds=0.5, clip=clip([RED, GREEN, BLUE] * 2, 12))
    tall = png(GREEN, (60, 90))
    studio.shot(scene, seconds=1, frame=tall, transition="fade", fade_out=True)
    exported = films.pictures(studio.export())
    page = open_board()
    press(page, "Timeline")
    expect(page.locator(".stage canvas")).to_be_visible()
    for number, wanted in enumerate(exported):
        difference = np.abs(shown(page, number) - wanted)
        # The mean sees a wrong share of a transition, and the count a dot that is out of place.
        assert difference.mean() < 3.5, number
        assert (difference.max(axis=2) > 128).mean() < 0.003, number
        page.keyboard.press("ArrowRight")
    assert len(exported) == 51


def test_the_page_mixes_at_the_films_levels(studio, open_board):
    scene = studio.scene(music=tone(1.5, 200))
    first = studio.shot(scene, seconds=3)
    studio.line(first, voice=tone(1, 1000, 0.05), voice_mix={"offset": 1, "gain": -6})
    second = studio.shot(scene, seconds=3)
    studio.effect(second, sound=tone(2, 3000), sound_mix={"trim_start": 1, "offset": 0.5})
    exported = films.heard(studio.export())
    played = np.frombuffer(base64.b64decode(open_board().evaluate(MIX)), "<f4")
    heard = 0
    for pitch in (200, 1000, 3000):
        for start in np.arange(0.15, 5.6, 0.25):
            ours, theirs = (films.level(each, pitch, start) for each in (played, exported))
            if max(ours, theirs) > -40:
                heard += 1
                assert ours == pytest.approx(theirs, abs=1), (pitch, start)
    assert heard > 25


def test_play_asks_for_what_lies_ahead_and_waits_for_its_voice(studio, open_board):
    scenes = [studio.scene() for _ in range(12)]
    lines = [
        studio.line(studio.shot(scene, seconds=25), f"Line {number}.")
        for number, scene in enumerate(scenes)
    ]
    page = open_board()
    page.evaluate(NOTE_STARTS)
    page.get_by_role("button", name="INT. HALL").nth(7).click()
    press(item(page, scenes[7]), "Play from this scene")
    expect(page.locator(".trouble")).to_have_text("Getting the next line ready…")
    expect(page.locator(".caption")).to_contain_text("Line 7.")
    with studio.workspace.worker():
        expect(page.locator(".time")).to_contain_text(re.compile(r"Shot 8 of 12 · (2:5[7-9]|3:)"))
    # Once, and from its first word, though the timeline was replaced under it.
    assert page.evaluate("starts") == [pytest.approx(0, abs=0.01)]
    board = studio.workspace.document("film")
    voiced = [number for number, line in enumerate(lines) if board.item(line).take("voice")]
    assert voiced == [7, 8, 9]


def test_play_asks_before_it_spends(studio, open_board, monkeypatch):
    monkeypatch.setenv("VOICE_KEY", "secret")
    monkeypatch.setattr(ScriptedEngine, "api_key_env", "VOICE_KEY")
    shot = studio.shot(studio.scene())
    for number in range(21):
        studio.line(shot, f"Line {number}.")
    page = open_board()
    press(page, "Play")
    press(page.get_by_role("dialog", name="This may cost money"), "Cancel")
    expect(page.locator(".trouble")).to_have_text("This line has no voice yet")
    expect(page.locator(".caption")).to_contain_text(re.compile("Line [1-9]"))
    assert studio.workspace.renders() == []


def test_what_cannot_fit_is_said_on_its_card(studio, open_board):
    scene = studio.scene()
    studio.shot(scene, seconds=2)
    shot = studio.shot(scene, seconds=0.5, transition="dissolve", transition_seconds=5)
    line = studio.line(studio.shot(scene), voice=tone(1))
    page = open_board()
    expect(item(page, shot).locator(".cut-notices")).to_contain_text("dissolve")
    studio.set(line, voice_mix={"trim_start": 3})
    expect(page.locator(".shot").last).to_contain_text("leaves nothing of its 1.0 s")
    studio.set(shot, transition="cut")
    expect(item(page, shot).locator(".cut-notices")).to_be_hidden()
