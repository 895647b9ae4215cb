"""The paragraphs of a Word `.docx` file, as it would print with its changes accepted."""

import io
import re
import unicodedata
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache
from xml.etree.ElementTree import Element as Node
from xml.etree.ElementTree import ParseError

from defusedxml.ElementTree import fromstring

from cueline.errors import CuelineError, InvalidInput
from cueline.formats.office import check_parts
from cueline.formats.source import Source

_PARTS = re.compile(r"word/(document|styles|numbering)\d*\.xml")
_TWIPS_IN_A_COLUMN = 144
_WIDEST = 80
_DEEPEST_STYLE = 10
_MARKS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# Deleted text, a text box's second copy, and formatting that was since changed.
_UNPRINTED = {"del", "moveFrom", "Fallback", "pPr", "rPr"}
_OFF = ("0", "false", "off")

# Settings by tag and attribute, such as `ind.left`.
Settings = Mapping[str, str]


@dataclass(frozen=True, slots=True)
class Paragraph:
    """`indent` is in typewriter columns. `label` is its number, if Word counts it.

    `column` is its cell's place in a table's row, from one.
    """

    text: str
    style: str = ""
    indent: float = 0
    align: str = ""
    spaced: bool = False
    starts_page: bool = False
    label: str = ""
    column: int = 0


def word_paragraphs(source: Source) -> list[Paragraph]:
    name = source.path.name
    try:
        with zipfile.ZipFile(io.BytesIO(source.data)) as archive:
            parts = {m[1]: p for p in archive.infolist() if (m := _PARTS.fullmatch(p.filename))}
            check_parts(archive, list(parts.values()), name)
            trees = {key: _tree(archive.read(part)) for key, part in parts.items()}
        reader = _WordReader(trees.get("styles", Node("")), trees.get("numbering", Node("")))
        found = list(reader.within(trees["document"]))
    except CuelineError:
        raise
    except (
        *(zipfile.BadZipFile, zlib.error, ParseError, EOFError, OSError),
        *(ValueError, LookupError, RuntimeError, OverflowError),
    ):
        raise InvalidInput(
            f"{name} is not a Word document that can be read. Save it again as .docx, with no "
            "password."
        ) from None
    if not any(each.text.strip() for each in found):
        raise InvalidInput(f"{name} has no text.")
    return found


def _tree(data: bytes) -> Node:
    """Without namespaces, which differ between Word's strict and usual forms."""
    root: Node = fromstring(data, forbid_dtd=True)
    for node in root.iter():
        node.tag = _local(node.tag)
    return root


@cache
def _local(name: str) -> str:
    return name.rpartition("}")[2]


def _attributes(node: Node) -> dict[str, str]:
    return {_local(key): value for key, value in node.attrib.items()}


def _settings(*holders: Node | None) -> dict[str, str]:
    """A setting with no value, such as `<caps/>`, is on."""
    nodes = [node for holder in holders if holder is not None for node in holder]
    nodes += [inner for node in nodes if node.tag == "numPr" for inner in node]
    return {
        f"{node.tag}.{key}": value
        for node in nodes
        for key, value in (_attributes(node) or {"val": "1"}).items()
    }


def _is_on(settings: Settings, name: str) -> bool:
    return settings.get(f"{name}.val", "0") not in _OFF


def _length(settings: Settings, *names: str) -> float:
    """In twips, twenty to the point."""
    value = next((settings[name] for name in names if name in settings), "0")
    found = re.fullmatch(r"(-?\d{1,6}(?:\.\d+)?)(pt)?", value)
    return float(found[1]) * (20 if found[2] else 1) if found else 0


