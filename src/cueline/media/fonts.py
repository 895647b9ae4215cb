"""The fonts that text is set in, and which characters none of them has."""

import os
import re
import unicodedata
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import cache

import typst

from cueline.errors import InvalidInput

FONTS_VARIABLE = "CUELINE_FONTS"

# typst draws a box for a character that no font has, and objects only when it writes PDF/A.
_PROBE = b"#set page(height: auto)\n#for each in sys.inputs.text.codepoints() [#each #parbreak()]"
_UNDRAWN = re.compile(r'the text `"(?:\\u\{([0-9a-f]+)\}|([^"\\]))[^"]*"` could not be displayed')
_CJK = re.compile(r"CJK|HIRAGANA|KATAKANA|HANGUL|BOPOMOFO|IDEOGRAPHIC|FULLWIDTH|HALFWIDTH|CORNER")
_CHARACTERS_NAMED = 5


class MissingFont(InvalidInput):
    code = "missing_font"


@dataclass(frozen=True)
class _Collection:
    fonts: typst.Fonts
    drawable: set[str] = field(default_factory=set)

    def lacking(self, text: str) -> set[str]:
        unknown = {each for each in set(text) - self.drawable if not each.isascii()}
        missing = _undrawn(self.fonts, unknown) if unknown else set()
        self.drawable.update(unknown - missing)
        return missing


def installed() -> typst.Fonts:
    """typst's own fonts, with the system's or else those in the folders of `CUELINE_FONTS`."""
    return _current().fonts


def without_missing_emoji(text: str) -> str:
    if not (missing := _current().lacking(text)):
        return text
    from emoji import replace_emoji

    return replace_emoji(text, lambda emoji, _details: "" if missing & set(emoji) else emoji)


def require_glyphs(text: str) -> None:
    if _current().lacking(text):
        # A font may have been installed since this process looked.
        _scan.cache_clear()
    if missing := sorted(_current().lacking(text)):
        shown = ", ".join(f"{each} (U+{ord(each):04X})" for each in missing[:_CHARACTERS_NAMED])
        more = " and others" if len(missing) > _CHARACTERS_NAMED else ""
        wanted = " and ".join(sorted({_font_for(each) for each in missing}))
        raise MissingFont(f"No installed font has {shown}{more}. Install {wanted}, and try again.")


def require_family(family: str) -> None:
    if family.casefold() not in map(str.casefold, installed().families()):
        _scan.cache_clear()
    families = installed().families()
    if family.casefold() not in map(str.casefold, families):
        close = "".join(
            f" Did you mean {each!r}?" for each in get_close_matches(family, families, 1)
        )
        raise MissingFont(f"The font {family!r} is not installed.{close}")


def _current() -> _Collection:
    return _scan(os.environ.get(FONTS_VARIABLE, ""))


@cache
def _scan(folders: str) -> _Collection:
    paths = [folder for folder in folders.split(os.pathsep) if folder]
    return _Collection(typst.Fonts(include_system_fonts=not paths, font_paths=paths))


def _undrawn(fonts: typst.Fonts, characters: set[str]) -> set[str]:
    inputs = {"text": "".join(characters)}
    try:
        typst.compile(
            _PROBE, font_paths=fonts, sys_inputs=inputs, pdf_standards="a-2b", timestamp=0
        )
    except typst.TypstError as error:
        return {plain or chr(int(code, 16)) for code, plain in _UNDRAWN.findall(error.diagnostic)}
    return set()


def _font_for(character: str) -> str:
    from emoji import is_emoji

    name = unicodedata.name(character, "")
    if is_emoji(character) or name.startswith("REGIONAL INDICATOR"):
        return "Noto Color Emoji"
    if _CJK.search(name):
        return "Noto Sans CJK"
    if not name:
        return "the font that the text was written in"
    if unicodedata.category(character)[0] in "LMN":
        return f"Noto Sans {name.split()[0].title()}"
    return "Noto Sans Symbols"
