"""A picture or a clip has the same colours wherever it is shown, whatever it was saved as."""

import io
import struct
import subprocess
import sys
import zipfile

import av
import numpy as np
import pillow_heif
import pypdfium2
import pytest
from PIL import Image, ImageCms
from support.films import RED, Studio, centre, pictures, png

from cueline import Workspace
from cueline.engines.diffusion_inputs import input_png
from cueline.media.colour import HLG, PQ
from cueline.media.stills import open_still
from cueline.web.server import serving

WHITE = (255, 255, 255)
# BT.2087's matrix from BT.709 to BT.2020.
TO_2020 = np.array([[0.6274, 0.3293, 0.0433], [0.0691, 0.9195, 0.0114], [0.0164, 0.088, 0.8956]])


@pytest.fixture
def studio(tmp_path):
    with Workspace(tmp_path) as workspace:
        yield Studio(workspace)


@pytest.fixture
def url(open_workspace):
    with serving(open_workspace()) as listening:
        yield listening.url


def near(picture, colour, within=6):
    return np.abs(centre(np.asarray(picture)) - colour).max() <= within


def red_for_blue():
    """sRGB's profile with two primaries exchanged: a picture that ignores it is plainly wrong."""
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    table = 132 + 12 * struct.unpack_from(">I", profile, 128)[0]
    tags = profile[:table].replace(b"rXYZ", b"----").replace(b"bXYZ", b"rXYZ")
    return tags.replace(b"----", b"bXYZ") + profile[table:]


def saved(kind, colour, mode="RGB", size=(128, 72), **options):
    pillow_heif.register_heif_opener()
    Image.new(mode, size, colour).save(content := io.BytesIO(), kind, **options)
    return content.getvalue()


def hdr_signal(colour, transfer):
    """An ordinary colour as BT.2408 places it in HDR, from 0 to 1."""
    nits = 203 * TO_2020 @ (np.array(colour) / 255) ** 2.2
    if transfer == PQ:
        power = (nits / 10_000) ** (2610 / 16384)
        return ((3424 / 4096 + 2413 / 128 * power) / (1 + 2392 / 128 * power)) ** (2523 / 32)
    scene = nits / 1000 * (nits @ [0.2627, 0.678, 0.0593] / 1000) ** (-0.2 / 1.2)
    bright = 0.17883277 * np.log(np.maximum(12 * scene - 0.28466892, 1e-9)) + 0.55991073
    return np.where(scene <= 1 / 12, np.sqrt(3 * scene), bright)


def hdr_pixels(colour, transfer):
    return np.full((72, 128, 3), hdr_signal(colour, transfer) * 65535).astype("<u2")


def encoded(frames, container, codec, pixels, **tags):
    with av.open(content := io.BytesIO(), "w", container) as file:
        stream = file.add_stream(codec, 24, width=128, height=72, pix_fmt=pixels, **tags)
        for frame in frames:
            file.mux(stream.encode(frame))
        file.mux(stream.encode(None))
    return content.getvalue()


def hdr_heic(colour):
    heic = pillow_heif.from_bytes("RGB;16", (128, 72), hdr_pixels(colour, PQ).tobytes())
    signals = {"color_primaries": 9, "transfer_characteristics": PQ, "matrix_coefficients": 9}
    heic.save(content := io.BytesIO(), quality=95, **signals)
    return content.getvalue()


PICTURES = {
    "png with a profile": (lambda: saved("PNG", RED[::-1], icc_profile=red_for_blue()), RED),
    "jpeg with a profile": (lambda: saved("JPEG", RED[::-1], icc_profile=red_for_blue()), RED),
    "heic with a profile": (lambda: saved("HEIF", RED[::-1], icc_profile=red_for_blue()), RED),
    "heic": (lambda: saved("HEIF", RED), RED),
    "hdr heic": (lambda: hdr_heic((150, 110, 90)), (150, 110, 90)),
    "a damaged profile": (lambda: saved("PNG", RED, icc_profile=b"nonsense"), RED),
    "transparent": (lambda: png((0, 0, 0, 0), mode="RGBA"), WHITE),
    "half transparent, with a profile": (
        lambda: saved("PNG", (0, 0, 255, 128), "RGBA", icc_profile=red_for_blue()),
        (255, 127, 127),
    ),
}


@pytest.mark.parametrize("name", PICTURES)
def test_a_picture_has_its_colours_in_a_film_a_book_and_an_engines_input(studio, name):
    make, colour = PICTURES[name]
    workspace, content = studio.workspace, make()
    studio.shot(studio.scene(), frame=content)
    with workspace.edit("book", "comic") as editor:
        panel = editor.add("panel", parent=editor.add("page").id)
        editor.upload(panel.id, "final", media := workspace.keep(content))
    for suffix in ("pdf", "cbz"):
        workspace.export("book", studio.folder / f"book.{suffix}", only="1")
    with zipfile.ZipFile(studio.folder / "book.cbz") as archive:
        page = Image.open(archive.open(min(archive.namelist()))).convert("RGB")
    assert near(page, colour)
    assert near(pypdfium2.PdfDocument(studio.folder / "book.pdf")[0].render().to_pil(), colour)
    assert near(pictures(studio.export())[0], colour)
    given = Image.open(io.BytesIO(input_png(workspace.store.files.path(media.sha256))))
    assert near(given, colour)
    assert "icc_profile" not in given.info


