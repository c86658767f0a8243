from fastapi import APIRouter, Request, Response

from slidesage_backend.accounts.access import Caller, Gate
from slidesage_backend.accounts.credentials import issue
from slidesage_backend.accounts.schemas import Me
from slidesage_backend.accounts.tables import User
from slidesage_backend.errors import NotSignedInError
from slidesage_backend.schema import Input

router = APIRouter(tags=["Session"])

_COOKIE_LIFE_S = 30 * 24 * 3600


class SignIn(Input):
    token: str


@router.post("/session", status_code=204)
def sign_in(body: SignIn, request: Request, response: Response) -> None:
    """Exchange the token of the sign-in link for a cookie. Programs send the token as a bearer token instead."""
    gate: Gate = request.app.state.gate
    if body.token not in gate.tickets and not gate.accepts(body.token):
        raise NotSignedInError("This link is not valid here. Use the one that `slidesage serve` printed.")
    gate.tickets.discard(body.token)
    with gate.site.writing() as db:
        _, secret = issue(db, gate.owner_id, "session", gate.site.settings.session_life)
    secure = request.url.scheme == "https"
    response.set_cookie(
        gate.cookie(), secret, _COOKIE_LIFE_S, path="/api", secure=secure, httponly=True, samesite="strict"
    )


@router.get("/session")
def get_session(caller: Caller) -> Me:
    """Who is signed in."""
    with caller.site.reading() as db:
        user = db.get_one(User, caller.user_id)
    return Me(
        id=user.id,
        name=user.name,
        email=user.email,
        is_admin=caller.is_admin,
        has_password=user.password_hash is not None,
        has_accounts=caller.site.settings.has_accounts,
    )