class _WordReader:
    def __init__(self, styles: Node, numbering: Node) -> None:
        self._styles = {_attributes(each).get("styleId"): each for each in styles.iter("style")}
        self._default = _settings(styles.find("docDefaults/pPrDefault/pPr"))
        plain = {"type": "paragraph", "default": "1"}.items()
        usual = (key for key, each in self._styles.items() if plain <= _attributes(each).items())
        self._usual = next(usual, None)
        self._style = cache(self._inherited)
        self._lists = _Lists(numbering)
        self._space_above = self._page_ended = False

    def within(self, parent: Node, column: int = 0) -> Iterator[Paragraph]:
        for node in parent:
            if node.tag == "p":
                yield from self._paragraph(node, column)
                for box in _boxes(node):
                    yield from self.within(box)
            elif node.tag == "tr":
                cells = node.findall("tc")
                for place, cell in enumerate(cells, 1):
                    yield from self.within(cell, place if len(cells) > 1 else 0)
            elif node.tag not in _UNPRINTED:
                yield from self.within(node, column)

    def _inherited(self, style_id: str | None, depth: int = 0) -> Settings:
        if (style := self._styles.get(style_id)) is None or depth > _DEEPEST_STYLE:
            return self._default
        own = _settings(style, style.find("pPr"), style.find("rPr"))
        return {**self._inherited(own.get("basedOn.val", ""), depth + 1), **own}

    def _paragraph(self, node: Node, column: int) -> Iterator[Paragraph]:
        own = _settings(node.find("pPr"))
        settings = {**self._style(own.get("pStyle.val", self._usual)), **own}
        first_line = _length(settings, "ind.firstLine") - _length(settings, "ind.hanging")
        indent = (_length(settings, "ind.left", "ind.start") + first_line) / _TWIPS_IN_A_COLUMN
        text = "".join(_text(node, capitals=_is_on(settings, "caps")))
        first, *others = unicodedata.normalize("NFC", text.replace("\xa0", " ")).split("\f")
        paragraph = Paragraph(
            first,
            settings.get("name.val", "").casefold(),
            min(max(indent, -_WIDEST), _WIDEST),
            settings.get("jc.val", ""),
            self._space_above or _length(settings, "spacing.before") >= 60,
            self._page_ended or _is_on(settings, "pageBreakBefore"),
            self._lists.label(settings),
            column,
        )
        self._space_above = _length(settings, "spacing.after") >= 60
        self._page_ended = node.find("pPr/sectPr") is not None
        yield paragraph
        yield from (replace(paragraph, text=each, starts_page=True, label="") for each in others)


def _text(parent: Node, *, capitals: bool) -> Iterator[str]:
    for node in parent:
        if node.tag == "t":
            yield (node.text or "").upper() if capitals else node.text or ""
        elif node.tag in _MARKS:
            yield "\f" if _attributes(node).get("type") == "page" else _MARKS[node.tag]
        elif node.tag not in _UNPRINTED and node.tag != "txbxContent":
            run = _settings(node.find("rPr"))
            if not _is_on(run, "vanish"):
                upper = _is_on(run, "caps") if "caps.val" in run else capitals
                yield from _text(node, capitals=upper)


def _boxes(parent: Node) -> Iterator[Node]:
    for node in parent:
        if node.tag == "txbxContent":
            yield node
        elif node.tag not in _UNPRINTED:
            yield from _boxes(node)


class _Lists:
    """Counts numbered paragraphs, always in figures."""

    def __init__(self, numbering: Node) -> None:
        levels = {
            _attributes(each).get("abstractNumId"): [_settings(lvl) for lvl in each.iterfind("lvl")]
            for each in numbering.iterfind("abstractNum")
        }
        self._levels = {
            _attributes(each).get("numId"): levels.get(_settings(each).get("abstractNumId.val"), [])
            for each in numbering.iterfind("num")
        }
        self._counts = defaultdict[str, list[int]](list)

    def label(self, settings: Settings) -> str:
        list_id, depth = settings.get("numId.val", ""), int(settings.get("ilvl.val", 0))
        levels = self._levels.get(list_id, [])[:9]
        if not 0 <= depth < len(levels) or levels[depth].get("numFmt.val") == "bullet":
            return ""
        counts = self._counts[list_id]
        counts[:] = [*counts, *[0] * depth, 0][: depth + 1]
        counts[depth] += 1
        label = levels[depth].get("lvlText.val", "")[:40]
        for at, count in enumerate(counts):
            number = max(count, 1) - 1 + int(levels[at].get("start.val", 1))
            label = label.replace(f"%{at + 1}", str(number))
        return label
