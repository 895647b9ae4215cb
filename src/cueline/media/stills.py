"""Pictures as they appear on a screen: upright, opaque, in sRGB, and of the screen's size."""

import io
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import numpy as np
from PIL import ExifTags, Image, ImageCms, ImageDraw, ImageFont, ImageOps

from cueline.errors import InvalidInput
from cueline.media.colour import as_srgb, needs_converting
from cueline.media.picture_types import open_picture

# Image models draw in steps of 64 pixels. Trimming that little looks better than thin bars.
_MOST_TRIMMED = 0.04
_ALARM = "#c62828"
_STRIP_PIXELS = 1_000_000
_ON_ITS_SIDE = (5, 6, 7, 8)


def open_still(path: Path, size: tuple[int, int] | None = None) -> Image.Image:
    """With the `size` that it must fit in, a large picture comes back smaller, at less cost."""
    try:
        with open_picture(path) as opened:
            if opened.format != "HEIF":
                opened.draft(None, size and (max(size), max(size)))
            opened.load()
    except (OSError, SyntaxError, ValueError, EOFError, RuntimeError) as error:
        raise InvalidInput(f"Cannot decode {path.name}: {error}.") from None
    width, height = upright_size(opened)
    # Twice the size is left for a finer filter to work on.
    shrink = max(int(max(width / size[0], height / size[1]) / 2), 1) if size else 1
    picture = opened if shrink == 1 and is_plain(opened) else _converted(opened, shrink)
    ImageOps.exif_transpose(picture, in_place=True)
    return picture


def upright_size(picture: Image.Image) -> tuple[int, int]:
    return picture.size[::-1] if _orientation(picture) in _ON_ITS_SIDE else picture.size


def is_plain(picture: Image.Image) -> bool:
    """Whether its pixels are opaque sRGB as they stand."""
    described = picture.info.get("icc_profile") or needs_converting(*_signalled(picture))
    return picture.mode == "RGB" and not picture.has_transparency_data and not described


def on_white(picture: Image.Image, alpha: Image.Image) -> Image.Image:
    """What is transparent becomes white, since it is most often a sketch's paper."""
    paper = Image.new("RGB", picture.size, "white")
    paper.paste(picture, mask=alpha)
    return paper


def _converted(picture: Image.Image, shrink: int) -> Image.Image:
    """A strip at a time, so that there is never a second copy at full size."""
    width, height = picture.size
    whole = Image.new("RGB", (-(-width // shrink), -(-height // shrink)))
    whole.getexif()[ExifTags.Base.Orientation] = _orientation(picture)
    to_srgb, rows = _colour_conversion(picture), max(_STRIP_PIXELS // width // shrink, 1) * shrink
    for top in range(0, height, rows):
        strip = picture.crop((0, top, width, min(top + rows, height)))
        if strip.mode == "I;16":
            strip = strip.point(lambda value: value * (1 / 257))
        if strip.has_transparency_data:
            strip = strip.convert("RGBA")
            strip = on_white(to_srgb(strip), strip.getchannel("A"))
        else:
            strip = to_srgb(strip)
        whole.paste(strip.reduce(shrink), (0, top // shrink))
    return whole


def _colour_conversion(picture: Image.Image) -> Callable[[Image.Image], Image.Image]:
    if profile := picture.info.get("icc_profile"):
        # As in a browser, a profile that is damaged or is for other channels is ignored.
        with suppress(ImageCms.PyCMSError, OSError):
            source = ImageCms.ImageCmsProfile(io.BytesIO(profile))
            mode = {"GRAY": "L", "CMYK": "CMYK"}.get(source.profile.xcolor_space.strip(), "RGB")
            if mode in (picture.mode, Image.getmodebase(picture.mode), "RGB"):
                srgb = ImageCms.createProfile("sRGB")
                transform = ImageCms.buildTransform(source, srgb, mode, "RGB")
                return lambda strip: transform.apply(strip.convert(mode))
    if needs_converting(*(signalled := _signalled(picture))):
        return lambda strip: Image.fromarray(as_srgb(np.asarray(strip.convert("RGB")), *signalled))
    return lambda strip: strip.convert("RGB")


def _signalled(picture: Image.Image) -> tuple[int, int]:
    """The transfer and primaries that a HEIC may give in place of a profile."""
    given = picture.info.get("nclx_profile") or {}
    return given.get("transfer_characteristics", 0), given.get("color_primaries", 0)


def _orientation(picture: Image.Image) -> int:
    return picture.getexif().get(ExifTags.Base.Orientation, 1)  # type: ignore[no-any-return]


def is_shaped_like(size: tuple[float, float], other: tuple[float, float]) -> bool:
    return abs(other[0] * size[1] / (other[1] * size[0]) - 1) <= _MOST_TRIMMED


def fitted(picture: Image.Image, size: tuple[int, int], bars: str = "black") -> Image.Image:
    """The picture at that size, between bars if it has another shape."""
    if picture.size == size:
        return picture
    across, down = size[0] / picture.width, size[1] / picture.height
    if is_shaped_like(picture.size, size):
        return ImageOps.fit(picture, size, Image.Resampling.LANCZOS)
    width, height = (max(1, round(side * min(across, down))) for side in picture.size)
    screen = Image.new("RGB", size, bars)
    shown = picture.resize((width, height), Image.Resampling.LANCZOS, reducing_gap=3)
    screen.paste(shown, ((size[0] - width) // 2, (size[1] - height) // 2))
    return screen


def marked(picture: Image.Image, mark: str) -> Image.Image:
    """A copy in a red frame with `mark`, which is in Latin letters, along its top."""
    if not mark:
        return picture
    picture = picture.copy()
    size = max(8, min(picture.height // 22, picture.width * 3 // (2 * len(mark))))
    pen = ImageDraw.Draw(picture)
    pen.rectangle((0, 0, picture.width - 1, picture.height - 1), outline=_ALARM, width=size // 4)
    pen.rectangle((0, 0, picture.width, size * 1.8), fill=_ALARM)
    pen.text((picture.width / 2, size * 0.9), mark, "white", ImageFont.load_default(size), "mm")
    return picture
