"""Stills and a sound file, joined by the ffmpeg command."""

import subprocess


def join(folder, stills, sound, output, *, variable_rate=False):
    """`stills` is each shot's path and seconds. A `variable_rate` encodes each of them once."""
    listing = folder / "stills.txt"
    entries = [f"file '{path}'\nduration {seconds}\n" for path, seconds in stills]
    listing.write_text("".join(entries) + f"file '{stills[-1][0]}'\n")
    total = sum(seconds for _, seconds in stills)
    inputs = ["-f", "concat", "-safe", "0", "-i", listing, "-i", sound]
    # Converting each still once, before it is repeated, is the quicker order.
    video = ["-vf", "format=yuv420p,fps=24"]
    if variable_rate:
        # Unrelated pictures gain nothing from a search for motion between them.
        video = ["-vf", "format=yuv420p", "-fps_mode", "vfr", "-g", "1", "-qp", "21"]
    _encode(*inputs, *video, "-t", str(total), output)


def direct(folder, shots, sound, output):
    """Each shot is a path, its frames, its move or None, and half its dissolve in frames.

    `zoompan` works in whole pixels, and so wobbles. Enlarging the picture first would cure that,
    and is slower.
    """
    inputs, graph, groups = [], [], []
    for number, (path, frames, move, half) in enumerate(shots):
        tail = shots[number + 1][3] if number + 1 < len(shots) else 0
        whole = half + frames + tail
        shown = _zoompan(move, half, frames, whole) if move else f"loop={whole - 1}:1"
        inputs += ["-framerate", "24", "-i", path]
        graph.append(f"[{number}]format=yuv420p,{shown},settb=1/24,setpts=N,setsar=1[s{number}]")
        if half:
            earlier, length = groups.pop()
            times = f"duration={2 * half / 24}:offset={(length - half) / 24}"
            graph.append(f"[{earlier}][s{number}]xfade={times},format=yuv420p[x{number}]")
            groups.append((f"x{number}", length + frames))
        else:
            groups.append((f"s{number}", frames))
    graph.append("".join(f"[{name}]" for name, _ in groups) + f"concat={len(groups)},fps=24[v]")
    (script := folder / "graph.txt").write_text(";".join(graph))
    streams = ["-filter_complex_script", script, "-map", "[v]", "-map", f"{len(shots)}:a"]
    _encode(*inputs, "-i", sound, *streams, output)


def _zoompan(move, first, frames, whole):
    done = f"clip((on-{first})/{frames - 1},0,1)"
    eased = f"{done}*{done}*(3-2*{done})"
    x, y, size = (f"({a}+{b - a}*{eased})" for a, b in zip(move.start, move.end, strict=True))
    return f"zoompan=z='1/{size}':x='iw*{x}':y='ih*{y}':d={whole}:s=1280x720:fps=24"


def _encode(*arguments):
    *options, output = arguments
    codecs = ["-c:v", "libx264", "-preset", "veryfast", "-c:a", "aac", "-aac_coder", "fast"]
    subprocess.run(["ffmpeg", "-v", "error", "-y", *options, *codecs, output], check=True)
