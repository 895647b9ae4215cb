"""The timeline page, drawing, recording and dropped folders, with a real mouse, pen and keys."""

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect
from support import films
from support.browser import PHONE, browser, open_page  # noqa: F401
from support.films import BLUE, GREEN, RED, png, tone
from support.pages import choose, click, drop_files, give_files, item, press, select, type_into

from cueline.web.server import serving

# The middle of each track, in pixels from the top of the ruler.
RULER, SHOTS, DIALOGUE, EFFECTS = 12, 75, 132, 221


@pytest.fixture
def open_board(open_page, studio):  # noqa: F811
    with serving(studio.workspace) as server:
        yield lambda **device: open_page(f"{server.url}/documents/film", **device)


def open_tracks(open_board, **device):
    page = open_board(**device)
    press(page, "Timeline")
    expect(page.locator(".inspector h3")).to_have_text("Shot 1.1")
    return page


def point(page, second, down):
    canvas = page.get_by_role("img", name="Tracks")
    first, scale = (float(canvas.get_attribute(f"data-{key}")) for key in ("from", "scale"))
    box = canvas.bounding_box()
    return box["x"] + (second - first) * scale, box["y"] + down


def drag(page, start, end):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=3)
    page.mouse.up()


def saved(page):
    return page.expect_response("**/edits")


def stored(studio, item_id):
    return studio.workspace.document("film").item(item_id)


def expect_length(page, timecode):
    expect(page.locator(".timecode.quiet")).to_have_text(f"00:00:{timecode}")


def test_cuts_and_sounds_are_dragged_and_undone(studio, open_board):
    # So many scenes that an edit is read as a part, and joined to the whole.
    scenes = [studio.scene() for _ in range(40)]
    first, second, *_ = (
        studio.shot(scene, seconds=4 if n < 2 else 1) for n, scene in enumerate(scenes)
    )
    line = studio.line(first, voice=tone(2))
    effect = studio.effect(second, name="Door", sound=tone(3))
    page = open_tracks(open_board)

    drag(page, point(page, 4, SHOTS), point(page, 5, SHOTS))
    expect_length(page, "47:00")
    assert stored(studio, first)["seconds"] == 5
    page.keyboard.press("Control+z")
    expect_length(page, "46:00")

    drag(page, point(page, 1, DIALOGUE), point(page, 2.5, DIALOGUE))
    expect(page.get_by_label("Offset in seconds")).to_have_value("1.5")
    page.keyboard.press(",")
    expect(page.get_by_label("Offset in seconds")).to_have_value("1.4583")
    assert stored(studio, line)["voice_mix"] == {"offset": 1.4583}

    drag(page, point(page, 4.05, EFFECTS), point(page, 4.55, EFFECTS))
    expect(page.get_by_label("Trim the start")).to_have_value("0.5")
    drag(page, point(page, 6.95, EFFECTS), point(page, 6.45, EFFECTS))
    expect(page.get_by_label("Trim the end")).to_have_value("0.5")
    type_into(page.get_by_label("Gain in dB"), "-7.5\n")
    expect(page.locator(".inspector .unsaved")).to_have_count(0)
    drag(page, point(page, 6, EFFECTS), point(page, 6, EFFECTS - 12))
    expect(page.get_by_label("Gain in dB")).to_have_value("-4.5")
    mix = {"trim_start": 0.5, "trim_end": 0.5, "offset": 0.5, "gain": -4.5}
    held = stored(studio, effect)
    assert held["sound_mix"] == {**mix, "take": held.take("sound").sha256}

    page.keyboard.down("Alt")
    with saved(page):
        drag(page, point(page, 4, SHOTS), point(page, 4.5, SHOTS))
    assert [stored(studio, shot)["seconds"] for shot in (first, second)] == [4.5, 3.5]
    studio.set(effect, sound_mix={"offset": 30})
    page.mouse.click(*point(page, 6, SHOTS))
    expect(page.locator(".inspector")).to_contain_text("is not heard.")
    press(page.locator(".inspector"), "An effect that is not heard")
    expect(page.get_by_label("Offset in seconds")).to_have_value("30")
    studio.set(second, seconds=10.5)
    expect_length(page, "53:00")


