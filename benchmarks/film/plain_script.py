"""What one would write with no Cueline: Piper for each line, a card for each shot, then ffmpeg.

It is handed the shots, with the same words and voices, so it does no parsing or casting.
"""

import json
import os
import sys
import textwrap
import wave
from functools import cache
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from benchmarks.film.plain_ffmpeg import join

RATE = 22_050


@cache
def voice(model):
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    from piper import PiperVoice

    return PiperVoice.load(model)


def main(folder, shots):
    stills, font = [], ImageFont.load_default(48)
    with wave.open(str(folder / "sound.wav"), "wb") as sound:
        sound.setparams((1, 2, RATE, 0, "NONE", ""))
        for number, (caption, speeches) in enumerate(shots):
            start = sound.tell()
            for model, text in speeches:
                for chunk in voice(model).synthesize(text):
                    sound.writeframes(chunk.audio_int16_bytes)
                sound.writeframes(bytes(2 * round(0.4 * RATE)))
            card = Image.new("RGB", (1280, 720), "#202430")
            ImageDraw.Draw(card).text((90, 200), textwrap.fill(caption, 45), "white", font)
            card.save(path := folder / f"{number}.png")
            stills.append((path, (sound.tell() - start) / RATE))
    join(folder, stills, folder / "sound.wav", folder / "plain.mp4")


if __name__ == "__main__":
    main(Path(sys.argv[1]), json.load(sys.stdin))
