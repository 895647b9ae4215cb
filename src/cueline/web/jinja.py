"""Jinja pages. Every value is escaped, and no page holds a script or a style of its own."""

from pathlib import Path
from typing import Any

import jinja2
from fastapi import Request
from fastapi.responses import HTMLResponse

from cueline.plugins import application_folders
from cueline.web.callers import is_own_user

TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(
        [Path(__file__).with_name("templates"), *application_folders("templates").values()]
    ),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def page(
    request: Request, template: str | list[Any], *, status: int = 200, **values: Any
) -> HTMLResponse:
    """Of several templates, the first that exists is used."""
    html = TEMPLATES.get_or_select_template(template).render(
        values,
        path=request.scope["path"],
        navigation=request.app.state.navigation,
        can_sign_out=status != 401
        and request.app.state.token is not None
        and not is_own_user(request),
    )
    return HTMLResponse(html, status, {"Cache-Control": "no-store"})
