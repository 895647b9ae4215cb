"""Pictures from `/sdapi/v1`: Forge, AUTOMATIC1111 and stable-diffusion.cpp."""

import base64
import json
import re
import threading
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from cueline.core.renders.recipes import Offer
from cueline.engines import diffusion_inputs
from cueline.engines.capabilities import IMAGE_TO_IMAGE, ImageEngine
from cueline.engines.faults import EngineFault, Lost, NeedsOperator, Rejected, Unavailable
from cueline.engines.guides import GUIDES, Guide, is_guided
from cueline.engines.job import Job, Progress
from cueline.engines.prompt_syntax import WEB_UI
from cueline.engines.remote import Remote

POLL_SECONDS = 0.25

_FEATURES = (IMAGE_TO_IMAGE, GUIDES)
_API = "/sdapi/v1"
# stable-diffusion.cpp has no progress, interrupt or unload.
_ABSENT = (404, 405)
_HASH = re.compile(r" \[\w+]$")
_FLUX = re.compile("flux|schnell", re.IGNORECASE)
_NOT_FLUX = re.compile("sd|xl|pony|v1-5", re.IGNORECASE)


class SdApi(Remote, ImageEngine):
    """`controlnets` names the server's ControlNet model for each guide that is to be used."""

    url: str = "http://127.0.0.1:7860"
    controlnets: dict[Guide, str] = {}  # noqa: RUF012
    controlnet_weight: float = 0.8

    def offer(self) -> Offer:
        return Offer([self.model] if self.model else [], None, _FEATURES, self.options)

    def inspect(self) -> Offer:
        checkpoints = self._checkpoints()
        if not checkpoints:
            raise NeedsOperator("it has no checkpoint")
        if self.model and self.model not in checkpoints:
            raise NeedsOperator(f"it has no checkpoint {self.model!r}; correct model")
        if problem := self._unknown_sampler(self.options):
            raise NeedsOperator(problem)
        self._control_models()
        first = self.model or checkpoints.get(
            self.get(f"{_API}/options").json().get("sd_model_checkpoint")
        )
        models = list(dict.fromkeys(filter(None, [first, *checkpoints.values()])))
        return Offer(models, None, _FEATURES, self.options)

    def load(self, job: Job) -> None:
        # AUTOMATIC1111 does not bring back by itself the weights that were unloaded.
        if self._is_idle():
            self.post(f"{_API}/reload-checkpoint", job, expect=(*_ABSENT, 500))

    def unload(self) -> None:
        if self._is_idle():
            self.post(f"{_API}/unload-checkpoint", expect=_ABSENT)

    def produce(self, job: Job) -> bytes:
        # Given a name that it does not know, the server draws with another and says nothing.
        if not (checkpoint := self._checkpoints().get(str(job.recipe.model))):
            raise Unavailable(f"it no longer has the checkpoint {job.recipe.model!r}")
        if problem := self._unknown_sampler(job.recipe.options):
            raise Rejected(problem)
        start = diffusion_inputs.start_of(job, controlled=bool(self.controlnets))
        path = f"{_API}/img2img" if start else f"{_API}/txt2img"
        preset = self.get(f"{_API}/options").json().get("forge_preset")
        request = _defaults(checkpoint, preset) | _request(job, checkpoint, start)
        if self.controlnets and is_guided(job):
            request["alwayson_scripts"] = self._with_units(job, request.get("alwayson_scripts", {}))
        result = self._watched(job, path, request)
        state = self._state()
        if state.get("interrupted") or state.get("skipped"):
            raise Lost("it was interrupted at the server")
        first = json.loads(result.get("info") or "{}").get("index_of_first_image", 0)
        return base64.b64decode(result["images"][first].rpartition(",")[2])

    def _with_units(self, job: Job, scripts: Mapping[str, Any]) -> dict[str, Any]:
        """A unit that names no `module` takes its picture as it is. The user's own units follow."""
        units = [
            {
                "enabled": True,
                "model": model,
                "weight": self.controlnet_weight,
                "image": _encoded(
                    diffusion_inputs.png(diffusion_inputs.control_picture(job, guide))
                ),
                "save_detected_map": False,
            }
            for guide, model in self._control_models().items()
        ]
        key = next((name for name in scripts if name.lower() == "controlnet"), "controlnet")
        return {**scripts, key: {"args": [*units, *scripts.get(key, {}).get("args", ())]}}

    def _control_models(self) -> dict[str, str]:
        """By their full names. Given any other, Forge logs an error and draws with no guide."""
        if not self.controlnets:
            return {}
        reply = self.get("/controlnet/model_list", expect=_ABSENT)
        if reply.is_error:
            raise NeedsOperator("it has no ControlNet; install that, or remove controlnets")
        listed = [name for name in reply.json()["model_list"] if name != "None"]
        known = {alias: name for name in listed for alias in (name, _HASH.sub("", name))}
        if missing := [name for name in self.controlnets.values() if name not in known]:
            only = ", ".join(listed) or "none"
            raise NeedsOperator(f"it has no ControlNet model {missing[0]!r}; it lists {only}")
        return {guide: known[name] for guide, name in self.controlnets.items()}

    def _watched(self, job: Job, path: str, request: Mapping[str, Any]) -> Any:
        """The call outlives a stop, since a task that waits can be interrupted only in its turn."""
        call, ended = Job(job.recipe), threading.Event()
        job.check()
        threading.Thread(target=self._watch, args=(job, call, ended), daemon=True).start()
        try:
            return self.post(path, call, json=request).json()
        finally:
            ended.set()
            job.check()

    def _watch(self, job: Job, call: Job, ended: threading.Event) -> None:
        heard: dict[str, Any] = {}
        while not ended.wait(POLL_SECONDS):
            task = self._task(job.id, heard.get("id_live_preview"))
            if job.stopped and not (task.get("active") or task.get("queued")):
                call.stop()
            elif job.stopped and task["active"] and not ended.is_set():
                # This stops whatever runs, so it is sent only just after seeing that ours does.
                with suppress(EngineFault):
                    self.post(f"{_API}/interrupt")
            elif task.get("queued") or task.get("progress") != heard.get("progress"):
                job.report(_progress(task))
            heard = task

    def _task(self, task_id: str, preview: int | None) -> dict[str, Any]:
        asked = {"id_task": task_id, "id_live_preview": -1 if preview is None else preview}
        try:
            return dict(self.post("/internal/progress", json=asked).json())
        except (EngineFault, ValueError):
            return {}

    def _state(self) -> dict[str, Any]:
        reply = self.get(f"{_API}/progress", params={"skip_current_image": True}, expect=_ABSENT)
        return dict(reply.json()["state"]) if reply.is_success else {}

    def _is_idle(self) -> bool:
        return not self._state().get("job_count")

    def _checkpoints(self) -> dict[str, str]:
        """Each name that a checkpoint goes by, with the one that does not change when hashed."""
        return {
            alias: each["model_name"]
            for each in self.get(f"{_API}/sd-models").json()
            for alias in (each["model_name"], each["title"], _HASH.sub("", each["title"]))
        }

    def _unknown_sampler(self, options: Mapping[str, Any]) -> str | None:
        if not (asked := options.get("sampler_name")):
            return None
        known = [each["name"] for each in self.get(f"{_API}/samplers").json()]
        return None if asked in known else f"it has no sampler {asked!r}, only {', '.join(known)}"


