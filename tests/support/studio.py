"""Engines for real `cueline` processes, which find them as they would any plugin."""

import hashlib
import io
from pathlib import Path

from cueline import Engine


def picture_of(prompt):
    from PIL import Image

    output = io.BytesIO()
    Image.frombytes("L", (8, 4), hashlib.sha256(prompt.encode()).digest()).save(output, "PNG")
    return output.getvalue()


class Scribe(Engine):
    """Writes its text back, from a process of its own. It waits while the file `hold` exists."""

    capability = "text"
    isolated = True
    seconds: float = 0.02
    hold: Path | None = None

    def render(self, job):
        job.sleep(self.seconds)
        while self.hold and self.hold.exists():
            job.sleep(0.01)
        return job.params["text"]


class Painter(Engine):
    capability = "image"
    hold: Path | None = None

    def render(self, job):
        while self.hold and self.hold.exists():
            job.sleep(0.01)
        return picture_of(job.params["prompt"])
