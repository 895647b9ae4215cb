"""An engine type's form, made from its settings, and the values that people type into it."""

import math
import os
import re
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from types import UnionType
from typing import Annotated, Any, ClassVar, Literal, Union, get_args, get_origin, get_type_hints

import tomlkit

from cueline.engines.base import Engine
from cueline.engines.openai_api import OpenAIApi
from cueline.errors import InvalidInput
from cueline.plugins import load_plugin

Control = Literal["text", "number", "choice", "flag", "list", "table", "workflow"]

# In the order that they are offered. A plugin's type goes by its own name.
TYPES = {
    "comfyui": "ComfyUI: pictures or clips",
    "sdapi": "Forge, AUTOMATIC1111 or stable-diffusion.cpp: pictures",
    "openai-image": "OpenAI or LocalAI: pictures",
    "diffusers": "Diffusers, with no server: pictures",
    "kokoro": "Kokoro, with no server: voices",
    "piper": "Piper, with no server: voices",
    "openai-speech": "OpenAI or Kokoro-FastAPI: voices",
    "chatterbox": "Chatterbox: voices",
    "openai-chat": "Ollama, llama.cpp or OpenAI: text",
}
# A label and a hint for each, in the form's order. Any other goes by its own name.
_WORDS = {
    "url": ("Address", "Where its server listens."),
    "capability": ("Makes", ""),
    "model": ("Model", "What new documents use."),
    "workflow": ("Workflow", "With none, a plain one runs on the server's checkpoint."),
    "path": ("Pipeline folder", "In place of a model from the Hugging Face Hub."),
    "folder": ("Folder", "Voices and models that are already on this machine."),
    "api_key_env": (
        "Key variable",
        "The name of the environment variable that holds its key, never the key itself.",
    ),
    "voices": ("Voices", "Those to cast from, one on each line."),
    "options": ("Options", "Sent with each request, one on each line, as steps = 25."),
    "image_workflow": ("Workflow that starts from a picture", ""),
    "reference_workflow": ("Workflow with pictures of characters", ""),
    "guide_workflow": ("Workflow with the stage's guides", ""),
    "controlnets": ("ControlNets", 'One on each line, as pose = "NAME".'),
    "controlnet_weight": ("ControlNet weight", ""),
    "concurrency": ("Renders at once", ""),
    "device": ("Device", "Engines that name one device take turns."),
    "silence_seconds": ("Seconds allowed with no progress", ""),
    "load_seconds": ("Seconds allowed for loading", ""),
    "idle_seconds": ("Seconds idle before unloading", ""),
}
_MAIN = ("url", "capability", "model", "workflow", "path", "folder", "api_key_env")
_CONTROLS: dict[Any, Control] = {
    bool: "flag",
    int: "number",
    float: "number",
    Literal: "choice",
    list: "list",
    Sequence: "list",
    dict: "table",
    Mapping: "table",
}
_VARIABLE = re.compile(r"[A-Z_][A-Z0-9_]*")
_SECRET = re.compile(r"(\w+_)?(api_?key|(auth|access|hf)_token|password|secret)", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class FormField:
    """`default` is as it would be typed. A field that is not `main` is seldom needed."""

    name: str
    label: str
    hint: str
    control: Control
    default: str
    choices: Sequence[str]
    main: bool


def form_of(type_name: str) -> dict[str, FormField]:
    engine = load_plugin("engines", type_name)
    hints = get_type_hints(engine)
    common = get_type_hints(Engine)
    fields = {}
    for name in dict.fromkeys([*(each for each in _WORDS if each in hints), *hints]):
        hint = _bare(hints[name])
        origin = get_origin(hint) or hint
        is_fixed = name == "capability" and origin is not Literal
        if origin is ClassVar or name.startswith("_") or name == "enabled" or is_fixed:
            continue
        is_workflow = hint is Path and name.endswith("workflow")
        label, words = _WORDS.get(name, (name.replace("_", " ").capitalize(), ""))
        if name == "url" and issubclass(engine, OpenAIApi):
            words += " It ends in /v1, as https://api.openai.com/v1 does."
        fields[name] = FormField(
            name,
            label,
            words,
            "workflow" if is_workflow else _CONTROLS.get(origin, "text"),
            as_typed(getattr(engine, name, None)),
            list(map(str, get_args(hint))) if origin is Literal else [],
            main=_is_main(name, hints) or (type_name not in TYPES and name not in common),
        )
    return fields


def as_typed(value: Any) -> str:
    match value:
        case None:
            return ""
        case bool():
            return str(value).lower()
        case Mapping():
            return tomlkit.dumps(value).strip()
        case list() | tuple():
            return "\n".join(map(str, value))
    return str(value)


def value_of(field: FormField, typed: str) -> Any:
    """None if it was left empty."""
    if not (typed := typed.strip()):
        return None
    match field.control:
        case "flag":
            return {"true": True, "false": False}.get(typed, typed)
        case "number":
            return _number(field, typed)
        case "list":
            return [each.strip() for each in re.split("[\n,]", typed) if each.strip()]
        case "table":
            return _table(field, typed)
    if field.name == "url" and "://" not in typed:
        return f"http://{typed}"
    if field.name == "api_key_env" and not (_VARIABLE.fullmatch(typed) or typed in os.environ):
        raise _refusal(field, "give a variable's name, such as OPENAI_API_KEY, and not the key")
    return typed


def _is_main(name: str, hints: Mapping[str, Any]) -> bool:
    return name in _MAIN and (name not in ("api_key_env", "model") or "folder" not in hints)


def _bare(hint: Any) -> Any:
    """Without `| None`, or any annotation."""
    return _bare(get_args(hint)[0]) if get_origin(hint) in (Union, UnionType, Annotated) else hint


def _number(field: FormField, typed: str) -> float:
    try:
        number = float(typed)
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise _refusal(field, "give a number, such as 2 or 0.5")
    return int(number) if number.is_integer() else number


def _table(field: FormField, typed: str) -> dict[str, Any]:
    try:
        table = tomllib.loads(typed)
    except (ValueError, RecursionError):
        raise _refusal(field, 'write each as name = 25 or, for words, name = "words"') from None
    if any(map(_SECRET.fullmatch, table)):
        raise _refusal(field, "documents keep a copy of these, so they must hold no key")
    return table


class RefusedSetting(InvalidInput):
    def __init__(self, setting: str, message: str) -> None:
        super().__init__(message)
        self.setting = setting


def _refusal(field: FormField, problem: str) -> RefusedSetting:
    return RefusedSetting(field.name, f"{field.label}: {problem}.")
