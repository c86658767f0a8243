"""The ways in that need no provider: a laptop's link, a password, and an invitation."""

from fastapi import APIRouter

from slidesage_backend.accounts import attempts, invitations, passwords, sessions
from slidesage_backend.accounts.access import Caller, TheGate
from slidesage_backend.accounts.schemas import (
    Acceptance,
    InvitationPreview,
    InvitationSecret,
    LinkSignIn,
    Me,
    PasswordSignIn,
    Ways,
)
from slidesage_backend.accounts.service import as_email, awaits_administrator, with_email
from slidesage_backend.accounts.sessions import Visitor
from slidesage_backend.accounts.tables import User
from slidesage_backend.audit.service import record
from slidesage_backend.errors import NotSignedInError

router = APIRouter(tags=["Session"])


@router.get("/sign-in")
def get_ways_to_sign_in(gate: TheGate) -> Ways:
    """Open to all."""
    settings = gate.site.settings
    with gate.site.reading() as db:
        return Ways(
            has_accounts=settings.has_accounts,
            awaits_administrator=settings.has_accounts and awaits_administrator(db),
            sso_name=settings.oidc_name if settings.oidc_issuer else None,
        )


@router.post("/session", status_code=204)
def sign_in(body: LinkSignIn, visit: Visitor) -> None:
    """Exchange the token of a laptop's link for a cookie. Programs send the token as a bearer token instead."""
    gate = visit.gate
    if gate.token is None:
        raise NotSignedInError("This server has accounts. Sign in with yours.")
    with gate.site.writing() as db:
        if body.token in gate.tickets or gate.accepts(body.token):
            gate.tickets.discard(body.token)
            return sessions.begin(db, visit, db.get_one(User, gate.owner_id), "the link")
        record(db, None, "refused", "sign in with a wrong link")
    raise NotSignedInError("This link is not valid here. Use the one that `slidesage serve` printed.")


@router.post("/session/password", status_code=204)
def sign_in_with_password(body: PasswordSignIn, visit: Visitor) -> None:
    """Sets a cookie. After too many wrong passwords the answer is 429, with `Retry-After`."""
    site, email = visit.gate.site, as_email(body.email)
    with site.reading() as db:
        user = with_email(db, email)
        mark = sessions.known_browser(db, visit, user) if user else None
    counted = attempts.count(site, attempts.of_known(mark) if mark else attempts.of_stranger(email, visit.address))
    stored = user.password_hash if user else None
    right = passwords.matches(body.password, stored)
    with site.writing() as db:
        user = with_email(db, email)
        # The password may have been changed while it was being checked.
        if right and user and user.password_hash == stored and user.disabled_at is None:
            attempts.forgive(db, counted)
            return sessions.begin(db, visit, user, "a password")
        record(db, None, "refused", "sign in with a password", user.email if user else None)
    raise NotSignedInError("The address or the password is wrong, or the account is disabled.")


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


@router.delete("/session", status_code=204)
def sign_out(visit: Visitor) -> None:
    """End this browser's session, if it has one."""
    sessions.end(visit)


@router.post("/invitation/preview")
def preview_invitation(body: InvitationSecret, gate: TheGate) -> InvitationPreview:
    """Whom a link is for. This does not use it up."""
    with gate.site.reading() as db:
        email = invitations.with_secret(db, body.secret).email
        user = with_email(db, email)
    return InvitationPreview(email=email, name=user.name if user else None)


@router.post("/invitation/acceptance", status_code=204)
def accept_invitation(body: Acceptance, visit: Visitor) -> None:
    """Choose a password, and sign in. A reset link also ends the account's other sessions and revokes its tokens."""
    with visit.gate.site.reading() as db:
        email = invitations.with_secret(db, body.secret).email
    password_hash = passwords.hash_new(body.password, email)
    with visit.gate.site.writing() as db:
        user = invitations.accept(db, invitations.with_secret(db, body.secret), body.name)
        user.name, user.password_hash = body.name, password_hash
        sessions.begin(db, visit, user, "a link")
