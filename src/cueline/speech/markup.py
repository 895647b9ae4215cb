"""Removes the emphasis, links and tags of Fountain, Markdown and HTML, and keeps the words."""

import re

_ANY_MARK = re.compile(r"[*_~<\[\\]")
_ESCAPE = re.compile(r"\\([*_\\])")
# Escaped marks wait as noncharacters, which no text holds, while emphasis is removed.
_HIDDEN = {"*": "\ufdd0", "_": "\ufdd1", "\\": "\ufdd2"}
_SHOWN = str.maketrans({hidden: mark for mark, hidden in _HIDDEN.items()})
_PAIRS = [
    re.compile(r"(?<![*\w])\*([^\s*](?:[^*\n]*[^\s*])?)\*(?![*\w])"),
    re.compile(r"(?<!\*)\*\*\*([^\s*](?:[^*\n]*[^\s*])?)\*\*\*(?!\*)"),
    re.compile(r"(?<!\*)\*\*([^\s*](?:[^*\n]*[^\s*])?)\*\*"),
    re.compile(r"(?<![*\d])\*([^\s*](?:[^*\n]*[^\s*])?)\*(?!\*)"),
    re.compile(r"(?<!\w)__?([^\s_](?:[^_\n]*[^\s_])?)__?(?!\w)"),
    re.compile(r"~~([^~\n]+)~~"),
    re.compile(r"!?\[([^\[\]\n]+)\]\((?:https?|mailto):[^\s()\[]+\)"),
]
_TAG = re.compile(r"</?(?:[biu]|em|strong|span|font|mark|sub|sup)(?: [^<>\n]*=[^<>\n=]*)?>", re.I)
_LINE_BREAK = re.compile(r"<br ?/?>", re.I)


def plain_text(text: str) -> str:
    if not _ANY_MARK.search(text):
        return text
    text = _ESCAPE.sub(lambda found: _HIDDEN[found[1]], text)
    for pair in _PAIRS:
        text = pair.sub(r"\1", text)
    return _LINE_BREAK.sub("\n", _TAG.sub("", text)).translate(_SHOWN)
