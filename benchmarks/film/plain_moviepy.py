"""Stills and a sound file, joined by MoviePy. It needs an older Pillow, so has its own Python."""

import json
import sys

from moviepy import AudioFileClip, ImageClip, concatenate_videoclips

if __name__ == "__main__":
    stills, sound, output = json.load(sys.stdin)
    film = concatenate_videoclips([ImageClip(path, duration=seconds) for path, seconds in stills])
    film.with_audio(AudioFileClip(sound)).write_videofile(
        output, fps=24, preset="veryfast", audio_codec="aac", logger=None
    )
