from fastapi import APIRouter, Request, Response

from slidesage_backend.accounts.access import Caller, Gate
from slidesage_backend.errors import NotSignedInError
from slidesage_backend.schema import Input

router = APIRouter(tags=["Session"])

_COOKIE_LIFE_S = 30 * 24 * 3600


class SignIn(Input):
    token: str


@router.post("/session", status_code=204)
async def sign_in(body: SignIn, request: Request, response: Response) -> None:
    """Exchange the token of the sign-in link for a cookie. Programs send the token as a bearer token instead."""
    gate: Gate = request.app.state.gate
    if body.token not in gate.tickets and not gate.accepts(body.token):
        raise NotSignedInError("This link is not valid here. Use the one that `slidesage serve` printed.")
    gate.tickets.discard(body.token)
    secure = request.url.scheme == "https"
    response.set_cookie(
        gate.cookie, gate.token, _COOKIE_LIFE_S, path="/api", secure=secure, httponly=True, samesite="strict"
    )


@router.get("/session", status_code=204)
async def check_session(caller: Caller) -> None:
    """401 unless signed in."""
