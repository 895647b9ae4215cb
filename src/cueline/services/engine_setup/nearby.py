"""Looks for servers on this machine's loopback ports. It only reads, and sends no key."""

import json
import os
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import httpx

from cueline.errors import ConfigError

PORTS_VARIABLE = "CUELINE_LOOK_PORTS"
USUAL_PORTS = {
    8188: "ComfyUI",
    8000: "ComfyUI Desktop",
    7860: "Forge, AUTOMATIC1111",
    1234: "stable-diffusion.cpp",
    8880: "Kokoro-FastAPI",
    8004: "Chatterbox",
    11434: "Ollama",
    8080: "llama.cpp, LocalAI",
}
_PATIENCE_SECONDS = 2.0
_MOST_BYTES = 1024**2


@dataclass(frozen=True, slots=True)
class FoundServer:
    """`name` is a suggestion for the engine's."""

    label: str
    name: str
    type: str
    url: str
    models: Sequence[str]


@dataclass(frozen=True, slots=True)
class _Sign:
    """`models` reads the answer at `path`, and raises if another kind of server gave it."""

    label: str
    name: str
    type: str
    prefix: str
    path: str
    models: Callable[[Any], Sequence[str]]


def _checkpoints(answer: Any) -> Sequence[str]:
    listed, *more = answer["CheckpointLoaderSimple"]["input"]["required"]["ckpt_name"]
    return list(listed if isinstance(listed, list) else more[0]["options"])


def _voices_of(model: str, key: str | None) -> Callable[[Any], Sequence[str]]:
    def models(answer: Any) -> Sequence[str]:
        if not isinstance(answer[key] if key else answer, list):
            raise TypeError
        return [model]

    return models


def _listed(answer: Any) -> Sequence[str]:
    # Ollama has null for no models.
    return [each["id"] for each in answer["data"] or ()]


def _web_ui_models(answer: Any) -> Sequence[str]:
    return [each["model_name"] for each in answer[:]]


# The first that fits wins: speech and picture servers answer at /v1/models too.
_SIGNS = (
    _Sign("ComfyUI", "comfy", "comfyui", "", "/object_info/CheckpointLoaderSimple", _checkpoints),
    _Sign("Stable Diffusion server", "forge", "sdapi", "", "/sdapi/v1/sd-models", _web_ui_models),
    _Sign(
        "Chatterbox",
        "chatterbox",
        "chatterbox",
        "",
        "/get_predefined_voices",
        _voices_of("chatterbox", None),
    ),
    _Sign(
        "Speech server",
        "speech",
        "openai-speech",
        "/v1",
        "/audio/voices",
        _voices_of("kokoro", "voices"),
    ),
    _Sign("Text server", "text", "openai-chat", "/v1", "/models", _listed),
)


def ports_to_try() -> list[int]:
    if (listed := os.environ.get(PORTS_VARIABLE)) is None:
        return list(USUAL_PORTS)
    ports = listed.replace(",", " ").split()
    if not all(port.isdecimal() and 0 < int(port) < 65536 for port in ports):
        raise ConfigError(f"{PORTS_VARIABLE} must list ports, as 8188,7860.")
    return list(dict.fromkeys(map(int, ports)))


def look(ports: Sequence[int]) -> list[FoundServer]:
    with (
        httpx.Client(timeout=_PATIENCE_SECONDS, trust_env=False) as client,
        ThreadPoolExecutor(len(USUAL_PORTS)) as threads,
    ):
        return list(filter(None, threads.map(lambda port: _identify(client, port), ports)))


def _identify(client: httpx.Client, port: int) -> FoundServer | None:
    with suppress(httpx.HTTPError):
        for sign in _SIGNS:
            url = f"http://127.0.0.1:{port}{sign.prefix}"
            with suppress(ValueError, LookupError, TypeError, RecursionError):
                models = list(map(str, sign.models(_answer(client, url + sign.path))))
                return FoundServer(sign.label, sign.name, sign.type, url, models)
    return None


def _answer(client: httpx.Client, url: str) -> Any:
    """What listens there may be anything, such as a radio stream that never ends."""
    body, give_up = b"", time.monotonic() + _PATIENCE_SECONDS
    with client.stream("GET", url) as reply:
        for piece in reply.iter_bytes() if reply.is_success else ():
            body += piece
            if len(body) > _MOST_BYTES or time.monotonic() > give_up:
                raise httpx.ReadTimeout("no end")
    return json.loads(body)
