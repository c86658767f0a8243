"""One's own name, password and API tokens."""

import uuid
from datetime import timedelta

from fastapi import APIRouter
from sqlalchemy import Select, select

from slidesage_backend.accounts import attempts, credentials, invitations, passwords, sessions
from slidesage_backend.accounts.access import Caller, SignedIn
from slidesage_backend.accounts.in_person import refuse_token
from slidesage_backend.accounts.schemas import AccountChange, NewToken, PasswordChange, TokenIn, TokenOut
from slidesage_backend.accounts.sessions import Visitor
from slidesage_backend.accounts.tables import Credential, Invitation, User
from slidesage_backend.audit.service import record
from slidesage_backend.errors import ConflictError, ForbiddenError, NotFoundError
from slidesage_backend.paging import Paging

router = APIRouter(prefix="/account", tags=["Your account"])


@router.patch("", status_code=204)
def change_account(body: AccountChange, caller: Caller) -> None:
    with caller.site.writing() as db:
        db.get_one(User, caller.user_id).name = body.name
        record(db, caller.user_id, "changed", "change their name", body.name)


@router.put("/password", status_code=204)
def change_password(body: PasswordChange, caller: Caller, visit: Visitor) -> None:
    """Ends your other sessions. API tokens stay."""
    with caller.site.reading() as db:
        user = db.get_one(User, caller.user_id)
    if user.email is None or (stored := user.password_hash) is None:
        raise ConflictError("This account signs in without a password, so there is none to change.")
    counted = attempts.count(caller.site, attempts.of_known(user.id))
    right = passwords.matches(body.current, stored)
    with caller.site.writing() as db:
        if right:
            attempts.forgive(db, counted)
        else:
            record(db, user.id, "refused", "change their password")
    wrong = ForbiddenError("The current password is wrong. If you have forgotten it, ask an administrator for a link.")
    if not right:
        raise wrong
    password_hash = passwords.hash_new(body.new, user.email)
    with caller.site.writing() as db:
        user = db.get_one(User, user.id)
        if user.password_hash != stored or user.disabled_at:
            raise wrong
        user.password_hash = password_hash
        credentials.revoke(db, Credential.user_id == user.id, Credential.kind != "token")
        invitations.withdraw(db, Invitation.email == user.email)
        record(db, user.id, "changed", "change their password")
        sessions.begin(db, visit, user, "the new password")


@router.get("/tokens")
def list_tokens(caller: Caller, page: Paging) -> list[TokenOut]:
    with caller.site.reading() as db:
        tokens = db.scalars(_tokens_of(caller).order_by(Credential.created_at))
        return page.of([TokenOut.model_validate(token) for token in tokens])


@router.post("/tokens", status_code=201)
def create_token(body: TokenIn, caller: Caller) -> NewToken:
    """A token can do all that you can, except make another or, for an administrator, let people in."""
    refuse_token(caller, "make another")
    life = timedelta(days=body.days) if body.days else None
    with caller.site.writing() as db:
        token, secret = credentials.issue(db, caller.user_id, "token", life, body.name)
        record(db, caller.user_id, "changed", "make an API token", body.name)
    return NewToken(**dict(TokenOut.model_validate(token)), token=secret)


@router.delete("/tokens/{token_id}", status_code=204)
def revoke_token(token_id: uuid.UUID, caller: Caller) -> None:
    with caller.site.writing() as db:
        if (token := db.scalar(_tokens_of(caller).where(Credential.id == token_id))) is None:
            raise NotFoundError("token")
        db.delete(token)
        record(db, caller.user_id, "deleted", "revoke an API token", token.name)


def _tokens_of(caller: SignedIn) -> Select[Credential]:
    return select(Credential).where(Credential.user_id == caller.user_id, Credential.kind == "token")
