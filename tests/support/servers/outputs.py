"""Small outputs from which a test can tell what was asked for."""

import io
import struct

import av
from PIL import Image
from PIL.PngImagePlugin import PngInfo

SAMPLES_PER_CHARACTER = 1200


def picture(label, size=(32, 32)):
    output, notes = io.BytesIO(), PngInfo()
    notes.add_itxt("label", label)
    Image.new("RGB", size, "teal").save(output, "PNG", pnginfo=notes)
    return output.getvalue()


def label_of(data):
    return Image.open(io.BytesIO(data)).info["label"]


def size_of(data):
    return Image.open(io.BytesIO(data)).size


def speech(text):
    """A twentieth of a second for each character, with the placeholder lengths of a stream."""
    shape = struct.pack("<IHHIIHH", 16, 1, 1, 24000, 48000, 2, 16)
    unknown = b"\xff" * 4
    samples = b"\x00\x10" * SAMPLES_PER_CHARACTER * len(text)
    return b"RIFF" + unknown + b"WAVEfmt " + shape + b"data" + unknown + samples


def clip():
    output = io.BytesIO()
    with av.open(output, "w", "mp4") as file:
        stream = file.add_stream("libx264", 8, width=32, height=32)
        for _ in range(8):
            file.mux(stream.encode(av.VideoFrame.from_image(Image.new("RGB", (32, 32)))))
        file.mux(stream.encode(None))
    return output.getvalue()
