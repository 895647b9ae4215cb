"""Setting engines up: the text of cueline.toml, forms, workflows, servers nearby, and who may."""

import tomllib
from contextlib import ExitStack
from importlib.resources import files

import httpx
import pytest
from support.eventually import eventually
from support.pilot import import_script
from support.servers.base import Server
from support.servers.chatterbox import ChatterboxServer
from support.servers.comfy import Comfy
from support.servers.harness import ASKS, ask
from support.servers.openai import Kokoro, LlamaCpp
from support.servers.sdapi import Forge
from support.workflows import exported

from cueline.engines.comfy_graph import node
from cueline.engines.roster import default_names
from cueline.errors import ConfigError, Conflict, InvalidInput
from cueline.services.engine_setup.config_text import with_engine
from cueline.services.engine_setup.forms import form_of, value_of
from cueline.services.engine_setup.nearby import look, ports_to_try
from cueline.services.engine_setup.workflows import WorkflowFile, preview
from cueline.web.server import serving

WRITTEN = """\
# Mine.
[engines.a]  # the loft
type = "sdapi"
# It moved.
model = "old"  # for now
options = { steps = 25 }

# [engines.spare]
# type = "comfyui"

[peers.home]
token_env = "HOME_TOKEN"

[engines.b]
type = "sdapi"

[engines.b.options]
steps = 4  # quick

# The end.
"""
A = {"type": "sdapi", "model": "old", "options": {"steps": 25}}


@pytest.mark.parametrize(
    ("name", "table", "old", "new"),
    [
        ("a", A | {"model": "new"}, '"old"  # for', '"new"  # for'),
        ("a", A | {"enabled": False}, "25 }\n", "25 }\nenabled = false\n"),
        ("a", A | {"options": {"steps": 9}}, "steps = 25", "steps = 9"),
        ("a", {"type": "sdapi", "model": "old"}, "options = { steps = 25 }\n", ""),
        ("b", {"type": "sdapi", "options": {"steps": 8}}, "4  # quick", "8  # quick"),
        ("c", {"type": "sdapi"}, "end.\n", 'end.\n\n[engines.c]\ntype = "sdapi"\n'),
    ],
)
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_a_change_touches_only_its_own_lines(name, table, old, new, ending):
    changed = with_engine(WRITTEN.replace("\n", ending), name, table)
    assert changed == WRITTEN.replace(old, new).replace("\n", ending)


@pytest.mark.parametrize("name", ["a", "b"])
def test_removing_an_engine_keeps_the_comments_around_it(name):
    changed = with_engine(WRITTEN, name, None)
    assert set(tomllib.loads(changed)["engines"]) == {"a", "b"} - {name}
    assert {line for line in WRITTEN.split("\n") if line[:1] == "#"} <= set(changed.split("\n"))


@pytest.mark.parametrize(
    "text",
    [
        'engines.a.type = "sdapi"',
        '[engines]\na = { type = "sdapi" }',
        '[engines.a]\ntype = "sdapi"\noptions.steps = 3\noptions.cfg = 1',
        '[engines.a]\ntype = "sdapi"\n[engines.a.options]\nsteps = 3',
        "[engines.a]\n[peers.p]\n[engines.a.options]\nsteps = 3",
    ],
)
@pytest.mark.parametrize("table", [None, A, {"type": "sdapi", "enabled": False}])
def test_other_ways_of_writing_an_engine_can_be_changed(text, table):
    assert tomllib.loads(with_engine(text, "a", table)).get("engines", {}).get("a") == table


def test_a_layout_that_cannot_be_added_to_is_refused():
    with pytest.raises(InvalidInput, match="heading of its own"):
        with_engine('engines = { a = { type = "sdapi" } }', "b", A)


