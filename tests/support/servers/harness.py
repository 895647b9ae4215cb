"""Each adapter, pointed at a server that the test has started."""

import json
import threading
from concurrent.futures import Future
from dataclasses import dataclass

from support.servers.chatterbox import ChatterboxServer
from support.servers.comfy import Comfy
from support.servers.openai import Kokoro, OpenAI
from support.servers.sdapi import Forge, SdCpp

from cueline import DocumentKind, Field, ItemKind, Job, Recipe, Slot
from cueline.plugins import load_plugin

SERVICES = {
    "openai-speech": (OpenAI, {"type": "openai-speech", "model": "tts-1"}),
    "kokoro": (Kokoro, {"type": "openai-speech", "model": "kokoro"}),
    "chatterbox": (ChatterboxServer, {"type": "chatterbox"}),
    "comfyui": (Comfy, {"type": "comfyui"}),
    "openai-image": (OpenAI, {"type": "openai-image", "model": "gpt-image-1"}),
    "forge": (Forge, {"type": "sdapi"}),
    "sd-cpp": (SdCpp, {"type": "sdapi"}),
    "openai-chat": (OpenAI, {"type": "openai-chat", "model": "llama3"}),
}


def _recipe(item):
    params = {"text": item["text"], "prompt": item["text"], "width": 64, "height": 64}
    return Recipe(item["capability"], params, model=item["model"], voice=item["voice"])


_FIELDS = {name: Field(str) for name in ("text", "capability", "model", "voice")}
ASKS = DocumentKind("asks", [ItemKind("ask", _FIELDS, {"take": Slot(_recipe)})])


def ask(workspace, capability, *texts, name="doc", **fields):
    """Ask for a take of each text, in an item that has the text as its id."""
    with workspace.edit(name, ASKS) as editor:
        for text in texts:
            editor.add("ask", {"text": text, "capability": capability, **fields}, id=text)
        return [editor.render(text, "take") for text in texts]


@dataclass
class Service:
    server: object
    settings: dict

    @property
    def capability(self):
        return self.engine().capability

    def table(self, **settings):
        return {**self.settings, "url": self.server.url, **settings}

    def engine(self, **settings):
        table = self.table(**settings)
        return load_plugin("engines", table.pop("type"))(**table)

    def job(self, text="hello", *, engine=None, inputs=None, params=None, **parts):
        """A job as a document would ask it of the engine, with what that offers."""
        offer = (engine or self.engine()).probe()
        params = {"text": text, "prompt": text, "width": 64, "height": 64, **(params or {})}
        parts = {"model": offer.models[0], "options": offer.options, **parts}
        parts.setdefault("voice", offer.voices and offer.voices[0])
        heard = []
        job = Job(Recipe(self.capability, params, **parts), inputs, heard.append)
        job.heard = heard
        return job

    def render(self, text="hello", *, engine=None, **parts):
        engine = engine or self.engine()
        return engine.render(self.job(text, engine=engine, **parts))


def configure(folder, **engines):
    lines = []
    for name, table in engines.items():
        lines.append(f"[engines.{name}]")
        for key, value in table.items():
            flat = value.items() if isinstance(value, dict) else ()
            lines += [f"{key}.{k} = {json.dumps(v)}" for k, v in flat]
            lines += [] if flat else [f"{key} = {json.dumps(value)}"]
    (folder / "cueline.toml").write_text("\n".join(lines))


def in_background(call, *arguments):
    future = Future()

    def run():
        try:
            future.set_result(call(*arguments))
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return future
