import io

import numpy as np
import pytest
from PIL import Image, ImageDraw
from support.films import RED, Studio, looks, pictures, png

from cueline.apps.storyboard.pan_zoom import PanZoom
from cueline.core.renders.recipes import Recipe
from cueline.engines.faults import Rejected, Stopped
from cueline.engines.job import Job
from cueline.errors import RenderFailed
from cueline.media.moves import move_for
from cueline.media.stills import open_still
from cueline.testing import ScriptedEngine, Stepper

PARAMS = {"seconds": 2, "fps": 24, "width": 320, "height": 180}


@pytest.fixture
def spot(tmp_path):
    picture = Image.new("RGB", (320, 180))
    ImageDraw.Draw(picture).ellipse((200, 70, 240, 110), "white")
    picture.save(tmp_path / "spot.png")
    return {"image": tmp_path / "spot.png"}


@pytest.mark.parametrize(
    ("camera", "sign"), [("Pan left", 1), ("pan right", -1), ("", 1), ("pull out", -1)]
)
def test_a_move_goes_its_way_without_wobbling(spot, camera, sign):
    clip = PanZoom().render(Job(Recipe("video", {**PARAMS, "camera": camera}), spot))
    columns = [
        (frame[..., 1] * (frame[..., 1] > 24)).sum(axis=0) for frame in pictures(io.BytesIO(clip))
    ]
    steps = np.diff([np.average(range(320), weights=each) for each in columns]) * sign
    assert len(columns) == 48 and steps.sum() > 8
    assert np.abs(np.diff(steps)).max() < 0.35


@pytest.mark.parametrize(
    ("note", "same_as"),
    [
        ("PAN LEFT TO RIGHT", "right"),
        ("track right-to-left", "left"),
        ("tilt down from the top", "down"),
        ("close-up, handheld", "in"),
        ("dolly back", "out"),
        ("push in on her left hand", "in"),
        ("slow push in as he sits down", "in"),
        ("pan right to the back door", "right"),
        ("tilt down to the still water", "down"),
        ("looking down on the street, pan left", "left"),
        ("Locked off", "static"),
    ],
)
def test_camera_notes(note, same_as):
    assert move_for(note) == move_for(same_as)


def test_it_stops_when_told_and_refuses_what_it_cannot_do(spot):
    job = Job(Recipe("video", PARAMS), spot, lambda _progress: job.stop())
    with pytest.raises(Stopped):
        PanZoom().render(job)
    with pytest.raises(Rejected, match="limited"):
        PanZoom().render(Job(Recipe("video", {**PARAMS, "seconds": 3600}), spot))


def test_a_clip_that_was_asked_for_is_in_the_animatic(open_workspace, spot):
    engines = {"voice": ScriptedEngine("speech"), "move": PanZoom()}
    studio = Studio(open_workspace(engines=engines))
    shot = studio.shot(studio.scene(), seconds=1, camera="pan left", frame=spot["image"])
    with studio.workspace.edit("film") as editor:
        editor.render(shot, "clip")
    with pytest.raises(RenderFailed, match="clip"):
        studio.export()
    Stepper(studio.workspace).drain()
    first, *_, last = (
        np.flatnonzero(frame[36, :, 1] > 128).mean() for frame in pictures(studio.export())
    )
    assert last - first > 10


def test_pictures_are_opened_as_a_viewer_shows_them(tmp_path):
    path = tmp_path / "picture"
    path.write_bytes(png((0, 0, 0, 0), mode="RGBA"))
    assert looks(np.asarray(open_still(path)), (255, 255, 255))
    path.write_bytes(png(32768, mode="I;16"))
    assert looks(np.asarray(open_still(path)), (128, 128, 128))
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.new("RGB", (40, 20), RED).convert("CMYK").save(path, "JPEG", exif=exif)
    assert open_still(path).size == (20, 40) and looks(np.asarray(open_still(path)), RED)
