import pytest
from support.servers.base import Reply
from support.servers.harness import Service
from support.servers.openai import LocalAI, completion, error
from support.servers.outputs import label_of, picture

from cueline.engines.faults import Failed, NeedsOperator, Rejected
from cueline.errors import ConfigError
from cueline.media.probe import decode
from cueline.plugins import load_plugin


@pytest.mark.parametrize("name", ["openai-speech", "openai-image", "openai-chat"])
def test_no_text_leaves_the_machine_for_want_of_a_url(name):
    with pytest.raises(ConfigError, match="needs a url"):
        load_plugin("engines", name)(model="any")


def test_a_model_must_be_named(serve):
    with pytest.raises(ConfigError, match="needs a model"):
        serve("openai-chat").engine(model=None)


def test_a_server_with_no_list_of_models_is_given_a_try(serve):
    chat = serve("openai-chat")
    chat.server.get_v1_models = None
    assert chat.engine().probe() is None


def test_a_url_that_lacks_its_version_is_pointed_out(serve):
    chat = serve("openai-chat")
    with pytest.raises(NeedsOperator, match="should end in /v1"):
        chat.engine(url=chat.server.url.removesuffix("/v1")).probe()


def test_a_long_speech_has_every_sentence_once_in_order(serve):
    speech = serve("openai-speech")
    text = " ".join(f"This is sentence number {number}." for number in range(250))
    seconds = decode(speech.render(text)).seconds
    pieces = [request.json["input"] for request in speech.server.sent("/speech")]
    assert (len(pieces), " ".join(pieces)) == (2, text)
    assert seconds == pytest.approx(sum(map(len, pieces)) / 20, abs=0.01)


@pytest.mark.parametrize("legacy", [False, True])
def test_kokoro_lists_its_voices_and_is_told_not_to_stream(serve, legacy):
    kokoro = serve("kokoro")
    kokoro.server.legacy = legacy
    assert kokoro.engine().probe().voices == ["af_bella", "am_adam"]
    assert kokoro.engine(voices=["am_adam"]).probe().voices == ["am_adam"]
    kokoro.render(voice="am_adam", params={"speed": 1.2})
    sent = kokoro.server.sent("/speech")[0].json
    assert (sent["stream"], sent["voice"], sent["speed"]) == (False, "am_adam", 1.2)


def test_a_direction_is_sent_after_the_documents_own_instructions(serve):
    speech = serve("openai-speech")
    speech.render(params={"instructions": "close to tears"}, options={"instructions": "Be dry."})
    assert speech.server.sent("/speech")[0].json["instructions"] == "Be dry.\nclose to tears"


def test_an_unknown_model_is_not_the_renders_fault(serve):
    with pytest.raises(NeedsOperator, match="Unsupported model: kokoru"):
        serve("kokoro").render(model="kokoru")


@pytest.mark.parametrize(
    ("model", "width", "size"),
    [
        ("gpt-image-2.6-flare", 1280, "1280x720"),
        ("gpt-image-2.6-flare", 720, "816x816"),
        ("gpt-image-2.6-flare", 9000, "2160x720"),
        ("gpt-image-1", 1280, "1536x1024"),
        ("gpt-image-1", 400, "1024x1536"),
        ("dall-e-3", 1280, "1792x1024"),
        ("dall-e-3", 700, "1024x1024"),
    ],
)
def test_a_picture_has_the_nearest_shape_that_its_model_draws(serve, model, width, size):
    images = serve("openai-image")
    params = {"width": width, "height": 720, "negative": "text"}
    assert label_of(images.render("a fox", model=model, params=params)) == "a fox\n\nAvoid: text"
    assert images.server.sent("/generations")[-1].json["size"] == size


def test_what_to_avoid_is_never_given_to_a_model_as_wanted(serve):
    params = {"negative": "text", "plain": [[0, 3]]}
    assert label_of(serve("openai-image").render("a|b", model="sdxl", params=params)) == "a|b"
    with LocalAI() as server:
        local = Service(server, {"type": "openai-image", "model": "dall-e-3"})
        assert label_of(local.render("a|b", params=params)) == "a/b|text"


