"""Text from `/chat/completions`: Ollama, llama.cpp, OpenAI and the like."""

import re
from typing import Any

from cueline.engines.capabilities import TextEngine
from cueline.engines.faults import Failed, Rejected
from cueline.engines.job import Job
from cueline.engines.openai_api import OpenAIApi
from cueline.engines.replies import fault_of, problem_of

_PATH = "/chat/completions"
_FORMAT = "response_format"
_REASONING = re.compile(r"\A.*?</think>", re.DOTALL)


class OpenAIChat(OpenAIApi, TextEngine):
    def produce(self, job: Job) -> str:
        request = _request(job)
        while (reply := self.post(_PATH, job, json=request, expect=(400, 422))).is_error:
            problem = problem_of(reply)
            if problem.get("param") == "max_tokens" and "max_tokens" in request:
                # OpenAI's reasoning models know only the newer name, and local servers the older.
                request["max_completion_tokens"] = request.pop("max_tokens")
            elif _FORMAT in reply.text and _FORMAT in request and job.params.get("schema"):
                # The prompt gives the form too, and whoever asked checks the answer.
                del request[_FORMAT]
            else:
                raise fault_of(reply, self.redacted)
        return _answer(reply.json()["choices"][0])


def _request(job: Job) -> dict[str, Any]:
    turns = {"system": job.params.get("system"), "user": job.params["prompt"]}
    limit = job.params.get("max_tokens")
    schema = {"name": "answer", "strict": True, "schema": job.params.get("schema")}
    return {
        "seed": job.seed,
        **({"max_tokens": limit} if limit else {}),
        **job.recipe.options,
        **({_FORMAT: {"type": "json_schema", "json_schema": schema}} if schema["schema"] else {}),
        "model": job.recipe.model,
        "messages": [{"role": role, "content": text} for role, text in turns.items() if text],
        "stream": False,
    }


def _answer(choice: dict[str, Any]) -> str:
    message, ending = choice["message"], choice.get("finish_reason")
    if message.get("refusal") or ending == "content_filter":
        raise Rejected(f"the model refused: {message.get('refusal') or 'content filter'}")
    if ending == "length":
        raise Rejected("the answer was cut short; raise max_tokens in the text options")
    if not (text := _REASONING.sub("", message.get("content") or "").strip()):
        raise Failed("the answer was empty")
    return text
