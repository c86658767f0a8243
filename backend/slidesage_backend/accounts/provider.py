"""The OpenID Connect provider: the authorisation code flow, with state, nonce and PKCE."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from slidesage_backend.accounts.credentials import digest
from slidesage_backend.settings import Settings

_log = logging.getLogger(__name__)


class ProviderError(Exception):
    """The provider cannot be reached, or its answer does not hold. The log says which."""


@dataclass(frozen=True)
class Flow:
    """One sign-in. Its three values come from one secret, which only the browser that began it holds."""

    secret: str
    redirect_uri: str

    def value(self, name: str) -> str:
        return digest(f"{name} {self.secret}")


async def authorization_url(settings: Settings, flow: Flow) -> str:
    values = {name: flow.value(name) for name in ("state", "nonce", "code_verifier")}
    with _client(settings) as client:
        return str((await client.create_authorization_url(flow.redirect_uri, **values))["url"])


async def claims_of(settings: Settings, flow: Flow, code: str) -> dict[str, Any]:
    """Authlib checks the ID token's signature, issuer, audience, expiry and nonce."""
    with _client(settings) as client:
        token = await client.fetch_access_token(flow.redirect_uri, code=code, code_verifier=flow.value("code_verifier"))
        audience = {"aud": {"essential": True, "value": settings.oidc_client_id}}
        claims = await client.parse_id_token(token, flow.value("nonce"), audience)
        if claims is None:
            raise ValueError("its answer has no ID token")
        # A provider may keep the address, or whether it is verified, for its userinfo endpoint.
        if not {"email", "email_verified"} <= claims.keys() and "userinfo_endpoint" in client.server_metadata:
            more = await client.userinfo(token=token | {"userinfo": claims})
            if claims.get("email") in (None, more.get("email")):
                return dict(more | claims)
        return dict(claims)


@contextmanager
def _client(settings: Settings) -> Iterator[Any]:
    """A new one each time, which reads the provider's addresses and keys afresh."""
    # Here, since they would add a fifth of a second to the start of every server.
    import httpx2
    from authlib.common.errors import AuthlibBaseError
    from authlib.integrations.starlette_client import OAuth

    try:
        yield OAuth().register(
            "provider",
            client_id=settings.oidc_client_id,
            client_secret=settings.oidc_client_secret,
            server_metadata_url=f"{str(settings.oidc_issuer).rstrip('/')}/.well-known/openid-configuration",
            client_kwargs={"scope": "openid email profile", "code_challenge_method": "S256", "timeout": 10},
        )
    except (AuthlibBaseError, httpx2.HTTPError, ValueError) as error:
        reason = error.error if isinstance(error, AuthlibBaseError) else error  # Its description may quote a secret.
        _log.warning("Single sign-on failed.", exc_info=True, extra={"reason": str(reason)})
        raise ProviderError from error
