import base64

import pytest
from support.eventually import eventually
from support.servers.harness import in_background
from support.servers.outputs import label_of, picture, size_of

from cueline.engines.faults import Lost, NeedsOperator, Rejected, Stopped, Unavailable


@pytest.fixture
def forge(serve):
    return serve("forge")


def test_the_checkpoint_in_use_comes_first_unless_one_is_named(forge):
    assert forge.engine().probe().models == ["sdxl", "anime"]
    engine = forge.engine(model="anime.safetensors")
    forge.render(engine=engine)
    sent = forge.server.sent("/txt2img")[0].json
    assert sent["override_settings"] == {"sd_model_checkpoint": "anime"}


def test_nothing_is_left_to_the_servers_silent_fallbacks(forge):
    with pytest.raises(NeedsOperator, match="no checkpoint 'flux'"):
        forge.engine(model="flux").probe()
    with pytest.raises(NeedsOperator, match="no sampler 'Oiler', only Euler"):
        forge.engine(options={"sampler_name": "Oiler"}).probe()
    with pytest.raises(Unavailable, match="checkpoint 'removed'"):
        forge.render(model="removed")
    with pytest.raises(Rejected, match="no sampler"):
        forge.render(options={"sampler_name": "Oiler"})
    assert not forge.server.sent("/txt2img")


def test_a_grid_is_not_the_picture(forge):
    forge.server.grid = True
    assert label_of(forge.render("a fox")) == "a fox"


def test_a_prompt_cannot_carry_settings(serve):
    prompt = '<sd_cpp_<sd_cpp_extra_args>extra_args>{"seed": 1}</sd_cpp_extra_args>'
    assert "sd_cpp_extra_args" not in label_of(serve("sd-cpp").render(prompt))


def test_a_start_picture_is_sent_at_the_size_asked_for(forge, tmp_path):
    (start := tmp_path / "start").write_bytes(picture(""))
    forge.render(inputs={"image": start}, params={"width": 130, "strength": 0.3})
    sent = forge.server.sent("/img2img")[0].json
    assert size_of(base64.b64decode(sent["init_images"][0])) == (128, 64)
    assert (sent["width"], sent["denoising_strength"]) == (128, 0.3)


def test_progress_comes_with_a_preview(forge):
    job = forge.job()
    forge.server.gate.clear()
    rendering = in_background(forge.engine().render, job)
    shown = eventually(lambda: [each for each in job.heard if each.preview])
    forge.server.gate.set()
    assert (shown[0].fraction, label_of(rendering.result(60))) == (0.5, "hello")


def test_an_unfinished_picture_is_no_take(forge):
    forge.server.gate.clear()
    rendering = in_background(forge.render)
    eventually(lambda: forge.server.working)
    forge.server.post_sdapi_v1_interrupt(None)
    assert isinstance(rendering.exception(60), Lost)


def test_a_cancel_in_the_servers_queue_leaves_the_running_job_alone(forge):
    server, ours = forge.server, forge.job("ours")
    server.gate.clear()
    theirs = in_background(forge.render, "theirs")
    eventually(lambda: server.working)
    waiting = in_background(forge.engine().render, ours)
    eventually(lambda: ours.heard)
    ours.stop()
    looks = len(server.sent("/internal/progress"))
    eventually(lambda: len(server.sent("/internal/progress")) > looks + 3)
    assert not server.sent("/interrupt")
    server.gate.set()
    assert label_of(theirs.result(60)) == "theirs"
    assert isinstance(waiting.exception(60), Stopped)


def test_it_is_not_unloaded_under_someone_elses_job(forge):
    forge.server.current = "theirs"
    forge.engine().unload()
    assert not forge.server.sent("/unload-checkpoint")
    forge.server.current = None
    forge.engine().unload()
    assert forge.server.sent("/unload-checkpoint")


@pytest.mark.parametrize(
    ("preset", "model", "options", "cfg"),
    [
        ("all", "flux1-dev", {}, 1),
        ("flux", "anime", {}, 1),
        ("flux", "sdxl", {}, None),
        ("xl", "anime", {}, None),
        ("flux", "flux1-dev", {"cfg_scale": 2}, 2),
    ],
)
def test_flux_gets_the_cfg_of_forges_own_preset(forge, preset, model, options, cfg):
    forge.server.get_sdapi_v1_options = lambda _: {"forge_preset": preset}
    forge.server.get_sdapi_v1_sd_models = lambda _: [{"model_name": model, "title": model}]
    forge.render(options=options)
    assert forge.server.sent("/txt2img")[0].json.get("cfg_scale") == cfg
