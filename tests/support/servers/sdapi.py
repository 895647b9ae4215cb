"""`/sdapi/v1` as stable-diffusion.cpp serves it, and as Forge does."""

import base64
import json
import threading

from support.servers.base import Server
from support.servers.outputs import picture


def encoded(label):
    return base64.b64encode(picture(label)).decode()


class SdCpp(Server):
    checkpoints = ("sdxl",)

    def get_sdapi_v1_sd_models(self, _request):
        return [{"title": name, "model_name": name} for name in self.checkpoints]

    def get_sdapi_v1_options(self, request):
        return {"sd_model_checkpoint": self.get_sdapi_v1_sd_models(request)[-1]["title"]}

    def get_sdapi_v1_samplers(self, _request):
        return [{"name": "Euler", "aliases": ["k_euler"], "options": {}}]

    def post_sdapi_v1_txt2img(self, request):
        return self.work() or {"images": [encoded(request.json["prompt"])], "info": "{}"}

    def post_sdapi_v1_img2img(self, request):
        assert request.json["init_images"]
        return self.post_sdapi_v1_txt2img(request)


class Forge(SdCpp):
    """Progress and interrupt are global, and an interrupted job is a 200."""

    checkpoints = ("anime", "sdxl")

    def __init__(self):
        self.current, self.pending, self.interrupted, self.stopped = None, set(), False, []
        self.grid, self.guided = False, []
        self._turn = threading.Lock()
        super().__init__()

    def get_sdapi_v1_sd_models(self, _request):
        return [
            {"title": f"{n}.safetensors [6ce0161689]", "model_name": n} for n in self.checkpoints
        ]

    def post_sdapi_v1_txt2img(self, request):
        asked = request.json
        if units := asked.get("alwayson_scripts", {}).get("controlnet", {}).get("args"):
            # A unit with a model that it does not list is passed over.
            listed = self.get_controlnet_model_list(request)["model_list"]
            self.guided.append({u["model"]: u["image"] for u in units if u["model"] in listed})
        self.pending.add(task := asked["force_task_id"])
        with self._turn:
            self.current, self.interrupted = task, False
            self.pending.remove(task)
            try:
                fault = self.work(lambda: self.interrupted)
            finally:
                self.current = None
            if self.interrupted:
                self.stopped.append(asked["prompt"])
            images = ["grid"] * self.grid + ["unfinished" if self.interrupted else asked["prompt"]]
        info = json.dumps({"index_of_first_image": int(self.grid)})
        return fault or {"images": [encoded(label) for label in images], "info": info}

    def get_controlnet_model_list(self, _request):
        return {"model_list": ["None", "lineart [9b7e44d1]", "openpose [5d2f1c0a]"]}

    def post_internal_progress(self, request):
        task = request.json["id_task"]
        if task != self.current:
            return {"active": False, "queued": task in self.pending, "id_live_preview": -1}
        fresh = request.json["id_live_preview"] != 1
        preview = f"data:image/png;base64,{encoded('preview')}" if fresh else None
        shown = {"progress": 0.5, "live_preview": preview, "id_live_preview": 1}
        return {"active": True, "queued": False, **shown}

    def get_sdapi_v1_progress(self, _request):
        running = int(self.current is not None)
        return {"state": {"interrupted": self.interrupted, "skipped": False, "job_count": running}}

    def post_sdapi_v1_interrupt(self, _request):
        self.interrupted = True
        return {}

    def post_sdapi_v1_unload_checkpoint(self, _request):
        return {}

    def post_sdapi_v1_reload_checkpoint(self, _request):
        return {}
