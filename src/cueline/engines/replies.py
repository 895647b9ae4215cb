"""Turns an HTTP error into the fault that decides whether a render is tried again."""

import time
from collections.abc import Callable
from email.utils import mktime_tz, parsedate_tz
from typing import Any

import httpx

from cueline.engines.faults import EngineFault, Failed, Lost, NeedsOperator, Rejected, Unavailable

_FAULTS: dict[int, type[EngineFault]] = {
    **dict.fromkeys((401, 402, 403, 404, 405, 407, 501), NeedsOperator),
    **dict.fromkeys((408, 409, 425, 429, 503), Unavailable),
    # A proxy's word for a server that died or hung under the request.
    **dict.fromkeys((502, 504), Lost),
}
# These come with a status that would blame the render, or promise that waiting helps.
_OPERATOR_CODES = (
    "insufficient_quota",
    "billing_hard_limit_reached",
    "invalid_model",
    "model_not_found",
)
_MAX_MESSAGE_LENGTH = 300


def fault_of(reply: httpx.Response, redacted: Callable[[str], str]) -> EngineFault:
    status, problem = reply.status_code, problem_of(reply)
    if status == 401:
        # The body quotes part of the key.
        return NeedsOperator("HTTP 401: the key is missing or wrong (api_key_env)")
    if status < 400:
        return NeedsOperator(f"HTTP {status}: it has moved; correct its url")
    message = " ".join(redacted(_message(problem) or reply.reason_phrase).split())
    cause = f"HTTP {status}: {message[:_MAX_MESSAGE_LENGTH]}"
    if status in (404, 405):
        cause += f" (at {reply.url.path})"
    if any(problem.get(key) in _OPERATOR_CODES for key in ("code", "type", "error")):
        return NeedsOperator(cause)
    kind = _FAULTS.get(status, Rejected if status < 500 else Failed)
    return kind(cause, _retry_after(reply.headers.get("retry-after", "")))


def problem_of(reply: httpx.Response) -> dict[str, Any]:
    """An error's own fields, which OpenAI puts under `error` and FastAPI under `detail`."""
    try:
        body = reply.json()
    except ValueError:
        return {} if reply.text.lstrip().startswith("<") else {"message": reply.text}
    if not isinstance(body, dict):
        return {"message": body}
    nested = (body.get("error"), body.get("detail"))
    return next((each for each in nested if isinstance(each, dict)), body)


def _message(problem: dict[str, Any]) -> str:
    said = (problem.get(key) for key in ("message", "detail", "errors", "error"))
    return str(next(filter(None, said), ""))


def _retry_after(header: str) -> float | None:
    if header.replace(".", "", 1).isdecimal():
        return float(header)
    date = parsedate_tz(header)
    return max(mktime_tz(date) - time.time(), 0) if date else None