@pytest.mark.parametrize(
    ("setting", "typed", "value"),
    [
        ("url", " studio:8880/v1 ", "http://studio:8880/v1"),
        ("concurrency", "2", 2),
        ("idle_seconds", "0.5", 0.5),
        ("voices", "a, b\nc\n", ["a", "b", "c"]),
        ("options", 'steps = 2\nname = "x"', {"steps": 2, "name": "x"}),
        ("model", '"]\n[peers.x]', '"]\n[peers.x]'),
        ("model", " ", None),
    ],
)
def test_typed_values(setting, typed, value):
    assert value_of(form_of("openai-speech")[setting], typed) == value
    if value is not None:
        assert tomllib.loads(with_engine("", "a", {setting: value})) == {
            "engines": {"a": {setting: value}}
        }


@pytest.mark.parametrize(
    ("setting", "typed"),
    [
        ("api_key_env", "sk-SECRET"),
        ("api_key_env", "hf_SECRETabc"),
        ("options", 'api_key = "SECRET"'),
        ("options", "quality = SECRET"),
        ("url", "http://me:SECRET@studio/v1"),
        ("concurrency", "0"),
        ("concurrency", "inf"),
        ("model", ""),
    ],
)
def test_a_bad_setting_is_named_and_nothing_is_written(open_workspace, tmp_path, setting, typed):
    with LlamaCpp() as server, pytest.raises(InvalidInput) as refused:
        settings = {"url": server.url, "model": "m", setting: typed}
        open_workspace().engine_setup().add("mine", "openai-chat", settings, {})
    assert refused.value.setting == setting
    assert "SECRET" not in str(refused.value)
    assert not (tmp_path / "cueline.toml").exists()


def test_a_running_worker_follows_each_change(open_workspace, tmp_path):
    config, template = tmp_path / "cueline.toml", (files("cueline.cli.commands") / "init.toml")
    config.write_text(template.read_text())
    config.chmod(0o640)
    workspace = open_workspace(kinds=[ASKS])

    def states():
        return {e.name: e.state for worker in workspace.workers() for e in worker.engines}

    with Forge() as server, workspace.worker():
        workspace.engine_setup().add("mine", "sdapi", {"url": server.url}, {})
        assert workspace.wait_all(ask(workspace, "image", "a cat"), timeout=60)
        with pytest.raises(Conflict):
            workspace.engine_setup().add("mine", "sdapi", {"url": server.url}, {})
        workspace.engine_setup().change("mine", {}, {}, enabled=False)
        eventually(lambda: states() == {"mine": "disabled"})
        workspace.engine_setup().remove("mine")
        eventually(lambda: states() == {})
    assert config.read_text().strip() == template.read_text().strip()
    assert config.stat().st_mode & 0o777 == 0o640


@pytest.mark.parametrize(("text", "first"), [("", "piper"), ("[engines.kokoro]\n", "kokoro")])
def test_disabling_and_enabling_a_built_in_engine_changes_no_default(
    open_workspace, tmp_path, text, first
):
    (tmp_path / "cueline.toml").write_text(text)
    workspace = open_workspace(builtins=True)
    workspace.engine_setup().change("kokoro", {}, {}, enabled=False)
    assert not workspace.roster()["kokoro"].engine.enabled
    workspace.engine_setup().change("kokoro", {}, {}, enabled=True)
    assert workspace.roster()["kokoro"].engine.enabled
    assert default_names(workspace.roster())["speech"] == first


def test_a_workflow_is_kept_beside_any_other_of_its_name(open_workspace, tmp_path):
    workspace, texts = open_workspace(), [exported(), exported() + "\n"]
    with Comfy() as server:
        for name, text in zip("ab", texts, strict=True):
            workflow = {"workflow": WorkflowFile("../../My flow.json", text)}
            workspace.engine_setup().add(name, "comfyui", {"url": server.url}, workflow)
        assert [(e.state, e.offer.models) for e in workspace.engines()] == [
            ("ready", ["My-flow"])
        ] * 2
    kept = [tmp_path / "workflows" / each / "My-flow.json" for each in ("", "2")]
    assert [path.read_text() for path in kept] == texts


