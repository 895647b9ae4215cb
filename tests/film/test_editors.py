import zipfile
from pathlib import Path
from urllib.parse import urlparse
from urllib.request import url2pathname

import numpy as np
import opentimelineio as otio
import pytest
from PIL import Image
from pytest import approx
from support.films import (
    BLUE,
    GREEN,
    RATE,
    RED,
    clip,
    cuts,
    heard,
    level,
    looks,
    pictures,
    png,
    tone,
)

from cueline.errors import InvalidInput


@pytest.fixture
def board(studio):
    scene = studio.scene("INT. <HALL> & \x01STAIRS 廊下", music=tone(1, 300))
    first = studio.shot(scene)
    studio.line(first, voice=tone(1.3))
    studio.line(first, character="BEN", dual=True, voice=tone(0.7, 1500))
    studio.shot(scene, seconds=1.37, clip=clip([GREEN] * 9, fps=10), sound=tone(0.3, 700))
    last = studio.shot(studio.scene("EXT. YARD"), frame=png(BLUE))
    studio.line(last, voice=tone(0.9, 2000))
    return studio


def media_of(clip):
    return Path(url2pathname(urlparse(clip.media_reference.target_url).path))


def start_of(clip):
    return clip.range_in_parent().start_time.to_seconds()


@pytest.mark.parametrize("fps", [23.976, 25, 29.97, 48, 59.94])
@pytest.mark.parametrize("name", ["my cut é%20#.otio", "my cut é%20#.xml"])
def test_the_timeline_read_back_matches_the_film(board, name, fps):
    board.set(fps=fps)
    film = board.export()
    frames, sound = pictures(film), heard(film)
    timeline = otio.adapters.read_from_file(str(board.export(name)))

    shots = list(timeline.video_tracks()[0])
    assert timeline.duration().rate == approx(fps, abs=0.001)
    assert round(timeline.duration().value) == len(frames)
    assert [round(each.range_in_parent().start_time.value) for each in shots] == [0, *cuts(frames)]
    assert looks(np.asarray(Image.open(media_of(shots[0]))), RED)
    assert len(pictures(media_of(shots[1]))) == round(shots[1].available_range().duration.value)
    assert [marker.name for marker in timeline.tracks.markers] == [
        "INT. <HALL> & STAIRS 廊下",
        "EXT. YARD",
    ]

    remixed = np.zeros(len(sound) + RATE)
    for track in timeline.audio_tracks():
        for each in track.find_clips():
            samples, start = heard(media_of(each)), round(start_of(each) * RATE)
            assert len(samples) / RATE == approx(each.duration().to_seconds(), abs=0.001)
            remixed[start : start + len(samples)] += samples
    starts = [start_of(each) for each in shots]
    for pitch, start in [(1000, 0), (1500, 0), (300, 0.5), (700, starts[1]), (2000, starts[2])]:
        assert level(remixed, pitch, start) == approx(level(sound, pitch, start), abs=1)


def test_the_xml_states_the_size_of_the_picture(board):
    assert "<width>128</width>" in board.export("cut.xml").read_text()


def test_exporting_again_leaves_the_earlier_media_alone(board):
    board.export("cut.otio")
    before = {path: path.read_bytes() for path in (board.folder / "cut-media").iterdir()}
    board.set("scene 1 shot 1", frame=png(GREEN))
    board.export("cut.otio")
    assert len(list((board.folder / "cut-media").iterdir())) == len(before) + 1
    assert all(path.read_bytes() == content for path, content in before.items())


def test_a_bundle_holds_its_media(board):
    with zipfile.ZipFile(board.export("out/cut.otioz")) as bundle:
        timeline = otio.adapters.read_from_string(bundle.read("content.otio").decode())
        wanted = {each.media_reference.target_url for each in timeline.find_clips()}
        assert len(wanted) == 8 and wanted <= set(bundle.namelist())
    assert [path.name for path in (board.folder / "out").iterdir()] == ["cut.otioz"]


def test_a_rate_that_xml_cannot_hold_is_refused(board):
    board.set(fps=12)
    with pytest.raises(InvalidInput, match=r"\.otio instead"):
        board.export("cut.xml")
