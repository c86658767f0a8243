"""Who may enter, of those that the provider vouches for."""

from typing import Any, Literal

from sqlalchemy import select
from sqlalchemy.orm import Session

from slidesage.errors import SlideSageError
from slidesage_backend.accounts import invitations
from slidesage_backend.accounts.service import as_email, awaits_administrator, open_account, with_email
from slidesage_backend.accounts.tables import Invitation, User
from slidesage_backend.audit.service import record
from slidesage_backend.settings import Settings

Refusal = Literal["unverified", "uninvited", "disabled", "other-identity"]


def admit(db: Session, settings: Settings, claims: dict[str, Any]) -> User | Refusal:
    """The address counts only the first time. Addresses are handed on to newcomers, and subjects never are."""
    subject = f"{claims['iss']} {claims['sub']}"
    if known := db.scalar(select(User).where(User.sso_subject == subject)):
        return "disabled" if known.disabled_at else known
    if (email := verified_email(settings, claims)) is None:
        return "unverified"
    name = "".join(filter(str.isprintable, " ".join(str(claims.get("name") or "").split())))[:255] or email
    user, invitation = with_email(db, email), invitations.pending(db, Invitation.email == email)
    if user and user.disabled_at:
        return "disabled"
    if invitation:
        user = invitations.accept(db, invitation, name)
    elif user is None:
        if email.partition("@")[2] not in settings.oidc_domains or awaits_administrator(db):
            return "uninvited"
        user = open_account(db, email, name, is_admin=False)
        record(db, user.id, "changed", "open an account through single sign-on", email)
    elif (user.sso_subject or "").startswith(f"{claims['iss']} "):
        return "other-identity"
    user.sso_subject = subject
    return user


def verified_email(settings: Settings, claims: dict[str, Any]) -> str | None:
    # Some providers write the word.
    if claims.get("email_verified", settings.oidc_trust_addresses) not in (True, "true"):
        return None
    try:
        return as_email(str(claims.get("email")))
    except SlideSageError:
        return None
