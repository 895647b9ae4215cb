"""Every error answers as an RFC 9457 problem document with a stable `code`."""

import json
from collections.abc import Mapping
from http import HTTPStatus
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel
from starlette.exceptions import HTTPException

from cueline import errors
from cueline.errors import CuelineError
from cueline.web.jinja import page

MEDIA_TYPE = "application/problem+json"
# A message may quote its input, which may be as long as a request.
_LONGEST_DETAIL = 4000
# An importer that cannot tell what a column holds asks with these. A form is told its `setting`.
_QUESTION = ("column", "choices", "setting")


class Unauthorized(CuelineError):
    """The request lacks a token that opens this route."""

    code = "unauthorized"


class Forbidden(CuelineError):
    code = "forbidden"


_STATUSES: dict[type, int] = {
    CuelineError: 400,
    Unauthorized: 401,
    Forbidden: 403,
    errors.NotFound: 404,
    errors.StaleTarget: 409,
    errors.Conflict: 409,
    errors.RenderFailed: 409,
    errors.TooLarge: 413,
    errors.InvalidInput: 422,
    errors.NewerFormat: 422,
    errors.ConfigError: 503,
    errors.StoreUnavailable: 503,
    errors.DiskFull: 507,
}
_HTTP_CODES = {400: "malformed", 404: "not_found", 405: "method_not_allowed"}


class Problem(BaseModel):
    type: str = "about:blank"
    title: str
    status: int
    code: str
    detail: str


DOCUMENTED: dict[int | str, dict[str, Any]] = {
    statuses: {
        "description": "A problem document",
        "content": {MEDIA_TYPE: {"schema": Problem.model_json_schema()}},
    }
    for statuses in ("4XX", "5XX")
}


def explain_errors(app: FastAPI) -> None:
    for error in (CuelineError, HTTPException, RequestValidationError, Exception):
        app.add_exception_handler(error, answer)


def answer(request: Request, error: Exception) -> Response:
    """A page for a person who opened an address, and a problem document for anything else."""
    status, code, detail = _describe(error)
    title, detail = HTTPStatus(status).phrase, detail[:_LONGEST_DETAIL]
    headers: Mapping[str, str] = getattr(error, "headers", None) or {}
    if status == 401:
        headers = {"WWW-Authenticate": "Bearer"}
    if request.method == "GET" and "text/html" in request.headers.get("accept", ""):
        template = "login.html" if status == 401 else "problem.html"
        response = page(request, template, status=status, title=title, detail=detail)
        response.headers.update(headers)
        return response
    problem = {"type": "about:blank", "title": title, "status": status}
    problem |= {name: getattr(error, name) for name in _QUESTION if hasattr(error, name)}
    # Escaped to ASCII, since the input that is quoted may not be valid Unicode.
    body = json.dumps({**problem, "code": code, "detail": detail})
    return Response(body, status, headers, MEDIA_TYPE)


def _describe(error: Exception) -> tuple[int, str, str]:
    match error:
        case CuelineError():
            status = next(_STATUSES[each] for each in type(error).mro() if each in _STATUSES)
            return status, error.code, str(error)
        case HTTPException(__cause__=CuelineError() as cause):
            return _describe(cause)
        case HTTPException(status_code=status):
            return status, _HTTP_CODES.get(status, "refused"), f"{error.detail}."
        case RequestValidationError() if (first := error.errors()[0])["type"] == "json_invalid":
            return 400, "malformed", f"The body is not JSON: {first['ctx']['error']}."
        case RequestValidationError() if isinstance(error.body, bytes):
            return 400, "malformed", "Send the body with `Content-Type: application/json`."
        case RequestValidationError():
            return 422, errors.InvalidInput.code, f"{errors.first_problem(error)}."
    return 500, "internal", "Cueline has failed. The server's log has the cause."
