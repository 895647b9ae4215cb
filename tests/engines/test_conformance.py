"""Every engine that ships passes the suite that others' engines are given."""

import json

import pytest
from support.servers.comfy import exported_video
from support.voices import kokoro_folder

from cueline.engines.base import Sample
from cueline.engines.capabilities import SpeechEngine, TextEngine
from cueline.engines.faults import Failed
from cueline.errors import InvalidInput
from cueline.plugins import load_plugin, plugin_names
from cueline.testing import EngineConformance, ScriptedEngine
from cueline.testing.scripted import stand_in


class TestRemoteEngines(EngineConformance):
    @pytest.fixture
    def engine(self, service, monkeypatch):
        monkeypatch.setenv("SERVICE_KEY", "sk-conform")
        service.server.key = "Bearer sk-conform"
        return service.engine(api_key_env="SERVICE_KEY", concurrency=2)


class TestComfyVideo(EngineConformance):
    @pytest.fixture
    def engine(self, serve, tmp_path):
        (workflow := tmp_path / "wan.json").write_text(json.dumps(exported_video()))
        return serve("comfyui").engine(capability="video", workflow=workflow)


class TestBuiltInEngines(EngineConformance):
    @pytest.fixture(params=plugin_names("default_engines"))
    def engine(self, request):
        settings = {"folder": kokoro_folder()} if request.param == "kokoro" else {}
        return load_plugin("default_engines", request.param)(**settings)


class TestScriptedEngine(EngineConformance):
    @pytest.fixture
    def engine(self):
        return ScriptedEngine()


class NotSound(SpeechEngine):
    def render(self, job):
        return b"<html>"


class AnyVoice(SpeechEngine):
    def offer(self):
        return ScriptedEngine(voices=["only"]).offer()

    def render(self, job):
        return stand_in(job)


class Percentages(TextEngine):
    def render(self, job):
        job.progress(50)
        return "done"


class Meddling(TextEngine):
    def sample(self):
        return Sample({"prompt": "a", "stops": []})

    def render(self, job):
        job.params["stops"].append(".")
        return "done"


class SingleUse(TextEngine):
    def unload(self):
        self.render = ScriptedEngine(otherwise=Failed("no model")).render

    def render(self, job):
        return "done"


@pytest.mark.parametrize(
    ("faulty", "check", "error"),
    [
        (NotSound, "test_it_takes_any_text_as_text", InvalidInput),
        (AnyVoice, "test_it_does_what_it_offers", AssertionError),
        (Percentages, "test_its_progress_is_a_fraction", AssertionError),
        (Meddling, "test_it_leaves_its_recipe_and_inputs_alone", AssertionError),
        (SingleUse, "test_it_renders_again_after_an_unload", Failed),
    ],
)
def test_the_suite_catches_a_faulty_engine(faulty, check, error, tmp_path):
    with pytest.raises(error):
        getattr(EngineConformance(), check)(faulty(), tmp_path)
