"""What an API token may not do: open a way in that would outlast its revocation."""

from slidesage_backend.accounts.access import SignedIn
from slidesage_backend.errors import ForbiddenError


def refuse_token(caller: SignedIn, what: str) -> None:
    """Tokens lie about in files, such as an administrator's in the settings of Prometheus."""
    if caller.credential and caller.credential.kind == "token":
        raise ForbiddenError(f"An API token cannot {what}. Sign in with a browser, and do it there.")
