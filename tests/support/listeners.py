"""ffmpeg as a listener: it decodes a stream, and says which titles it sees."""

import re
import subprocess
import tempfile
from pathlib import Path

import numpy as np

from cueline.media.sound import RATE

_TITLE = re.compile(r"Metadata update for StreamTitle: (.+)")


class Player:
    def __init__(self, url):
        self._folder = tempfile.TemporaryDirectory()
        self._sound, self._log = (Path(self._folder.name, name) for name in ("sound", "log"))
        source = ["-probesize", "4096", "-http_proxy", "", "-i", url]
        output = ["-ac", "1", "-ar", str(RATE), "-f", "f32le", "-flush_packets", "1", "-"]
        with self._sound.open("wb") as sound, self._log.open("wb") as log:
            command = ["ffmpeg", "-nostdin", "-nostats", "-v", "verbose", *source, *output]
            self._process = subprocess.Popen(command, stdout=sound, stderr=log)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._process.kill()
        self._process.wait()
        self._folder.cleanup()

    @property
    def titles(self):
        return _TITLE.findall(self._log.read_text(errors="replace"))

    def last_second(self):
        count = self._sound.stat().st_size // 4
        if count < RATE:
            return np.zeros((1, RATE), np.float32)
        return np.fromfile(self._sound, np.float32, RATE, offset=4 * (count - RATE))[None]
