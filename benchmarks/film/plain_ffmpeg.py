"""Stills and a sound file, joined by the ffmpeg command."""

import subprocess


def join(folder, stills, sound, output):
    """`stills` is a path and a length in seconds for each shot."""
    listing = folder / "stills.txt"
    entries = [f"file '{path}'\nduration {seconds}\n" for path, seconds in stills]
    listing.write_text("".join(entries) + f"file '{stills[-1][0]}'\n")
    total = sum(seconds for _, seconds in stills)
    inputs = ["-f", "concat", "-safe", "0", "-i", listing, "-i", sound]
    # Converting each still once, before it is repeated, is the quicker order.
    video = ["-vf", "format=yuv420p,fps=24", "-c:v", "libx264", "-preset", "veryfast"]
    command = ["ffmpeg", "-v", "error", "-y", *inputs, *video, "-c:a", "aac", "-t", str(total)]
    subprocess.run([*command, output], check=True)
