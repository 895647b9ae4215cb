import json

import pytest
from support.eventually import eventually
from support.servers.comfy import NodeError, exported, exported_video, node
from support.servers.harness import in_background
from support.servers.outputs import label_of, picture, size_of

from cueline.engines.comfy_outputs import result
from cueline.engines.comfy_workflows import filled, marked
from cueline.engines.faults import Lost, NeedsOperator, Rejected, Stopped
from cueline.errors import ConfigError


@pytest.fixture
def comfy(serve):
    return serve("comfyui")


@pytest.fixture
def saved(tmp_path):
    def save(graph, name="look.json", encoding="utf-8"):
        (tmp_path / name).write_text(json.dumps(graph), encoding)
        return tmp_path / name

    return save


def submitted(comfy):
    graph = comfy.server.sent("/prompt")[-1].json["prompt"]
    return {key: each["inputs"] for key, each in graph.items()}


def test_the_default_workflow_takes_any_checkpoint_and_the_options(comfy):
    engine = comfy.engine(model="sdxl.safetensors", options={"steps": 4})
    assert engine.probe().models == ["sdxl.safetensors", "sd15.safetensors"]
    assert label_of(comfy.render("a fox", engine=engine)) == "a fox"
    assert submitted(comfy)["1"]["ckpt_name"] == "sdxl.safetensors"
    assert submitted(comfy)["5"]["steps"] == 4


def test_a_start_picture_is_uploaded(comfy, tmp_path):
    (start := tmp_path / "start").write_bytes(picture(""))
    comfy.render(inputs={"image": start}, params={"strength": 0.4})
    assert size_of(comfy.server.files[submitted(comfy)["8"]["image"]]) == (64, 64)
    assert submitted(comfy)["5"]["denoise"] == 0.4


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_an_export_works_unchanged(comfy, saved, encoding):
    engine = comfy.engine(workflow=saved(exported(), encoding=encoding))
    job = comfy.job("costs $seed", engine=engine, params={"negative": "blur", "width": 640})
    engine.render(job)
    sent = submitted(comfy)
    assert (sent["40"]["text"], sent["41"]["text"]) == ("costs $seed", "watermark, blur")
    assert (sent["9"]["seed"], sent["7"]["width"], job.recipe.model) == (job.seed, 640, "look")


def test_marks_outrank_what_would_be_found():
    graph = exported()
    graph["40"]["inputs"]["text"] = "ink sketch, $prompt, $5"
    graph["41"]["inputs"]["text"] = "$prompt"
    sent = filled(marked(graph), {"prompt": "a fox"}, {})
    assert [sent[key]["inputs"]["text"] for key in ("40", "41")] == [
        "ink sketch, a fox, $5",
        "a fox",
    ]


def test_a_fixed_size_leaves_an_upscaler_alone(comfy, saved):
    graph = exported() | {"1": node("ImageScale", width=2048)}
    comfy.render(engine=comfy.engine(workflow=saved(graph), options={"width": 768}))
    assert [submitted(comfy)[key]["width"] for key in "71"] == [768, 2048]


def test_a_negative_made_from_the_prompt_does_not_replace_it():
    graph = exported() | {"41": node("ConditioningZeroOut", conditioning=["40", 0])}
    assert marked(graph)["40"]["inputs"]["text"] == "$prompt"


def test_a_prompt_held_in_a_node_of_its_own_is_found():
    graph = exported() | {"1": node("PrimitiveStringMultiline", value="a fox")}
    graph["40"]["inputs"]["text"] = ["1", 0]
    assert marked(graph)["1"]["inputs"]["value"] == "$prompt"


def joined(graph, first, second):
    graph["1"] = node("StringConcatenate", string_a=first, string_b=second, delimiter=", ")
    graph["40"]["inputs"]["text"] = ["1", 0]
    return graph


def test_a_prompt_that_is_built_is_placed_only_where_that_is_sure():
    sure = marked(joined(exported_video(), "", "a fox"), from_picture=True)["1"]["inputs"]
    assert sure == {"string_a": "", "string_b": "$prompt", "delimiter": ", "}
    with pytest.raises(ValueError, match=r"Write \$prompt"):
        marked(joined(exported_video(), "ink", "a fox"), from_picture=True)
    assert marked(joined(exported(), "ink", "$prompt"))["1"]["inputs"]["string_a"] == "ink"


