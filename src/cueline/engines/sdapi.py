"""Pictures from `/sdapi/v1`: Forge, AUTOMATIC1111 and stable-diffusion.cpp."""

import base64
import json
import re
import threading
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from cueline.core.renders.recipes import Offer
from cueline.engines import diffusion_inputs
from cueline.engines.capabilities import IMAGE_TO_IMAGE, ImageEngine
from cueline.engines.faults import EngineFault, Lost, NeedsOperator, Rejected, Unavailable
from cueline.engines.job import Job, Progress
from cueline.engines.prompt_syntax import WEB_UI
from cueline.engines.remote import Remote

POLL_SECONDS = 0.25

_API = "/sdapi/v1"
# stable-diffusion.cpp has no progress, interrupt or unload.
_ABSENT = (404, 405)
_FLUX = re.compile("flux|schnell", re.IGNORECASE)
_NOT_FLUX = re.compile("sd|xl|pony|v1-5", re.IGNORECASE)


class SdApi(Remote, ImageEngine):
    url: str = "http://127.0.0.1:7860"

    def offer(self) -> Offer:
        return Offer([self.model] if self.model else [], None, [IMAGE_TO_IMAGE], self.options)

    def inspect(self) -> Offer:
        checkpoints = self._checkpoints()
        if not checkpoints:
            raise NeedsOperator("it has no checkpoint")
        if self.model and self.model not in checkpoints:
            raise NeedsOperator(f"it has no checkpoint {self.model!r}; correct model")
        if problem := self._unknown_sampler(self.options):
            raise NeedsOperator(problem)
        first = self.model or checkpoints.get(
            self.get(f"{_API}/options").json().get("sd_model_checkpoint")
        )
        models = list(dict.fromkeys(filter(None, [first, *checkpoints.values()])))
        return Offer(models, None, [IMAGE_TO_IMAGE], self.options)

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
        path = f"{_API}/img2img" if "image" in job.inputs else f"{_API}/txt2img"
        preset = self.get(f"{_API}/options").json().get("forge_preset")
        result = self._watched(job, path, _defaults(checkpoint, preset) | _request(job, checkpoint))
        state = self._state()
        if state.get("interrupted") or state.get("skipped"):
            raise Lost("it was interrupted at the server")
        first = json.loads(result.get("info") or "{}").get("index_of_first_image", 0)
        return base64.b64decode(result["images"][first].rpartition(",")[2])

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
            for alias in (each["model_name"], each["title"], re.sub(r" \[\w+]$", "", each["title"]))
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


def _request(job: Job, checkpoint: str) -> dict[str, Any]:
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
    if start := job.inputs.get("image"):
        encoded = base64.b64encode(diffusion_inputs.input_png(start, size)).decode()
        request |= {
            "init_images": [encoded],
            "denoising_strength": diffusion_inputs.strength_of(job),
        }
    return request


def _progress(task: Mapping[str, Any]) -> Progress:
    preview = base64.b64decode((task.get("live_preview") or "").rpartition(",")[2])
    return Progress(
        task.get("progress"), task.get("textinfo"), diffusion_inputs.small_preview(preview)
    )
