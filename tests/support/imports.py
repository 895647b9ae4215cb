"""Small media, and plain views of what was imported."""

import io
import wave

from PIL import Image


def png(colour, size=(16, 9), mode="RGB"):
    data = io.BytesIO()
    Image.new(mode, size, colour).save(data, "PNG")
    return data.getvalue()


def wav(seconds):
    data = io.BytesIO()
    with wave.open(data, "wb") as sound:
        sound.setparams((1, 2, 8000, 0, "NONE", ""))
        sound.writeframes(b"\0\1" * int(8000 * seconds))
    return data.getvalue()


def put(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def given(item):
    """The fields that differ from their defaults."""
    return {
        name: item[name] for name, field in item.spec.fields.items() if item[name] != field.default
    }


def tree(item):
    return given(item), [tree(child) for child in item.children()]


def of_kind(document, kind):
    return [item for item in document.root.walk() if item.kind == kind]


def colour_of(workspace, take, at=(0, 0)):
    with Image.open(workspace.path(take)) as picture:
        return picture.convert("RGB").getpixel(at)