def test_an_editors_keys_move_the_playhead(studio, open_board):
    scene = studio.scene()
    for _ in range(3):
        studio.shot(scene, seconds=200)
    page = open_tracks(open_board)
    playhead = page.get_by_role("timer")
    drag(page, point(page, 1, RULER), point(page, 2.5, RULER))
    for keys, shown in [
        ([], "00:02:12"),
        (["ArrowRight"], "00:02:13"),
        (["Shift+ArrowLeft"], "00:01:13"),
        (["ArrowDown", "ArrowDown", "ArrowUp"], "03:20:00"),
    ]:
        for key in keys:
            page.keyboard.press(key)
        expect(playhead).to_have_text(f"00:{shown}")
    expect(page.locator(".playhead")).to_be_in_viewport()
    for keys, shown in [("ll", "▶ 2×"), ("jjj", "◀ 4×"), ("k", "")]:
        page.keyboard.type(keys)
        expect(page.locator(".trouble")).to_have_text(shown)

    for key in ["End", "ArrowUp", "i", "Shift+ArrowRight", "o", "Home", "Space"]:
        page.keyboard.press(key)
    # It starts at the mark, and comes back to it.
    page.wait_for_function(
        """() => {
            const frame = Number(document.querySelector(".stage canvas").dataset.frame);
            const isBack = frame < window.last;
            window.last = frame;
            return isBack;
        }"""
    )
    page.keyboard.press("Space")
    expect(playhead).to_contain_text("00:06:4")
    assert 9600 <= int(page.locator(".stage canvas").get_attribute("data-frame")) <= 9625
    page.keyboard.press("\\")
    expect(page.get_by_role("img", name="Tracks")).to_have_attribute("data-from", "0")
    assert point(page, 600, RULER)[0] < page.viewport_size["width"]


def test_a_shot_is_set_from_a_phone(studio, open_board, tmp_path):
    scene = studio.scene()
    studio.shot(scene, seconds=2)
    shot = studio.shot(scene, seconds=2)
    page = open_tracks(open_board, **PHONE)
    page.touchscreen.tap(*point(page, 3, SHOTS))
    settings = page.locator(".inspector")
    expect(settings).to_contain_text("Shot 1.2")
    select(settings.get_by_label("Comes in with"), "dissolve")
    type_into(settings.get_by_label("Transition in seconds"), "9\n")
    expect(settings.locator(".notice")).to_contain_text("dissolve")
    type_into(settings.get_by_label("Titles"), "Paris, 1920\nSpring\n\nPart one")
    select(settings.get_by_label("Narration"), "On")
    (tmp_path / "Door slam.wav").write_bytes(tone(1))
    give_files(settings.get_by_role("button", name="Effect…"), tmp_path / "Door slam.wav")
    press(settings, "Door slam")
    expect(settings.locator("h3")).to_have_text("Effect")
    held = stored(studio, shot)
    assert (held["titles"], held["narrated"]) == (["Paris, 1920\nSpring", "Part one"], True)
    assert held.children("effects")[0].take("sound").seconds == pytest.approx(1)


def test_a_moves_frames_are_dragged(studio, open_board):
    shot = studio.shot(studio.scene())
    page = open_board()
    choose(item(page, shot), "Shot actions", "Camera move…")
    expect(page.locator(".move-screen canvas")).to_have_attribute("width", "128")
    box = page.locator(".move-screen").bounding_box()

    def at(across, down):
        return box["x"] + across * box["width"], box["y"] + down * box["height"]

    with saved(page):
        drag(page, at(0, 0), at(0.5, 0.5))
    with saved(page):
        drag(page, at(0.75, 0.75), at(0.5, 0.65))
    wanted = {"x": 0.25, "y": 0.4, "size": 0.5}
    assert stored(studio, shot)["move_end"] == pytest.approx(wanted, abs=0.01)
    with saved(page):
        press(page, "Swap")
    assert stored(studio, shot)["move_start"] == pytest.approx(wanted, abs=0.01)


