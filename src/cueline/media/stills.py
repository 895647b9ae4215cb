"""Pictures as they appear on a screen: upright, opaque, and of the screen's size."""

from pathlib import Path

from PIL import Image, ImageDraw, ImageFont, ImageOps

from cueline.errors import InvalidInput

# Image models draw in steps of 64 pixels. Trimming that little looks better than thin bars.
_MOST_TRIMMED = 0.04
_ALARM = "#c62828"


def open_still(path: Path, size: tuple[int, int] | None = None) -> Image.Image:
    """What is transparent becomes white, since it is most often a sketch's paper.

    With the `size` that it will be shown at, a large JPEG is decoded no larger than it need be.
    """
    try:
        with Image.open(path, formats=("PNG", "JPEG", "WEBP", "GIF")) as opened:
            opened.draft(None, size and (max(size), max(size)))
            opened.load()
    except (OSError, SyntaxError) as error:
        raise InvalidInput(f"Cannot decode {path.name}: {error}.") from None
    picture: Image.Image = opened
    ImageOps.exif_transpose(picture, in_place=True)
    if picture.mode == "I;16":
        picture = picture.point(lambda value: value * (1 / 257))
    if picture.has_transparency_data:
        layer = picture.convert("RGBA")
        picture = Image.new("RGB", layer.size, "white")
        picture.paste(layer, mask=layer)
    return picture if picture.mode == "RGB" else picture.convert("RGB")


def fitted(picture: Image.Image, size: tuple[int, int]) -> Image.Image:
    """The picture at that size, between black bars if it has another shape."""
    if picture.size == size:
        return picture
    across, down = size[0] / picture.width, size[1] / picture.height
    if abs(across / down - 1) <= _MOST_TRIMMED:
        return ImageOps.fit(picture, size, Image.Resampling.LANCZOS)
    width, height = (max(1, round(side * min(across, down))) for side in picture.size)
    screen = Image.new("RGB", size)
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
