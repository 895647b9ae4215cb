"""The names of an editor's media files. Editors drop metadata and rename clips, but keep these."""

import hashlib
import re
from typing import NamedTuple

from cueline.core.documents.document import Document
from cueline.core.documents.items import Item

_UNSAFE = re.compile(r"[^A-Za-z0-9]+")
_SHOT_FILE = re.compile(r"([A-Za-z0-9-]*)(?:_([0-9a-f]{6}))?-[0-9a-f]{12}-shot\.\w+$")


class ShotName(NamedTuple):
    """Boards share ids such as `scene-01`, so `board` tells which one is meant."""

    label: str
    board: str | None


def label_of(item_id: str) -> str:
    return _UNSAFE.sub("-", item_id).strip("-")[:80]


def board_mark(board: Document) -> str:
    return hashlib.sha256(board.identity.encode()).hexdigest()[:6]


def file_name(board: Document, item: Item, content: str, suffix: str) -> str:
    """With the hash of its `content`, a file that an editor may be using is never changed.

    It ends in a letter, since editors take numbered pictures for the frames of one clip.
    """
    return f"{label_of(item.id)}_{board_mark(board)}-{content[:12]}-{item.kind}{suffix}"


def shot_name(address: str) -> ShotName | None:
    found = _SHOT_FILE.search(address[-200:])
    return ShotName(found[1], found[2]) if found else None