def test_only_openais_own_models_are_cast_with_its_voices(serve):
    speech = serve("openai-speech")
    assert "alloy" in speech.engine().probe().voices
    with pytest.raises(NeedsOperator, match="lists no voices"):
        speech.engine(model="piper").probe()
    assert speech.engine(model="piper", voices=["amy"]).probe().voices == ["amy"]
    with LocalAI() as server, pytest.raises(NeedsOperator, match="lists no voices"):
        Service(server, speech.settings).engine().probe()


def test_a_url_that_serves_no_speech_is_not_ready(serve):
    speech = serve("openai-speech")
    speech.server.get_v1_models = None
    assert speech.engine().probe().voices
    speech.server.post_v1_audio_speech = None
    with pytest.raises(NeedsOperator, match="HTTP 404"):
        speech.engine().probe()


def test_kokoro_casts_from_its_english_voices_unless_told(serve):
    kokoro = serve("kokoro")
    kokoro.server.voices = ("af_bella", "jf_alpha", "bm_george")
    assert kokoro.engine().probe().voices == ["af_bella", "bm_george"]
    assert kokoro.engine(voices=["jf_alpha"]).probe().voices == ["jf_alpha"]


def test_references_are_sent_in_order_to_a_model_that_takes_them(serve, tmp_path):
    images, inputs = serve("openai-image"), {}
    for number in (10, 2):
        inputs[f"reference-{number}"] = tmp_path / str(number)
        inputs[f"reference-{number}"].write_bytes(picture("", (number, number)))
    images.render(inputs=inputs)
    images.render(inputs=inputs, model="dall-e-3")
    edit = images.server.sent("/edits")[-1]
    assert [decode(data).width for _, file, data in edit.form if file] == [2, 10]
    assert images.engine(model="dall-e-3").offer().features == []


def test_a_link_to_a_picture_is_followed_without_the_key(serve, monkeypatch):
    monkeypatch.setenv("KEY", "sk-secret")
    images, storage = serve("openai-image"), serve("openai-image").server
    storage.get_v1_file = lambda _request: picture("linked")
    images.server.faults.append(Reply(200, {"data": [{"url": f"{storage.url}/file?sig=1"}]}))
    assert label_of(images.render(engine=images.engine(api_key_env="KEY"))) == "linked"
    assert storage.requests[0].headers["Authorization"] is None


@pytest.mark.parametrize(
    ("reply", "fault", "cause"),
    [
        (completion(None, refusal="I cannot."), Rejected, "refused: I cannot"),
        (completion("Half", "content_filter"), Rejected, "content filter"),
        (completion("Once upon a", "length"), Rejected, "raise max_tokens"),
        (completion(None), Failed, "empty"),
        (completion("<think>Hm.</think>\n"), Failed, "empty"),
    ],
)
def test_an_unfinished_answer_is_no_take(serve, reply, fault, cause):
    chat = serve("openai-chat")
    chat.server.faults.append(reply)
    with pytest.raises(fault, match=cause):
        chat.render()


def test_a_schema_is_sent_and_left_out_for_a_server_that_refuses_one(serve):
    chat, schema = serve("openai-chat"), {"type": "object"}
    chat.server.faults.append(error(400, "This response_format type is unavailable now"))
    assert chat.render("hi", params={"schema": schema}) == "HI"
    first, second = (each.json for each in chat.server.sent("/completions"))
    assert first["response_format"]["json_schema"]["schema"] == schema
    assert "response_format" not in second


def test_reasoning_is_left_out_of_an_answer(serve):
    chat = serve("openai-chat")
    chat.server.faults.append(completion("<think>\nHm.\n</think>\n\nHello."))
    assert chat.render() == "Hello."


@pytest.mark.parametrize(
    ("model", "name"), [("llama3", "max_tokens"), ("o3", "max_completion_tokens")]
)
def test_the_limit_goes_under_the_name_that_the_model_knows(serve, model, name):
    chat = serve("openai-chat")
    assert chat.render("hi", model=model, params={"system": "Be brief.", "max_tokens": 9}) == "HI"
    sent = chat.server.sent("/completions")[-1].json
    assert (sent[name], [each["role"] for each in sent["messages"]]) == (9, ["system", "user"])
