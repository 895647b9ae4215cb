"""The whole `cueline import` command, on a PDF of a feature's length and a longer one."""

import tempfile
from pathlib import Path

import typst

from benchmarks.bench_importers import beats
from benchmarks.figures import CUELINE, Figure, seconds_and_megabytes

REPEATS = 3
BEATS_ON_A_PAGE = 8
USUAL, LONG = 120, 600
STYLE = """
#set page(paper: "us-letter", margin: (left: 1.5in, rest: 1in), numbering: "1.",
  number-align: top + right)
#set text(font: "DejaVu Sans Mono", size: 12pt, top-edge: 0.75em, bottom-edge: -0.25em)
#set par(leading: 0pt, spacing: 12pt)
#let says(who, words) = pad(left: 1in, right: 1.5in)[#h(1.2in)#who \\ #words]
"""


def screenplay(path, pages):
    parts = [STYLE]
    for n, action, who, speech in beats(pages * BEATS_ON_A_PAGE):
        if n % BEATS_ON_A_PAGE == 0:
            parts.append(f"#pagebreak(weak: true)\nINT. ROOM {n} - DAY")
        parts += [action[:58], f"#says[{who}][{speech[:66]}]"]
    path.write_bytes(typst.compile("\n\n".join(parts).encode()))
    return path


def fastest_import(pages):
    with tempfile.TemporaryDirectory() as scratch:
        path = screenplay(Path(scratch, "a.pdf"), pages)
        folders = [tempfile.mkdtemp(dir=scratch) for _ in range(REPEATS)]
        return min(seconds_and_megabytes(CUELINE, "-C", each, "import", path) for each in folders)


def run():
    took, peak = fastest_import(USUAL)
    yield Figure(f"import a PDF of {USUAL} pages", took, "s", at_most=2)
    yield Figure(f"import a PDF of {USUAL} pages, largest process", peak, "MB", at_most=300)
    longer, _ = fastest_import(LONG)
    yield Figure(f"import a PDF of {LONG} pages", longer / took, "x", at_most=LONG / USUAL)