def _defaults(checkpoint: str, preset: str | None) -> dict[str, Any]:
    """The API's own CFG is 7, whatever the model. Forge's page gives Flux these."""
    if not (_FLUX.search(checkpoint) or (preset == "flux" and not _NOT_FLUX.search(checkpoint))):
        return {}
    return {"cfg_scale": 1} | ({"scheduler": "Simple"} if preset else {})


def _request(job: Job, checkpoint: str, start: Path | None) -> dict[str, Any]:
    options, size = job.recipe.options, diffusion_inputs.size_of(job)
    overrides = {**options.get("override_settings", {}), "sd_model_checkpoint": checkpoint}
    request = {
        "steps": 20,
        "seed": job.seed,
        **options,
        "prompt": diffusion_inputs.prompt_of(job, WEB_UI),
        "negative_prompt": diffusion_inputs.negative_of(job),
        "width": size[0],
        "height": size[1],
        "force_task_id": job.id,
        "override_settings": overrides,
        # Or the server would load two checkpoints for every picture.
        "override_settings_restore_afterwards": False,
    }
    if start:
        request |= {
            "init_images": [_encoded(diffusion_inputs.input_png(start, size))],
            "denoising_strength": diffusion_inputs.strength_of(job),
        }
    return request


def _encoded(picture: bytes) -> str:
    return base64.b64encode(picture).decode()


def _progress(task: Mapping[str, Any]) -> Progress:
    preview = base64.b64decode((task.get("live_preview") or "").rpartition(",")[2])
    return Progress(
        task.get("progress"), task.get("textinfo"), diffusion_inputs.small_preview(preview)
    )