def test_a_size_or_seed_that_is_a_link_is_set():
    graph = exported() | {key: node("PrimitiveInt", value=512) for key in "123"}
    graph["7"]["inputs"] |= {"width": ["1", 0], "height": ["2", 0]}
    graph["9"]["inputs"]["seed"] = ["3", 0]
    placed = marked(graph)
    assert [placed[key]["inputs"]["value"] for key in "12"] == ["$width", "$height"]
    assert placed["9"]["inputs"]["seed"] == "$seed"
    graph["7"]["inputs"]["height"] = ["1", 0]
    assert marked(graph)["7"]["inputs"] == {"width": "$width", "height": "$height", "batch_size": 1}


@pytest.mark.parametrize("negative", [["41", 0], ["40", 0]])
def test_the_negative_never_reaches_the_positive_encoder(negative):
    words = {"clip_l": "ink sketch", "t5xxl": "$prompt"}
    graph = exported() | {
        "40": node("CLIPTextEncodeFlux", **words),
        "41": node("ConditioningZeroOut", conditioning=["40", 0]),
    }
    graph["9"]["inputs"]["negative"] = negative
    assert marked(graph)["40"]["inputs"] == words


def test_what_a_detector_looks_for_is_not_the_prompt():
    graph = exported() | {"1": node("GroundingDinoSAMSegment", prompt="face")}
    assert marked(graph)["1"]["inputs"]["prompt"] == "face"


@pytest.mark.parametrize("order", [("21", "3"), ("3", "21")])
def test_the_take_is_the_file_saved_furthest_down(order):
    graph = exported() | {"2": node("Upscale", image=["20", 0]), "3": node("Save", images=["2", 0])}
    outputs = {key: {"images": [{"filename": f"{key}.png", "type": "output"}]} for key in order}
    assert result(graph, outputs, "image")["filename"] == "3.png"


def test_an_animated_picture_is_saved_as_a_clip(comfy, saved, tmp_path):
    (frame := tmp_path / "frame").write_bytes(picture(""))
    saver = node("SaveAnimatedWEBP", filename_prefix="x", fps=16, quality=90, images=["20", 0])
    engine = comfy.engine(capability="video", workflow=saved(exported_video() | {"21": saver}))
    assert comfy.render(engine=engine, inputs={"image": frame})
    assert submitted(comfy)["21"].keys() == {"images", "filename_prefix", "codec", "fps", "crf"}


def test_a_key_in_a_workflow_is_sent_and_never_kept(comfy, saved):
    engine = comfy.engine(workflow=saved(exported() | {"1": node("Hosted", api_key="sk-1")}))
    assert "sk-1" not in json.dumps(engine.probe().options)
    comfy.render(engine=engine)
    assert submitted(comfy)["1"]["api_key"] == "sk-1"


@pytest.mark.parametrize(
    ("model", "width"), [("sd15.safetensors", 768), ("sdxl.safetensors", 1280)]
)
def test_a_small_model_draws_at_a_size_that_it_knows(comfy, model, width):
    comfy.render(model=model, params={"width": 1280, "height": 720})
    assert submitted(comfy)["4"]["width"] == width


def test_a_picture_of_the_workflows_own_is_kept():
    graph = exported() | {"1": node("LoadImage", image="style.png")}
    assert marked(graph)["1"]["inputs"]["image"] == "style.png"


def test_a_document_keeps_its_workflow_when_the_file_changes(comfy, saved):
    engine = comfy.engine(workflow=saved(graph := exported()))
    job = comfy.job(engine=engine)
    graph["9"]["inputs"]["steps"] = 50
    saved(graph)
    engine.render(job)
    assert submitted(comfy)["9"]["steps"] == 20
    assert comfy.job(engine=engine).recipe.hash != job.recipe.hash


def test_a_clip_starts_from_its_frame(comfy, saved, tmp_path):
    (frame := tmp_path / "frame").write_bytes(picture(""))
    engine = comfy.engine(capability="video", workflow=saved(exported_video()))
    assert b"ftyp" in comfy.render("it runs", engine=engine, inputs={"image": frame})
    sent = submitted(comfy)
    assert (sent["40"]["text"], sent["41"]["text"]) == ("it runs", "watermark, ")
    assert sent["5"]["image"] in comfy.server.files
    with pytest.raises(ConfigError, match="needs a workflow"):
        comfy.engine(capability="video")


def test_references_have_a_workflow_of_their_own(comfy, saved, tmp_path):
    (face := tmp_path / "face").write_bytes(picture(""))
    faces = {key: node("LoadImage", image=f"$reference{key}") for key in "12"}
    engine = comfy.engine(reference_workflow=saved(exported() | faces))
    assert "references" in engine.probe().features
    comfy.render(engine=engine, inputs={"reference-1": face})
    assert submitted(comfy)["1"]["image"] == submitted(comfy)["2"]["image"] != "$reference1"
    comfy.render(engine=engine)
    assert "ckpt_name" in submitted(comfy)["1"]


