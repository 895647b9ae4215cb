"""Engines that come and go, through real adapters, sockets, config files and a running worker."""

import json
import logging

import pytest
from support.eventually import eventually
from support.servers.base import Reply
from support.servers.comfy import NodeError
from support.servers.harness import ask, configure
from support.servers.openai import error
from support.servers.outputs import label_of

from cueline import DocumentKind, ItemKind, Recipe, Slot
from cueline.core.events import event_bounds


def engine_of(workspace, name):
    running = (engine for worker in workspace.workers() for engine in worker.engines)
    return next((engine for engine in running if engine.name == name), None)


def becomes(workspace, name, state):
    return eventually(lambda: (e := engine_of(workspace, name)) and e.state == state and e)


def says(workspace, slot, words):
    return eventually(lambda: words in (workspace.status(slot).reason or ""))


def attempts(workspace):
    return sum(render.attempts for render in workspace.renders())


def labels(workspace, slots):
    return [label_of(workspace.path(t).read_bytes()) for t in workspace.wait_all(slots, 120)]


def test_each_state_has_its_reason(serve, working):
    down, slow, loading = serve("comfyui"), serve("openai-chat"), serve("chatterbox")
    down.server.crash()
    slow.server.gate.clear()
    slow.server.get_v1_models = loading.server.get_api_model_info = lambda _: slow.server.work()
    workspace = working(
        off=down.table(enabled=False),
        down=down.table(),
        keyless=slow.table(api_key_env="NO_SUCH_KEY"),
        slow=slow.table(),
        voice=loading.table(),
    )
    ask(workspace, "speech", "hello")
    assert becomes(workspace, "off", "disabled").reason == "enabled = false"
    assert becomes(workspace, "down", "unreachable").reason == "connection refused"
    assert "api_key_env" in becomes(workspace, "keyless", "misconfigured").reason
    assert becomes(workspace, "slow", "starting").reason
    assert "chatterbox" in becomes(workspace, "voice", "loading").reason


def test_a_render_asked_before_its_engine_is_up_spends_nothing(service, working):
    service.server.crash()
    workspace = working(late=service.table())
    (slot,) = ask(workspace, service.capability, "hello")
    says(workspace, slot, "late: connection refused")
    service.server.start()
    assert workspace.wait(slot, 60)
    assert attempts(workspace) == 0


def test_a_save_reloads_only_what_changed_and_its_run_goes_back(serve, working, tmp_path):
    old, new, chat = serve("comfyui"), serve("comfyui"), serve("openai-chat")
    old.server.gate.clear()
    chat.server.gate.clear()
    workspace = working(pictures=old.table(), words=chat.table())
    pictures, words = ask(workspace, "image", "fox"), ask(workspace, "text", "hen")
    eventually(lambda: old.server.working and chat.server.working)
    configure(tmp_path, pictures=new.table(), words=chat.table())
    assert labels(workspace, pictures) == ["fox"]
    chat.server.gate.set()
    workspace.wait_all(words, 60)
    assert (old.server.stopped, len(chat.server.sent("/completions"))) == (["fox"], 1)
    assert attempts(workspace) == 0


@pytest.mark.parametrize(
    ("broken", "cause"),
    [
        (b"[engines.words", "cannot be read"),
        (b"\xff\xfe", "cannot be read"),
        (b'[engines.words]\ntype = "openai-chatt"', "Did you mean 'openai-chat'"),
        (b"[engines.words]\ntype = [1]", "unknown type"),
        (b'[engines.words]\ntype = "openai-chat"\nuri = "x"', "no setting 'uri'"),
        (b'[engines.words]\ntype = "openai-chat"', "[engines.words] in cueline.toml needs a url"),
        (b"[engines.cards]\nconcurrency = 0", "concurrency must be more than 0"),
    ],
)
def test_a_broken_save_keeps_the_last_good_config(serve, working, tmp_path, broken, cause):
    chat = serve("openai-chat")
    workspace = working(words=chat.table())
    (tmp_path / "cueline.toml").write_bytes(broken)
    trouble = eventually(lambda: any(workspace.workers()) and workspace.workers()[0].trouble)
    assert cause in trouble
    assert "last good configuration" in trouble
    assert workspace.wait_all(ask(workspace, "text", "hen"), 60)[0].text == "HEN"
    configure(tmp_path, words=chat.table())
    eventually(lambda: not workspace.workers()[0].trouble)


