import json

from cueline.engines.comfy_workflows import default_workflow, filled


def exported(**changes):
    """As ComfyUI exports a workflow, with no marks."""
    values = {"prompt": "a cat", "negative": "", "seed": 1, "width": 512, "height": 512}
    graph = filled(default_workflow(from_picture=False), values | {"output": "x"}, {})
    graph["1"]["inputs"]["ckpt_name"] = "sd15.safetensors"
    return json.dumps(graph | changes)
