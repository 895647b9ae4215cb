"""Keeps a script's words from being read as a diffusion server's prompt syntax.

A recipe's `plain` lists the spans of its prompt that are a script's words. The rest, such as a
style, was written for the server, and goes as it is.
"""

import re
from collections.abc import Mapping, Sequence
from typing import Any

Escapes = Sequence[tuple[str, str]]

# Forge, AUTOMATIC1111 and stable-diffusion.cpp.
WEB_UI: Escapes = (
    (r"[][()\\]", r"\\\g<0>"),
    (r"\bAND\b", "and"),
    (r"\bBREAK\b", "break"),
    # These start a comment and a LoRA, and have no escape.
    (r"#(?=\d)", "No. "),
    (r"[#<>]", " "),
    # A number after a colon, at the very end, is the whole prompt's weight.
    (r"(:\s*[-+]?[\d.]*\d)\.?\s*$", r"\1, "),
)
COMFYUI: Escapes = ((r"[()]", r"\\\g<0>"), (r"\bembedding:", "embedding :"))
# A bar starts the negative.
LOCALAI: Escapes = (*WEB_UI, (r"\|", "/"))

_ANY = re.compile("|".join(pattern for pattern, _ in (*COMFYUI, *LOCALAI)))


def looks_like_syntax(text: str) -> bool:
    return bool(_ANY.search(text))


def escaped_prompt(params: Mapping[str, Any], escapes: Escapes) -> str:
    prompt: str = params.get("prompt") or ""
    for start, end in reversed(params.get("plain", ())):
        words = prompt[start:end]
        for pattern, replacement in escapes:
            words = re.sub(pattern, replacement, words)
        prompt = prompt[:start] + words + prompt[end:]
    return prompt
