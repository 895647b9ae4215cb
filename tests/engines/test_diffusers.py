"""The tests that draw need the `diffusers` extra, and are skipped without it."""

import json
from dataclasses import replace

import pytest
from PIL import Image

from cueline import Job, Recipe
from cueline.engines import diffusers as adapter
from cueline.engines.diffusers import Diffusers
from cueline.engines.faults import NeedsOperator, Rejected, Stopped
from cueline.errors import ConfigError
from cueline.media.probe import decode
from cueline.testing import EngineConformance

RECIPE = Recipe(
    "image", {"prompt": "a", "width": 64, "height": 32}, options={"num_inference_steps": 4}
)


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    """A Stable Diffusion pipeline with a few thousand random weights."""
    diffusers, transformers = pytest.importorskip("diffusers"), pytest.importorskip("transformers")
    folder = tmp_path_factory.mktemp("tiny")
    words = {"<|startoftext|>": 0, "<|endoftext|>": 1, "a</w>": 2}
    (folder / "vocab.json").write_text(json.dumps(words))
    (folder / "merges.txt").write_text("#version: 0.2\n")
    sizes = {"hidden_size": 8, "intermediate_size": 8, "num_attention_heads": 1}
    config = transformers.CLIPTextConfig(
        vocab_size=3, num_hidden_layers=1, bos_token_id=0, eos_token_id=1, **sizes
    )
    diffusers.StableDiffusionPipeline(
        vae=diffusers.AutoencoderKL(
            down_block_types=["DownEncoderBlock2D"] * 4,
            up_block_types=["UpDecoderBlock2D"] * 4,
            block_out_channels=[2] * 4,
            norm_num_groups=1,
        ),
        unet=diffusers.UNet2DConditionModel(
            sample_size=64,
            down_block_types=["DownBlock2D", "CrossAttnDownBlock2D"],
            up_block_types=["CrossAttnUpBlock2D", "UpBlock2D"],
            block_out_channels=[4, 8],
            layers_per_block=1,
            norm_num_groups=1,
            cross_attention_dim=8,
            attention_head_dim=1,
        ),
        text_encoder=transformers.CLIPTextModel(config),
        tokenizer=transformers.CLIPTokenizer.from_pretrained(folder, model_max_length=77),
        scheduler=diffusers.DDIMScheduler(steps_offset=1, clip_sample=False),
        safety_checker=None,
        feature_extractor=None,
        requires_safety_checker=False,
    ).save_pretrained(folder / "pipeline")
    return folder / "pipeline"


@pytest.fixture
def loaded(tiny):
    engine = Diffusers(path=tiny, device="cpu")
    engine.load(Job(RECIPE))
    return engine


class TestDiffusers(EngineConformance):
    @pytest.fixture
    def engine(self, tiny):
        return Diffusers(path=tiny, device="cpu", options={"num_inference_steps": 2})


def test_a_seed_decides_the_picture(loaded):
    first = loaded.render(Job(RECIPE))
    assert (decode(first).width, decode(first).height) == (64, 32)
    assert first == loaded.render(Job(RECIPE)) != loaded.render(Job(replace(RECIPE, seed=1)))


def test_a_stop_is_heeded_at_the_next_step(loaded):
    heard = []
    job = Job(RECIPE, report=lambda progress: (heard.append(progress.fraction), job.stop()))
    with pytest.raises(Stopped):
        loaded.render(job)
    assert heard == [0.25]


def test_the_weights_keep_the_precision_that_was_asked_for(tiny):
    engine = Diffusers(path=tiny, device="cpu", dtype="bfloat16")
    engine.load(Job(RECIPE))
    engine.render(Job(RECIPE))
    assert str(engine._pipeline.unet.dtype) == "torch.bfloat16"


def test_a_misspelt_option_is_not_ignored(loaded):
    with pytest.raises(Rejected, match="no option 'steps'"):
        loaded.render(Job(replace(RECIPE, options={"steps": 4})))


def test_it_says_what_is_missing(monkeypatch, tmp_path):
    with pytest.raises(ConfigError, match="needs a model"):
        Diffusers()
    monkeypatch.setattr(adapter, "find_spec", lambda _name: None)
    with pytest.raises(NeedsOperator, match=r"pip install '\.\[diffusers\]'"):
        Diffusers(model="any").probe()
    monkeypatch.setattr(adapter, "find_spec", bool)
    with pytest.raises(NeedsOperator, match=r"no model_index\.json"):
        Diffusers(path=tmp_path).probe()


@pytest.mark.parametrize("controlled", [False, True], ids=["start picture", "ControlNet"])
def test_a_guide_changes_the_picture(tiny, loaded, tmp_path, controlled):
    import torch
    from diffusers import ControlNetModel

    net = ControlNetModel.from_unet(loaded._pipeline.unet)
    # A new ControlNet is all zeros where it joins the model.
    for weights in net.parameters():
        torch.nn.init.normal_(weights, std=0.3)
    net.save_pretrained(tmp_path / "net")
    nets = {"sketch": str(tmp_path / "net")} if controlled else {}
    engine = Diffusers(path=tiny, device="cpu", controlnets=nets)
    engine.load(Job(RECIPE))

    def drawn(colour):
        Image.new("RGB", (64, 32), colour).save(sketch := tmp_path / "sketch.png")
        return engine.render(Job(replace(RECIPE, features=("guides",)), {"sketch": sketch}))

    assert drawn("white") == drawn("white") != drawn("black")
    assert engine.render(Job(RECIPE)) == loaded.render(Job(RECIPE))