@pytest.mark.parametrize("name", PICTURES)
def test_a_page_is_sent_those_colours_too(api, name):
    make, colour = PICTURES[name]
    api.put("/volumes/book", json={"comics": []})
    held = api.post("/documents/book/items/front-cover/slots/final/takes", content=make()).json()
    answer = api.get(f"/media/{held['take']['sha256']}", params={"width": 320})
    shown = Image.open(io.BytesIO(answer.content), formats=["WEBP"])
    assert (answer.headers["content-type"], near(shown, colour)) == ("image/webp", True)


@pytest.mark.parametrize("kind", ["JPEG", "HEIF", "PNG"])
def test_a_photo_on_its_side_is_turned_once(studio, kind):
    exif = Image.Exif()
    exif[0x0112] = 6
    content = saved(kind, RED, exif=exif.tobytes(), icc_profile=red_for_blue())
    media = studio.workspace.keep(content)
    still = open_still(studio.workspace.store.files.path(media.sha256))
    assert (media.width, media.height) == still.size == (72, 128)


@pytest.mark.parametrize("transfer", [PQ, HLG])
def test_an_hdr_clip_has_its_colours_and_keeps_its_highlights(studio, transfer):
    colours = [(180, 30, 30), (150, 110, 90), (60, 60, 60), WHITE, (400, 400, 400)]
    frames = [
        av.VideoFrame.from_ndarray(hdr_pixels(colour, transfer), "rgb48le").reformat(
            format="yuv420p10le", dst_colorspace="bt2020", dst_color_range="MPEG"
        )
        for colour in colours
    ]
    tags = {"color_trc": transfer, "color_primaries": 9, "colorspace": 9}
    studio.shot(studio.scene(), clip=encoded(frames, "mp4", "libx264", "yuv420p10le", **tags))
    *ordinary, paper, lamp = pictures(studio.export())[:5]
    assert all(near(*pair, within=10) for pair in zip(ordinary, colours, strict=False))
    assert 225 < centre(paper).min() < centre(lamp).min() - 10


@pytest.mark.parametrize(
    "saved_as",
    [
        ("webm", "libvpx-vp9", "yuva420p"),
        ("mov", "prores_ks", "yuva444p10le"),
        ("mov", "qtrle", "argb"),
        ("mov", "png", "rgba"),
    ],
)
def test_a_transparent_clip_is_on_white(studio, saved_as):
    drawing = np.zeros((72, 128, 4), np.uint8)
    drawing[:, :32] = (0, 0, 0, 255)
    frames = [av.VideoFrame.from_ndarray(drawing, "rgba") for _ in range(3)]
    studio.shot(studio.scene(), clip=encoded(frames, *saved_as))
    shown = pictures(studio.export())[1]
    assert near(shown, WHITE)
    assert near(shown[:, :32], (0, 0, 0))


def test_thumbnails_of_huge_pictures_take_turns(tmp_path):
    Image.new("RGBA", (9900, 9900), (9, 9, 9, 99)).save(tmp_path / "0", "PNG", compress_level=1)
    program = """
import pathlib, re
from cueline.media.thumbnails import thumbnail
huge, here = pathlib.Path("0"), pathlib.Path()
asked = [thumbnail(huge, 9900**2, width, here) for width in (320, 640, 1280)]
assert all(each.result().exists() for each in asked)
print(re.search(r"VmHWM:\\s*(\\d+)", pathlib.Path("/proc/self/status").read_text())[1])
"""
    kilobytes = subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path)
    assert int(kilobytes) < 750_000


def test_each_file_of_a_folder_is_a_shot_or_is_listed(studio):
    folder = studio.folder / "photos"
    folder.mkdir()
    used = {"1.jfif": saved("JPEG", RED), "2.HEIC": saved("HEIF", RED)}
    listed = {"3.png": b"torn", "4.jxl": b"", "5.tiff": b"", ".6.png": png(RED), "notes": b""}
    for name, content in {**used, **listed, ".DS_Store": b"", "._1.jfif": b""}.items():
        (folder / name).write_bytes(content)
    notes = studio.workspace.import_file(folder)[0].notes
    assert sorted(note.split(" was skipped. ")[0] for note in notes) == sorted(listed)
    [scene] = studio.workspace.document("photos").children()
    assert [shot.take("frame").media_type for shot in scene.children()] == [
        "image/jpeg",
        "image/heic",
    ]
