"""Runs a typst template. What people wrote reaches it as JSON data, and is never markup."""

import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Literal

import orjson
import typst

from cueline.media import fonts

_SHARED = Path(__file__).with_name("text.typ")
# Control characters as JSON escapes them. An escaped backslash is matched so as to be skipped.
_CONTROLS = re.compile(r"(\\\\)|\\[bfrt]|\\u00[01][0-9a-f]|[\x7f-\x9f]")

Pictures = Mapping[str, Path]


def pdf(template: Path, data: Any, pictures: Pictures | None = None) -> bytes:
    """The template reads `data` from `text.typ`, and a picture as `image("/" + name)`."""
    return _compile(template, data, pictures or {}, "pdf")[0]


def pngs(
    template: Path, data: Any, pictures: Pictures | None = None, ppi: float = 72
) -> list[bytes]:
    """A picture of each page. At 72 pixels to the inch, a point is a pixel."""
    return _compile(template, data, pictures or {}, "png", ppi)


def svgs(template: Path, data: Any) -> list[bytes]:
    """A drawing of each page, with its text as outlines."""
    return _compile(template, data, {}, "svg")


def query(template: Path, data: Any) -> Any:
    """What the template put in `#metadata(…) <answer>`, such as the sizes of its texts."""
    compiler = typst.Compiler(
        _sources(template), font_paths=fonts.installed(), sys_inputs=_inputs(data)
    )
    return orjson.loads(compiler.query("<answer>", field="value", one=True))


def _compile(
    template: Path,
    data: Any,
    pictures: Pictures,
    form: Literal["pdf", "png", "svg"],
    ppi: float | None = None,
) -> list[bytes]:
    inputs = _inputs(data)
    # The template can read only what is linked into its root.
    with TemporaryDirectory(prefix="cueline-") as root:
        for name, path in pictures.items():
            Path(root, name).symlink_to(path.absolute())
        made: bytes | list[bytes] = typst.compile(
            _sources(template),
            root=root,
            font_paths=fonts.installed(),
            format=form,
            ppi=ppi,
            sys_inputs=inputs,
            pdf_tags=False,
        )
    return made if isinstance(made, list) else [made]


def _inputs(data: Any) -> dict[str, str]:
    text = _CONTROLS.sub(lambda found: found[1] or " ", orjson.dumps(data).decode())
    fonts.require_glyphs(text)
    return {"data": text}


@cache
def _sources(template: Path) -> Any:
    beside = {path.name: path.read_bytes() for path in (*template.parent.glob("*.typ"), _SHARED)}
    return {**beside, "main.typ": beside[template.name]}