def test_a_render_waits_for_an_engine_to_be_added_and_outlives_its_removal(
    serve, working, tmp_path
):
    chat, workspace = serve("openai-chat"), working()
    chat.server.gate.clear()
    (slot,) = ask(workspace, "text", "hen")
    says(workspace, slot, "add one to cueline.toml")
    configure(tmp_path, words=chat.table())
    eventually(lambda: chat.server.working)
    configure(tmp_path)
    says(workspace, slot, "there is no text engine")
    chat.server.gate.set()
    configure(tmp_path, renamed=chat.table())
    assert (workspace.wait(slot, 60).text, attempts(workspace)) == ("HEN", 0)


def test_200_renders_across_50_reloads_and_restarts(serve, working, tmp_path):
    comfy = serve("comfyui")
    server, texts = comfy.server, [f"frame-{number}" for number in range(200)]
    workspace = working(comfy=comfy.table())
    slots = []
    for upset in range(50):
        server.gate.clear()
        slots += ask(workspace, "image", *texts[upset * 4 : upset * 4 + 4])
        (caught,) = eventually(lambda: server.working and server.queue.running)
        if upset % 5 == 0:
            configure(tmp_path, comfy=comfy.table(idle_seconds=1000 + upset))
        elif upset % 2:
            workspace.reload_engine("comfy")
        else:
            server.restart()
        eventually(lambda caught=caught: caught not in server.queue.running)
        server.gate.set()
        workspace.wait_all(slots[-4:], 60)
    assert labels(workspace, slots) == texts
    assert (len(server.sent("/prompt")), attempts(workspace)) == (250, 0)


@pytest.mark.parametrize("name", ["comfyui", "forge"])
def test_a_cancel_reaches_the_server_and_idle_unload_follows(serve, working, name):
    service = serve(name)
    server, workspace = service.server, working(pictures=service.table(idle_seconds=0.1))
    server.gate.clear()
    _, following, _ = ask(workspace, "image", "fox", "hen", "owl")
    eventually(lambda: server.working)
    workspace.cancel("doc/owl")
    workspace.cancel("doc/fox")
    eventually(lambda: server.stopped)
    server.gate.set()
    assert (labels(workspace, [following]), server.stopped) == (["hen"], ["fox"])
    eventually(lambda: server.sent("/free") or server.sent("/unload-checkpoint"))


def test_interleaved_checkpoints_are_each_loaded_once(serve, working):
    comfy = serve("comfyui")
    comfy.server.checkpoints = models = ("x", "y", "z")
    comfy.server.gate.clear()
    workspace = working(comfy=comfy.table())
    slots = [s for n in range(30) for s in ask(workspace, "image", str(n), model=models[n % 3])]
    comfy.server.gate.set()
    workspace.wait_all(slots, 60)
    graphs = [request.json["prompt"] for request in comfy.server.sent("/prompt")]
    assert "".join(graph["1"]["inputs"]["ckpt_name"] for graph in graphs) == "".join(
        model * 10 for model in models
    )


def test_an_input_that_crashes_the_server_fails_and_the_rest_finish(serve, working):
    comfy = serve("comfyui")
    comfy.server.poison = "poison"
    workspace = working(comfy=comfy.table())
    poison, *others = ask(workspace, "image", "poison", "fox", "hen")
    assert labels(workspace, others) == ["fox", "hen"]
    says(workspace, poison, "likely cause")
    assert (workspace.status(poison).state, attempts(workspace)) == ("failed", 0)


