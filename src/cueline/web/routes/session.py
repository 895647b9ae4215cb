"""Trades the server's token for a cookie, since pictures and event streams send no headers."""

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel, Field

from cueline.web.callers import is_own_user
from cueline.web.guard import accepts, cookie_name, opens, own_token
from cueline.web.problems import Unauthorized

router = APIRouter(prefix="/api", tags=["server"])

_A_YEAR = 365 * 86400


class SignIn(BaseModel):
    token: str = Field(max_length=1000)


@router.post("/session", status_code=204)
@own_token
@accepts(8192)
async def sign_in(request: Request, response: Response, body: SignIn) -> None:
    """Set a cookie that stands for the token."""
    if not opens(request, body.token):
        raise Unauthorized("That is not this server's token.")
    # A browser sends a cookie to every port of a host, so none is set that is not needed.
    if (token := request.app.state.token) and not is_own_user(request):
        secure = request.scope["scheme"] == "https"
        response.set_cookie(cookie_name(request), token, _A_YEAR, secure=secure, httponly=True)


@router.delete("/session", status_code=204)
@own_token
async def sign_out(request: Request, response: Response) -> None:
    response.delete_cookie(cookie_name(request))
