"""An SVG as a PNG."""

import re

from font_source_sans_pro import SourceSansProSemibold
from resvg import render, usvg

_BEYOND_LATIN = re.compile("[^\x00-\u017f\u2010-\u2026]")


def png(svg: str) -> bytes:
    # Options cannot pass between threads, so they are made each time.
    options = usvg.Options.default()
    if "<text" in svg:
        options.load_font_file(SourceSansProSemibold)
        if _BEYOND_LATIN.search(svg):
            options.load_system_fonts()
    return bytes(render(usvg.Tree.from_str(svg, options), (1, 0, 0, 0, 1, 0)))
