"""Settings, from `SLIDESAGE_…` variables. The laptop and the team size differ in nothing else."""

import os
from datetime import timedelta
from ipaddress import ip_network
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import urlsplit

from platformdirs import user_data_path
from pydantic import AfterValidator, BeforeValidator, Field, IPvAnyNetwork, ValidationInfo, field_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict


def _split_at(separator: str) -> BeforeValidator:
    def split(value: Any) -> Any:
        return [part.strip() for part in value.split(separator) if part.strip()] if isinstance(value, str) else value

    return BeforeValidator(split)


Folder = Annotated[Path, AfterValidator(lambda path: path.expanduser().resolve())]
Names = Annotated[list[Annotated[str, AfterValidator(str.lower)]], NoDecode, _split_at(",")]

USUAL_PORT = 8642
LOOPBACK = ("localhost", "127.0.0.1", "::1")


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="SLIDESAGE_", env_ignore_empty=True, frozen=True)

    data_dir: Folder = user_data_path("slidesage") / "data"
    models_dir: Folder = user_data_path("slidesage") / "models"
    slide_folders: Annotated[list[Folder] | None, NoDecode, _split_at(os.pathsep)] = None
    database_url: str | None = Field(None, pattern=r"^(postgres(ql)?(\+\w+)?://.+)?$")
    broker_url: str | None = Field(None, pattern=r"^(rediss?://.+)?$")
    device: str = "auto"
    token: str | None = Field(None, min_length=16)
    allowed_hosts: Names = []
    public_url: str | None = None
    """Where people open this server."""
    trusted_proxies: Annotated[list[IPvAnyNetwork], NoDecode, _split_at(",")] = [
        ip_network("127.0.0.1"),
        ip_network("::1"),
    ]
    """Whose X-Forwarded-For and X-Forwarded-Proto are believed."""
    oidc_issuer: str | None = None
    oidc_client_id: str | None = None
    oidc_client_secret: str | None = Field(None, repr=False)
    oidc_name: str = "single sign-on"
    oidc_domains: Names = []
    """Whose verified addresses need no invitation."""
    oidc_trust_addresses: bool = False
    """For a provider that hands out its addresses itself, and so does not say that they are verified."""
    session_idle_hours: float | None = Field(None, ge=0.05, le=10_000)
    session_hours: float | None = Field(None, ge=0.05, le=10_000)
    bin_days: int = Field(30, ge=1, le=3650)
    """How long deleted things wait in the bin."""
    lease_s: float = Field(30, ge=2)
    """How long a worker may be silent before its job goes to another."""

    @field_validator("public_url")
    @classmethod
    def _as_origin(cls, url: str | None) -> str | None:
        """As a browser writes it in the Origin header."""
        if url is None:
            return None
        parts = urlsplit(url.strip().lower())
        if parts.scheme not in ("http", "https") or not parts.hostname or parts.path.strip("/") or parts.username:
            raise ValueError("give a scheme and a host with no path, such as https://slides.example.org")
        return f"{parts.scheme}://{parts.netloc}".removesuffix(":443" if parts.scheme == "https" else ":80")

    @field_validator("oidc_issuer")
    @classmethod
    def _over_tls(cls, url: str | None) -> str | None:
        if url and not (
            url.startswith("https://") or (url.startswith("http://") and urlsplit(url).hostname in LOOPBACK)
        ):
            raise ValueError("it must begin with https://")
        return url and url.removesuffix("/.well-known/openid-configuration")

    @field_validator("oidc_client_id")
    @classmethod
    def _with_issuer(cls, client_id: str | None, info: ValidationInfo) -> str | None:
        if bool(client_id) != bool(info.data.get("oidc_issuer")):
            raise ValueError("single sign-on needs both this and SLIDESAGE_OIDC_ISSUER")
        return client_id

    @property
    def has_accounts(self) -> bool:
        """A server that others can reach has accounts. A laptop has one owner, and a link."""
        return bool(self.database_url or self.public_url or self.allowed_hosts or self.oidc_issuer)

    @property
    def session_idle(self) -> timedelta:
        return timedelta(hours=self.session_idle_hours or (8 if self.has_accounts else 7 * 24))

    @property
    def session_life(self) -> timedelta:
        return timedelta(hours=self.session_hours or (7 if self.has_accounts else 30) * 24)

    @property
    def readable_folders(self) -> list[Path]:
        """On a laptop the one user owns the home folder. A shared server offers only what it is told to."""
        if self.slide_folders is not None:
            return self.slide_folders
        return [] if self.has_accounts else [Path.home().resolve()]

    def origin(self, port: int = USUAL_PORT) -> str:
        """For a link that is printed."""
        return self.public_url or f"http://{next(iter(self.allowed_hosts), '127.0.0.1')}:{port}"

    def as_environment(self) -> dict[str, str]:
        """What a worker needs in order to share this server's data."""
        shared = ("data_dir", "models_dir", "database_url", "broker_url", "device", "lease_s")
        return {f"SLIDESAGE_{name.upper()}": str(getattr(self, name) or "") for name in shared}
