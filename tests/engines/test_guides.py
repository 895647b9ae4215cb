"""The stage's guides, from a document to each server.

Set `CUELINE_TEST_COMFYUI` to the address of a ComfyUI of your own to try a real one too.
"""

import base64
import io
import json
import os

import pytest
from PIL import Image, ImageChops, ImageOps
from support.servers.comfy import node
from support.stage import StageHere

from cueline.apps.comic.paste_up import PasteUp
from cueline.core.renders.slots import contents
from cueline.engines.comfyui import ComfyUI
from cueline.engines.faults import NeedsOperator
from cueline.engines.guides import GUIDE_NAMES
from cueline.testing import ScriptedEngine, Stepper

DOCUMENTS = {
    "panel": (
        "tide.txt",
        "Page 1\nPanel 1. In the kitchen.\nMARA: Tea?\n",
        "page 1 panel 1",
        "proof",
    ),
    "shot": ("tide.fountain", "INT. KITCHEN - DAY\n\nMARA waves.\n", "scene 1 shot 1", "frame"),
}


@pytest.fixture(params=DOCUMENTS)
def draw(request, open_workspace, tmp_path):
    """Renders one picture with an engine, and returns its item and its slot's contents."""
    file, script, target, slot = DOCUMENTS[request.param]
    opened = {}

    def draw(engine, *, guides):
        if not opened:
            engines = {"stage": StageHere(), "paste-up": PasteUp(), "artist": engine}
            opened["workspace"] = open_workspace(engines=engines)
            (tmp_path / file).write_text(script)
            opened["workspace"].import_file(tmp_path / file)
        workspace = opened["workspace"]
        with workspace.edit("tide") as editor:
            editor.change("", {"guides": guides})
            editor.render(target, slot)
        Stepper(workspace).drain()
        item = workspace.document("tide").item(target)
        draw.picture = lambda take: Image.open(workspace.path(take)).convert("RGB")
        return item, contents(item, slot)

    return draw


def stitching(folder):
    """A workflow that needs no weights: it saves the three guides side by side."""
    graph = {name: node("LoadImage", image=f"${name}") for name in GUIDE_NAMES}
    join = {"direction": "right", "match_image_size": False, "spacing_width": 0}
    join["spacing_color"] = "white"
    graph["two"] = node("ImageStitch", image1=["sketch", 0], image2=["pose", 0], **join)
    graph["all"] = node("ImageStitch", image1=["two", 0], image2=["depth", 0], **join)
    graph["save"] = node("SaveImage", images=["all", 0], filename_prefix="guides")
    plain = {"1": node("EmptyImage", width=64, height=64, batch_size=1, color=0)}
    plain["2"] = node("SaveImage", images=["1", 0], filename_prefix="plain")
    for name, each in (("guided", graph), ("plain", plain)):
        (folder / f"{name}.json").write_text(json.dumps(each))
    return {"workflow": folder / "plain.json", "guide_workflow": folder / "guided.json"}


def guides_of(draw, item):
    return [draw.picture(item.take(f"{name}_guide")) for name in GUIDE_NAMES]


def opened(data):
    return Image.open(io.BytesIO(data)).convert("RGB")


def same(one, other):
    return one.size == other.size and not ImageChops.difference(one, other).getbbox()


def test_guides_reach_an_engine_only_while_they_are_on(draw):
    artist = ScriptedEngine("image", features=["guides"])
    item, plain = draw(artist, guides=False)
    assert (plain.plan.inputs, plain.plan.features, item.takes("pose_guide")) == ({}, (), [])

    item, guided = draw(artist, guides=True)
    assert guided.fresh and guided.plan.params == plain.plan.params
    assert guided.plan.inputs == {n: item.take(f"{n}_guide").sha256 for n in GUIDE_NAMES}
    size = guided.plan.params["width"], guided.plan.params["height"]
    assert {each.size for each in guides_of(draw, item)} == {size}
    assert len(set(guided.plan.inputs.values())) == 3

    assert draw(artist, guides=False)[1].take == plain.take
    assert len(artist.rendered) == 2


def test_comfyui_gets_each_guide_at_its_mark(draw, serve, tmp_path):
    comfy = serve("comfyui")
    item, held = draw(comfy.engine(**stitching(tmp_path)), guides=True)
    sent = [opened(data) for name, data in comfy.server.files.items() if "cueline-" in name]
    assert held.fresh and len(sent) == 3
    assert all(any(same(each, guide) for each in sent) for guide in guides_of(draw, item))


def test_a_workflow_with_guides_must_be_named_as_one(serve, tmp_path):
    files = stitching(tmp_path)
    with pytest.raises(NeedsOperator, match="give it as guide_workflow"):
        serve("comfyui").engine(workflow=files["guide_workflow"]).probe()
    with pytest.raises(NeedsOperator, match=r"write \$sketch, \$pose or \$depth"):
        serve("comfyui").engine(guide_workflow=files["workflow"]).probe()


def test_plain_comfyui_starts_from_the_sketch(draw, serve):
    comfy = serve("comfyui")
    item, held = draw(comfy.engine(model="sdxl.safetensors"), guides=True)
    [sent] = [opened(data) for name, data in comfy.server.files.items() if "cueline-" in name]
    assert held.fresh and same(sent, guides_of(draw, item)[0])


@pytest.mark.skipif(not os.environ.get("CUELINE_TEST_COMFYUI"), reason="needs a real ComfyUI")
def test_a_real_comfyui_gets_every_pixel(draw, tmp_path):
    engine = ComfyUI(url=os.environ["CUELINE_TEST_COMFYUI"], **stitching(tmp_path))
    item, held = draw(engine, guides=True)
    returned = draw.picture(held.take)
    for index, guide in enumerate(guides_of(draw, item)):
        part = returned.crop((guide.width * index, 0, guide.width * (index + 1), guide.height))
        # ComfyUI passes pixels through floating point.
        assert max(high for _, high in ImageChops.difference(part, guide).getextrema()) <= 1


def test_forge_gets_a_unit_for_each_controlnet(draw, serve):
    forge = serve("forge")
    engine = forge.engine(controlnets={"sketch": "lineart", "pose": "openpose [5d2f1c0a]"})
    item, held = draw(engine, guides=True)
    sketch, pose, _ = guides_of(draw, item)
    [units] = forge.server.guided
    assert held.fresh and list(units) == ["lineart [9b7e44d1]", "openpose [5d2f1c0a]"]
    lines, bones = (opened(base64.b64decode(each)) for each in units.values())
    assert same(lines, ImageOps.invert(sketch)) and same(bones, pose)


@pytest.mark.parametrize(
    ("name", "said"), [("forge", "no ControlNet model 'zoe'"), ("sd-cpp", "has no ControlNet;")]
)
def test_a_missing_controlnet_is_not_passed_over(serve, name, said):
    with pytest.raises(NeedsOperator, match=said):
        serve(name).engine(controlnets={"depth": "zoe"}).probe()