def test_a_preview_says_what_has_a_place_and_what_has_none():
    shown = preview(WorkflowFile("a.json", exported()), None, None)
    places = {each.mark: (each.node, each.input) for each in shown.places}
    assert (places["prompt"], places["seed"]) == (("2", "text"), ("5", "seed"))
    assert (shown.setting, shown.missing, shown.saves) == ("workflow", [], True)
    assert preview(WorkflowFile("a.json", exported()), "image_workflow", None).missing == ["image"]
    posed = exported(**{"9": node("LoadImage", image="$pose")})
    assert preview(WorkflowFile("a.json", posed), None, None).setting == "guide_workflow"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "not JSON"),
        ('{"nodes": []}', "UI format"),
        ("[1]", "not in the API format"),
        (" " * 300_000, "over 256 KB"),
    ],
    ids=["empty", "ui", "list", "long"],
)
def test_a_file_that_is_no_workflow_is_refused_with_its_cause(text, cause):
    with pytest.raises(InvalidInput, match=cause):
        preview(WorkflowFile("a.json", text), None, None)


class Agreeable(Server):
    def route(self, _request):
        return {"ok": True}


def test_looking_tells_each_server_by_its_answers_and_only_reads(open_workspace):
    sorts = (Comfy, Forge, ChatterboxServer, Kokoro, LlamaCpp, Server, Agreeable, Server)
    workspace = open_workspace()
    with ExitStack() as stack:
        servers = [stack.enter_context(sort()) for sort in sorts]
        servers[-1].crash()
        found = look([server.port for server in servers])
        types = ["comfyui", "sdapi", "chatterbox", "openai-speech", "openai-chat"]
        assert [each.type for each in found] == types
        assert {request.command for server in servers for request in server.requests} == {"GET"}
        for each in found:
            settings = {"url": each.url, "model": each.models[0]}
            workspace.engine_setup().add(each.name, each.type, settings, {})
        assert [engine.state for engine in workspace.engines()] == ["ready"] * 5


def test_the_ports_can_be_named(monkeypatch):
    monkeypatch.setenv("CUELINE_LOOK_PORTS", "1, 2 2")
    assert ports_to_try() == [1, 2]
    monkeypatch.setenv("CUELINE_LOOK_PORTS", "studio:1")
    with pytest.raises(ConfigError, match="must list ports"):
        ports_to_try()


def test_a_token_opens_no_route_that_sets_engines_up(open_workspace, tmp_path):
    with Forge() as server, serving(open_workspace(), demand_token=True) as at:
        headers = {"Authorization": f"Bearer {at.token}"}
        with httpx.Client(base_url=at.url, headers=headers, trust_env=False, timeout=60) as client:
            paths = client.get("/api/openapi.json").json()["paths"]
            routes = [(m, path) for path in paths if "engine-setup" in path for m in paths[path]]
            body = {"name": "a", "type": "sdapi", "settings": {"url": server.url}}
            answers = [client.request(*route, json=body).status_code for route in routes]
            assert answers == [403] * 7
            assert 'id="setup"' not in client.get("/engines").text
    assert not (tmp_path / "cueline.toml").exists()


def test_a_document_goes_back_to_the_stage_once_its_engine_is_gone(open_workspace):
    workspace = open_workspace(builtins=True)
    import_script(workspace)

    def pictures():
        choice = next(c for c in workspace.engine_choices("pilot") if c.capability == "image")
        return {each.name: each.in_use for each in choice.engines}

    with Forge() as server:
        workspace.engine_setup().add("mine", "sdapi", {"url": server.url}, {})
        workspace.switch("pilot", to="mine")
        assert pictures() == {"mine": True}
        with pytest.raises(InvalidInput, match="only if mine is disabled"):
            workspace.switch("pilot", to="stage")
        workspace.engine_setup().remove("mine")
    assert pictures() == {"stage": False}
    workspace.switch("pilot", to="stage")
    assert pictures() == {"stage": True}
    assert "stage" in {cost.engine for cost in workspace.dry_run("pilot")}
