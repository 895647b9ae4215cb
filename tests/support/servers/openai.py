"""OpenAI's interface, by its published types, and Kokoro-FastAPI's version of it."""

import base64
import json

from support.servers.base import Reply, Server
from support.servers.outputs import picture, speech

SIZES = {
    "gpt-image-1": ("1024x1024", "1536x1024", "1024x1536"),
    "dall-e-3": ("1024x1024", "1792x1024", "1024x1792"),
}


def error(status, message, code=None, param=None, **headers):
    problem = {"message": message, "type": "invalid_request_error", "param": param, "code": code}
    return Reply(status, {"error": problem}, headers)


def completion(content, finish_reason="stop", refusal=None):
    message = {"role": "assistant", "content": content, "refusal": refusal}
    return Reply(200, {"choices": [{"message": message, "finish_reason": finish_reason}]})


class OpenAI(Server):
    prefix = "/v1"
    voices = ("alloy", "ash", "coral", "echo", "fable", "nova", "onyx", "sage", "shimmer")

    def get_v1_models(self, _request):
        return {"object": "list", "data": [{"id": "tts-1", "object": "model"}]}

    def post_v1_audio_speech(self, request):
        if not (asked := request.json):
            return error(400, "you must provide a model parameter")
        if "stream" in asked:
            return error(400, "Unknown parameter: 'stream'.", "unknown_parameter", "stream")
        if len(asked["input"]) > 4096:
            return error(400, "String should have at most 4096 characters", param="input")
        if asked["voice"] not in self.voices:
            return error(400, f"Invalid value: '{asked['voice']}'.", "invalid_value", "voice")
        return self.work() or speech(asked["input"])

    def post_v1_images_generations(self, request):
        return self._draw(request.json)

    def post_v1_images_edits(self, request):
        return self._draw({name: data.decode() for name, file, data in request.form if not file})

    def post_v1_chat_completions(self, request):
        asked = request.json
        if asked["model"] == "o3" and "max_tokens" in asked:
            advice = "Use 'max_completion_tokens' instead."
            return error(400, advice, "unsupported_parameter", "max_tokens")
        return self.work() or completion(asked["messages"][-1]["content"].upper())

    def _draw(self, asked):
        if asked["model"] == "gpt-image-1" and "response_format" in asked:
            return error(400, "Unknown parameter: 'response_format'.", "unknown_parameter")
        if asked["size"] not in SIZES.get(asked["model"], [asked["size"]]):
            return error(400, f"Invalid value: '{asked['size']}'.", "invalid_value", "size")
        encoded = base64.b64encode(picture(asked["prompt"])).decode()
        return self.work() or {"created": 0, "data": [{"b64_json": encoded}]}


class LocalAI(OpenAI):
    def route(self, request):
        if request.path == "/.well-known/localai.json":
            return {"version": "v3", "endpoints": {}}
        return super().route(request)


class LlamaCpp(Server):
    """As `llama-server` was seen to do: it keeps to a schema, and to its context and its limit.

    `words` gives the answer's text for a key. A token is taken to be three bytes.
    """

    prefix = "/v1"
    context = 2048

    def words(self, key, prompt):
        return "Some words."

    def get_v1_models(self, _request):
        return {"object": "list", "data": [{"id": "model.gguf", "object": "model"}]}

    def post_v1_chat_completions(self, request):
        asked = request.json
        tokens = sum(len(each["content"].encode()) for each in asked["messages"]) // 3
        if tokens > self.context:
            message = f"request ({tokens} tokens) exceeds the available context size"
            problem = {"code": 400, "message": message, "type": "exceed_context_size_error"}
            return Reply(400, {"error": problem})
        schema = asked["response_format"]["json_schema"]["schema"]
        answer = self._fitting(schema, schema, "", asked["messages"][-1]["content"])
        text = json.dumps(answer, indent=2)
        room = 3 * min(asked["max_tokens"], self.context - tokens)
        return self.work() or completion(text[:room], "length" if text[room:] else "stop")

    def _fitting(self, schema, whole, key, prompt):
        if "$ref" in schema:
            schema = whole["$defs"][schema["$ref"].rpartition("/")[2]]
        if "properties" in schema:
            return {k: self._fitting(v, whole, k, prompt) for k, v in schema["properties"].items()}
        if "items" in schema:
            count = schema.get("minItems", 1)
            return [self._fitting(schema["items"], whole, key, prompt) for _ in range(count)]
        words = self.words(key, prompt)
        if choices := [schema["const"]] if "const" in schema else schema.get("enum"):
            return words if words in choices else choices[0]
        return words[: schema.get("maxLength")]


class Kokoro(Server):
    prefix = "/v1"
    voices = ("af_bella", "am_adam")
    legacy = False

    def get_v1_audio_voices(self, _request):
        return {"voices": [v if self.legacy else {"id": v, "name": v} for v in self.voices]}

    def post_v1_audio_speech(self, request):
        asked = request.json
        if asked["model"] not in ("kokoro", "tts-1"):
            return self._refusal("invalid_model", f"Unsupported model: {asked['model']}")
        if asked["voice"] not in self.voices:
            return self._refusal("validation_error", f"Voice '{asked['voice']}' not found.")
        return self.work() or speech(asked["input"])

    def _refusal(self, code, message):
        detail = {"error": code, "message": message, "type": "invalid_request_error"}
        return Reply(400, {"detail": detail})
