"""Single sign-on. A browser is sent through both routes, so what goes wrong is told by the page that it returns to."""

import re
import secrets
from datetime import timedelta
from typing import Annotated, Any
from urllib.parse import quote, unquote

from fastapi import APIRouter, Query, Response
from fastapi.concurrency import run_in_threadpool

from slidesage_backend.accounts import provider, sessions, sso
from slidesage_backend.accounts.credentials import new_secret
from slidesage_backend.accounts.provider import Flow, ProviderError
from slidesage_backend.accounts.sessions import Visit, Visitor
from slidesage_backend.audit.service import record
from slidesage_backend.errors import ConflictError

router = APIRouter(prefix="/sso", tags=["Session"])

_FLOW_LIFE = timedelta(minutes=15)


@router.get("/start", status_code=303, response_class=Response)
async def start_sso(
    visit: Visitor, page: Annotated[str, Query(description="The path to return to.", max_length=8000)] = "/"
) -> None:
    flow, page = _flow(visit, new_secret()), _own_page(page)
    try:
        visit.response.headers["Location"] = await provider.authorization_url(visit.gate.site.settings, flow)
    except ProviderError:
        _return_to(visit, page, "failed")
    else:
        # Lax, since the way back begins at the provider's site.
        visit.set_cookie("sso", f"{flow.secret}.{quote(page, safe='')}", _FLOW_LIFE, samesite="lax")


@router.get("/callback", status_code=303, response_class=Response)
async def finish_sso(visit: Visitor, state: str = "", code: str = "") -> None:
    """The redirect URI to register with the provider."""
    secret, _, page = visit.cookie("sso").partition(".")
    _return_to(visit, _own_page(unquote(page)), await _finish(visit, _flow(visit, secret), state, code))


async def _finish(visit: Visit, flow: Flow, state: str, code: str) -> str | None:
    """What went wrong, if anything."""
    if not code:
        return "denied"
    if not flow.secret or not secrets.compare_digest(state.encode(), flow.value("state").encode()):
        return "expired"
    visit.drop_cookie("sso")
    try:
        claims = await provider.claims_of(visit.gate.site.settings, flow, code)
    except ProviderError:
        return "failed"
    return await run_in_threadpool(_enter, visit, claims)


def _flow(visit: Visit, secret: str) -> Flow:
    if not visit.gate.site.settings.oidc_issuer:
        raise ConflictError("This server has no single sign-on. Set SLIDESAGE_OIDC_ISSUER to add it.")
    return Flow(secret, f"{visit.origin}/api/v1/sso/callback")


def _enter(visit: Visit, claims: dict[str, Any]) -> sso.Refusal | None:
    site = visit.gate.site
    with site.writing() as db:
        admitted = sso.admit(db, site.settings, claims)
        if isinstance(admitted, str):
            email = sso.verified_email(site.settings, claims)
            record(db, None, "refused", f"sign in with single sign-on ({admitted})", email)
            return admitted
        sessions.begin(db, visit, admitted, "single sign-on")
    return None


def _own_page(page: str) -> str:
    """A path on this server, short enough for a cookie. Browsers read `//` and `/\\` as the start of another host."""
    page = page.partition("#")[0]
    return page if re.fullmatch(r"/(?![/\\])[!-~]{0,1200}", page) else "/"


def _return_to(visit: Visit, page: str, problem: str | None) -> None:
    """The problem travels as a word, so that no link can put a sentence of its own on the sign-in page."""
    visit.response.headers["Location"] = f"{page}#sso={problem}" if problem else page
