"""Builds small storyboards from tones and colours, and reads back the films made of them."""

import io
import wave

import av
import numpy as np
from PIL import Image, ImageDraw

RATE = 48_000
RED, GREEN, BLUE = (200, 30, 30), (30, 200, 30), (30, 30, 200)


def wav(samples, rate=RATE):
    content = io.BytesIO()
    with wave.open(content, "wb") as file:
        file.setparams((1, 2, rate, 0, "NONE", ""))
        file.writeframes((np.asarray(samples) * 32767).astype("<i2").tobytes())
    return content.getvalue()


def sine(seconds, pitch=1000, level=0.3, rate=RATE):
    return level * np.sin(2 * np.pi * pitch * np.arange(round(seconds * rate)) / rate)


def tone(seconds, pitch=1000, level=0.3, rate=22_050):
    return wav(sine(seconds, pitch, level, rate), rate)


def png(colour, size=(128, 72), mode="RGB"):
    content = io.BytesIO()
    Image.new(mode, size, colour).save(content, "PNG")
    return content.getvalue()


def spot(size=(640, 360)):
    """A white dot at 0.6 across and 0.4 down."""
    picture, content = Image.new("RGB", size), io.BytesIO()
    x, y = size[0] * 0.6, size[1] * 0.4
    ImageDraw.Draw(picture).ellipse((x - 20, y - 20, x + 19, y + 19), "white")
    picture.save(content, "PNG")
    return content.getvalue()


def clip(colours, fps, size=(160, 90), rotation=0):
    """A video with a frame of each colour, encoded as a camera might: with B-frames."""
    content = io.BytesIO()
    with av.open(content, "w", "mp4") as file:
        stream = file.add_stream("libx264", fps, width=size[0], height=size[1], gop_size=12)
        if rotation:
            stream.set_display_rotation(rotation)
        for colour in colours:
            file.mux(stream.encode(av.VideoFrame.from_image(Image.new("RGB", size, colour))))
        file.mux(stream.encode(None))
    return content.getvalue()


class Studio:
    """One small board. A keyword that names a slot uploads to it, and any other sets a field."""

    def __init__(self, workspace):
        self.workspace = workspace
        self.folder = workspace.folder
        with workspace.edit("film", "storyboard") as editor:
            editor.change(editor.document.root, {"resolution": 72, "narration": False})

    def set(self, target=None, **values):
        with self.workspace.edit("film") as editor:
            item = editor.item(target) if target else editor.document.root
            self._fill(editor, item, values)

    def scene(self, heading="INT. HALL - DAY", **values):
        return self._add("scene", None, {"heading": heading, **values})

    def shot(self, scene, **values):
        return self._add("shot", scene, {"frame": png(RED), **values})

    def line(self, shot, text="Hello.", **values):
        return self._add("line", shot, {"character": "ADA", "text": text, **values})

    def effect(self, shot, **values):
        return self._add("effect", shot, values)

    def export(self, name="film.mp4", **options):
        self.notes = self.workspace.export("film", self.folder / name, **options)
        return self.folder / name

    def _add(self, kind, parent, values):
        with self.workspace.edit("film") as editor:
            item = editor.item(editor.add(kind, parent=parent).id)
            self._fill(editor, item, values)
        return item.id

    def _fill(self, editor, item, values):
        slots = item.spec.slots
        editor.change(item, {name: value for name, value in values.items() if name not in slots})
        for slot in slots:
            if values.get(slot):
                editor.upload(item, slot, self.workspace.keep(values[slot]))


def pictures(path):
    with av.open(path) as file:
        return [frame.to_ndarray(format="rgb24") for frame in file.decode(video=0)]


def centre(picture):
    return picture[picture.shape[0] // 2, picture.shape[1] // 2].astype(int)


def looks(picture, colour):
    return np.abs(centre(picture) - colour).max() <= 6


def cuts(frames):
    """The frames on which the picture's centre changes."""
    return [n for n in range(1, len(frames)) if not looks(frames[n], centre(frames[n - 1]))]


def heard(path):
    """The first channel's samples."""
    with av.open(path) as file:
        resampler = av.AudioResampler("fltp", rate=RATE)
        frames = (each for frame in file.decode(audio=0) for each in resampler.resample(frame))
        return np.concatenate([frame.to_ndarray()[0] for frame in frames])


def onsets(samples, quiet_seconds=0.05):
    """The seconds at which sound follows silence."""
    loud = np.flatnonzero(np.abs(samples) > 0.05)
    return list(loud[np.diff(loud, prepend=-RATE) > quiet_seconds * RATE] / RATE)


def level(samples, pitch, start, seconds=0.2):
    """One pitch's level, in dB."""
    part = samples[round(start * RATE) :][: round(seconds * RATE)]
    turns = np.exp(2j * np.pi * pitch * np.arange(len(part)) / RATE)
    return 20 * np.log10(2 * abs(np.mean(part * turns)) + 1e-9)


def subtitles(path):
    with av.open(path) as file:
        return [
            (float(packet.pts * packet.time_base), text)
            for packet in file.demux(subtitles=0)
            if (text := bytes(packet)[2:].decode())
        ]


def chapters(path):
    with av.open(path) as file:
        return [
            (each["metadata"]["title"], float(each["start"] * each["time_base"]))
            for each in file.chapters()
        ]