def test_one_out_of_memory_among_forty_is_retried(serve, working):
    comfy, texts = serve("comfyui"), [str(number) for number in range(40)]
    comfy.server.faults.extend([None, None, NodeError("KSampler", "Allocation on device")])
    workspace = working(comfy=comfy.table())
    assert labels(workspace, ask(workspace, "image", *texts)) == texts
    (retried,) = [render for render in workspace.renders() if render.attempts]
    assert retried.history[0]["cause"] == "KSampler failed: Allocation on device"


@pytest.mark.parametrize("name", ["comfyui", "kokoro"])
def test_a_200_that_is_not_media_is_no_take(serve, working, name):
    service = serve(name)
    service.server.faults.append(Reply(200, b"<html>Welcome</html>"))
    workspace = working(only=service.table())
    (take,) = workspace.wait_all(ask(workspace, service.capability, "fox"), 60)
    assert (take.media_type[:5], attempts(workspace)) in [("image", 1), ("audio", 1)]


def test_a_server_that_fails_everything_is_quarantined_at_no_cost(serve, working):
    chat = serve("openai-chat")
    chat.server.faults.extend([error(500, "CUDA error")] * 1000)
    workspace = working(words=chat.table())
    slots = ask(workspace, "text", *"abcd")
    assert "CUDA error" in becomes(workspace, "words", "quarantined").reason
    eventually(lambda: attempts(workspace) == 0)
    chat.server.faults.clear()
    assert len(workspace.wait_all(slots, 60)) == 4


def test_silence_spends_an_attempt_and_stops_the_job_at_the_server(serve, working):
    comfy = serve("comfyui")
    comfy.server.gate.clear()
    workspace = working(comfy=comfy.table(silence_seconds=1))
    ask(workspace, "image", "fox")
    eventually(lambda: attempts(workspace) and comfy.server.stopped)
    assert "silent for 1 s" in workspace.renders()[0].history[0]["cause"]


def test_a_load_over_its_budget_spends_nothing(serve, working):
    chatterbox = serve("chatterbox")
    server = chatterbox.server
    server.gate.clear()
    server.get_api_model_info = lambda _: server.work() or {"loaded": server.loaded}
    workspace = working(voice=chatterbox.table(load_seconds=0.3))
    (slot,) = ask(workspace, "speech", "hello")
    eventually(lambda: server.working)
    history = eventually(lambda: workspace.renders()[0].history)
    assert "loading took over 0.3 s" in history[0]["cause"]
    server.gate.set()
    assert workspace.wait(slot, 60)
    assert attempts(workspace) == 0


def test_progress_and_previews_reach_listeners_with_no_event(serve, working):
    forge, heard = serve("forge"), []
    forge.server.gate.clear()
    steps = iter(range(1, 10_000))
    at_step = forge.server.post_internal_progress
    forge.server.post_internal_progress = lambda r: at_step(r) | {"progress": next(steps) / 10_000}
    workspace = working(forge=forge.table())
    with workspace.store.signals.listening(heard.append):
        ask(workspace, "image", "fox")
        eventually(lambda: any(signal.get("preview") for signal in heard))
        eventually(lambda: engine_of(workspace, "forge").loaded)
        with workspace.read() as view:
            before = event_bounds(view.transaction)
        heard.clear()
        eventually(lambda: sum(signal["type"] == "progress" for signal in heard) >= 3)
    with workspace.read() as view:
        assert event_bounds(view.transaction) == before


def test_servers_on_one_device_take_turns_and_unload_for_each_other(serve, working):
    comfy, chatterbox = serve("comfyui"), serve("chatterbox")
    comfy.server.gate.clear()
    workspace = working(a=comfy.table(device="gpu"), b=chatterbox.table(device="gpu"))
    ask(workspace, "image", "fox")
    eventually(lambda: comfy.server.working)
    (speech,) = ask(workspace, "speech", "hello")
    says(workspace, speech, "queued")
    freed_by_then = []
    chatterbox.server.work = lambda: freed_by_then.append(len(comfy.server.sent("/free")))
    comfy.server.gate.set()
    workspace.wait(speech, 60)
    assert freed_by_then == [1]