@pytest.mark.parametrize(
    ("graph", "cause"),
    [
        ({"nodes": [], "links": []}, r"UI format.*Export \(API\)"),
        ([1, 2], "not in the API format"),
        ({"1": {"inputs": {}}}, "not in the API format"),
        ({"1": node("Custom", seed=1)}, r"write \$prompt in look.json"),
        (
            exported() | {"7": node("LatentFromPreset", preset="wide")},
            r"write \$width in look.json.*or give the width and height",
        ),
        (exported() | {"9": node("OddSampler", positive=["40", 0])}, r"write \$seed"),
        (exported() | {"21": node("SaveAnimatedWEBP", images=["20", 0])}, "saves no image"),
        ({"1": node("DualCLIPLoader", clip_name2="t5")}, "clip_name2 't5' is not installed"),
        ({"1": node("Loop", image=["1", 0])}, "circle"),
        ({"1": node("Rare")}, "needs the node Rare"),
        ({"1": node("CheckpointLoader", ckpt_name="gone.ckpt")}, "'gone.ckpt' is not installed"),
        ({"1": node("LoadImage", image="$image")}, "give it as image_workflow"),
        ({"1": node("Note", text="x" * 300_000)}, "over 256 KB"),
    ],
)
def test_a_bad_workflow_is_never_offered(comfy, saved, graph, cause):
    comfy.server.missing_nodes = ["Rare"]
    with pytest.raises(NeedsOperator, match=cause):
        comfy.engine(workflow=saved(graph)).probe()


def test_what_is_missing_is_named(comfy, tmp_path):
    with pytest.raises(NeedsOperator, match=r"cannot read the workflow .*gone.json"):
        comfy.engine(workflow=tmp_path / "gone.json").probe()
    with pytest.raises(NeedsOperator, match="no checkpoint 'flux', only sd15"):
        comfy.engine(model="flux").probe()
    comfy.server.checkpoints = ()
    with pytest.raises(NeedsOperator, match="install one"):
        comfy.engine().probe()


@pytest.mark.parametrize("more", [{}, {"99": node("SaveImage", filename_prefix="other")}])
def test_a_refused_node_is_named_even_beside_a_good_output(comfy, saved, more):
    engine = comfy.engine(workflow=saved(exported() | more), options={"steps": 0})
    comfy.server.gate.clear()
    with pytest.raises(Rejected, match=r"KSampler \(node 9\): Value 0 smaller"):
        comfy.render(engine=engine)
    assert not (comfy.server.queue.running or comfy.server.queue.pending)


def test_a_damaged_checkpoint_is_not_the_renders_fault(comfy):
    comfy.server.faults.append(NodeError("CheckpointLoaderSimple", "header too large"))
    with pytest.raises(NeedsOperator, match="header too large"):
        comfy.render()


def test_progress_comes_with_a_preview(comfy):
    comfy.engine().render(job := comfy.job())
    assert [each.fraction for each in job.heard if each.preview] == [0.5]


def test_it_works_through_a_proxy_that_passes_no_socket(comfy):
    comfy.server.get_ws = None
    assert label_of(comfy.render("a fox")) == "a fox"


@pytest.mark.parametrize("cancelled", ["running", "waiting"])
def test_a_cancel_stops_that_job_only(comfy, cancelled):
    server, jobs = comfy.server, {text: comfy.job(text) for text in ("running", "waiting")}
    server.gate.clear()
    renders = {"running": in_background(comfy.engine().render, jobs["running"])}
    eventually(lambda: server.working)
    renders["waiting"] = in_background(comfy.engine().render, jobs["waiting"])
    eventually(lambda: server.queue.pending)
    jobs[cancelled].stop()
    assert isinstance(renders.pop(cancelled).exception(60), Stopped)
    server.gate.set()
    ((other, rendering),) = renders.items()
    assert (label_of(rendering.result(60)), server.ran) == (other, [other])


def test_an_interruption_at_the_server_is_a_loss(comfy):
    comfy.server.gate.clear()
    rendering = in_background(comfy.render)
    eventually(lambda: comfy.server.working)
    comfy.server.queue.interrupted = True
    assert isinstance(rendering.exception(60), Lost)


def test_a_cached_result_is_not_fetched_under_a_name_that_was_reused(comfy):
    comfy.render("a fox")
    comfy.server.files.clear()
    comfy.render("a hen")
    assert label_of(comfy.render("a fox")) == "a fox"