def test_recording_goes_on_to_the_characters_next_line(studio, open_board):
    shot = studio.shot(studio.scene())
    spoken = [("ADA", "One."), ("BEN", "Two."), ("ADA", "Three.")]
    lines = [studio.line(shot, text, character=name) for name, text in spoken]
    page = open_board()
    choose(item(page, lines[0]), "Line actions", "Record…")
    for text, outcome in [("One.", "Line 1 is kept."), ("Three.", "That was the last.")]:
        expect(page.locator(".spoken")).to_have_text(text)
        page.keyboard.press("Space")
        expect(page.get_by_role("button", name="Stop", exact=True)).to_be_visible()
        for level in ("< 0.1", "> 0.3", "< 0.1"):
            page.wait_for_function(f"() => document.querySelector('meter').value {level}")
        page.keyboard.press("Space")
        expect(page.locator(".outcome")).to_contain_text(outcome)
    takes = [stored(studio, line).take("voice") for line in lines]
    assert [bool(take) for take in takes] == [True, False, True]
    assert np.abs(films.heard(studio.workspace.path(takes[0]))).max() > 0.05


def test_a_drawing_is_a_take_over_the_picture(studio, open_board):
    shot = studio.shot(studio.scene(), frame=png(GREEN))
    page = open_board()
    choose(item(page, shot), "Shot actions", "Draw…")
    box = page.get_by_role("img", name="The drawing").bounding_box()
    devtools = page.context.new_cdp_session(page)

    def at(across, down):
        return box["x"] + across * box["width"], box["y"] + down * box["height"]

    for down, force in [(0.2, 0.1), (0.4, 1)]:
        for step, across in [("Pressed", 0.1), ("Moved", 0.5), ("Moved", 0.9), ("Released", 0.9)]:
            x, y = at(across, down)
            pen = {"pointerType": "pen", "force": force, "button": "left", "x": x, "y": y}
            pen["buttons"] = int(step != "Released")
            devtools.send("Input.dispatchMouseEvent", {"type": f"mouse{step}", **pen})
    press(page, "Eraser")
    drag(page, at(0.7, 0.1), at(0.7, 0.5))
    press(page, "Arrow")
    drag(page, at(0.1, 0.6), at(0.9, 0.6))
    page.keyboard.press("Control+z")
    drag(page, at(0.1, 0.8), at(0.9, 0.8))
    page.keyboard.press("Escape")
    press(page, "Go on drawing")
    press(page, "Save as a take")
    expect(item(page, shot)).to_contain_text("2 takes")

    drawn = np.asarray(Image.open(studio.workspace.path(stored(studio, shot).take("frame"))))
    inked = drawn[:, :, 1] < 100

    def thickness(across, down):
        return inked[round((down - 0.08) * 1080) :, round(across * 1920)][:170].sum()

    assert 0 < 3 * thickness(0.4, 0.2) < thickness(0.4, 0.4)
    assert thickness(0.7, 0.4) == thickness(0.4, 0.6) == 0
    assert thickness(0.88, 0.8) > 2 * thickness(0.4, 0.8) > 0
    assert np.abs(drawn[432, 1344, :3].astype(int) - GREEN).max() < 6


def test_a_dropped_folder_is_matched_first_and_the_film_is_burnt(studio, open_board, tmp_path):
    scene = studio.scene()
    shots = [studio.shot(scene, seconds=0.5, frame=png(BLUE)) for _ in range(2)]
    plain = films.pictures(studio.export())[0]
    (folder := tmp_path / "drawings").mkdir()
    for name, content in {"1.2.png": png(RED), "notes.txt": b"Later."}.items():
        (folder / name).write_bytes(content)
    page = open_board()
    drop_files(item(page, shots[0]).locator(".picture"), folder)
    expect(page.locator(".match")).to_contain_text(["1.2.png1.2", "notes.txtIt is not a picture"])
    assert [len(stored(studio, shot).takes("frame")) for shot in shots] == [1, 1]
    press(page, "Use them")
    expect(page.locator(".toast")).to_contain_text("1 file placed.")

    press(page, "Export")
    for label in ("Shot numbers", "Timecode"):
        click(page.get_by_label(label))
    with page.expect_download() as download:
        press(page.get_by_role("dialog"), "Export")
    burnt = films.pictures(download.value.path())
    assert films.looks(burnt[0], BLUE) and films.looks(burnt[-1], RED)
    changed = np.abs(burnt[0].astype(int) - plain).max(axis=2) > 40
    assert changed[:20, :40].any() and changed[:20, -40:].any() and not changed[40:].any()