def test_a_model_that_a_server_loaded_by_itself_makes_way_too(serve, working):
    comfy, chatterbox = serve("comfyui"), serve("chatterbox")
    workspace = working(a=comfy.table(device="gpu"), b=chatterbox.table(device="gpu"))
    workspace.wait_all(ask(workspace, "image", "fox"), 60)
    assert not chatterbox.server.loaded


def test_an_engine_that_cannot_be_made_is_a_broken_config(working, tmp_path, monkeypatch):
    workspace = working()
    monkeypatch.setattr("cueline.engines.cards.Cards.offer", lambda _self: 1 / 0)
    configure(tmp_path, mine={"type": "cards"})
    trouble = eventually(lambda: any(workspace.workers()) and workspace.workers()[0].trouble)
    assert "ZeroDivisionError" in trouble


def test_two_servers_of_one_model_share_the_load(serve, working):
    one, two = serve("openai-chat"), serve("openai-chat")
    one.server.gate = two.server.gate
    one.server.gate.clear()
    ask(working(one=one.table(), two=two.table()), "text", "a", "b")
    eventually(lambda: one.server.working and two.server.working)


def test_a_voice_goes_to_the_server_that_has_it(serve, working):
    one, two = serve("kokoro"), serve("kokoro")
    two.server.voices = ("bf_emma",)
    workspace = working(one=one.table(), two=two.table())
    for name in ("one", "two"):
        becomes(workspace, name, "ready")
    workspace.wait_all(ask(workspace, "speech", *"abcd", voice="bf_emma"), 60)
    assert not one.server.sent("/speech")


def test_a_voice_waits_for_a_server_that_has_not_been_heard_from(serve, working):
    one, two = serve("kokoro"), serve("kokoro")
    two.server.voices = ("bf_emma",)
    two.server.crash()
    workspace = working(one=one.table(), two=two.table())
    (slot,) = ask(workspace, "speech", "a", voice="bf_emma")
    says(workspace, slot, "two: connection refused")
    two.server.start()
    assert workspace.wait(slot, 60)


def test_image_to_image_waits_for_an_engine_that_can_do_it(serve, working):
    workspace = working(dalle=serve("openai-image").table(model="dall-e-3"))
    slots = {"final": Slot(lambda _item: Recipe("image", features=("image-to-image",)))}
    with workspace.edit("doc", DocumentKind("finals", [ItemKind("panel", slots=slots)])) as editor:
        slot = editor.render(editor.add("panel", {}).id, "final")
    says(workspace, slot, "no image engine can do image-to-image with dall-e-3")


def test_a_key_is_sent_and_kept_nowhere(serve, working, tmp_path, monkeypatch, caplog):
    monkeypatch.setenv("CHAT_KEY", key := "sk-3f9c1d7e")
    caplog.set_level(logging.DEBUG)
    chat, comfy = serve("openai-chat"), serve("comfyui")
    chat.server.key = comfy.server.key = f"Bearer {key}"
    chat.server.faults.append(error(400, f"The key {key} may not say that."))
    workspace = working(
        words=chat.table(api_key_env="CHAT_KEY"), comfy=comfy.table(api_key_env="CHAT_KEY")
    )
    says(workspace, *ask(workspace, "text", "hen"), "The key *** may not")
    workspace.wait_all(ask(workspace, "image", "fox"), 60)
    assert key not in json.dumps([engine.to_json() for engine in workspace.engines()])
    assert key not in caplog.text
    assert not [p for p in tmp_path.rglob("*") if p.is_file() and key.encode() in p.read_bytes()]
