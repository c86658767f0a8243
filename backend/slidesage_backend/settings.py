"""Settings, from `SLIDESAGE_…` variables. The laptop and the team size differ in nothing else."""

import os
from datetime import timedelta
from pathlib import Path
from typing import Annotated, Any

from platformdirs import user_data_path
from pydantic import AfterValidator, BeforeValidator, Field
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict


def _split_at(separator: str) -> BeforeValidator:
    def split(value: Any) -> Any:
        return [part.strip() for part in value.split(separator) if part.strip()] if isinstance(value, str) else value

    return BeforeValidator(split)


Folder = Annotated[Path, AfterValidator(lambda path: path.expanduser().resolve())]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="SLIDESAGE_", env_ignore_empty=True, frozen=True)

    data_dir: Folder = user_data_path("slidesage") / "data"
    models_dir: Folder = user_data_path("slidesage") / "models"
    slide_folders: Annotated[list[Folder] | None, NoDecode, _split_at(os.pathsep)] = None
    database_url: str | None = Field(None, pattern=r"^(postgres(ql)?(\+\w+)?://.+)?$")
    broker_url: str | None = Field(None, pattern=r"^(rediss?://.+)?$")
    device: str = "auto"
    token: str | None = Field(None, min_length=16)
    allowed_hosts: Annotated[list[str], NoDecode, _split_at(",")] = []
    public_url: str | None = Field(None, pattern=r"^https?://[^/?#@\s]+/?$")
    """Where people open this server."""
    session_idle_hours: float | None = Field(None, ge=0.05, le=10_000)
    session_hours: float | None = Field(None, ge=0.05, le=10_000)
    lease_s: float = Field(30, ge=2)
    """How long a worker may be silent before its job goes to another."""

    @property
    def has_accounts(self) -> bool:
        """A server that others can reach has accounts. A laptop has one owner, and a link."""
        return bool(self.database_url or self.public_url or self.allowed_hosts)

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

    def as_environment(self) -> dict[str, str]:
        """What a worker needs in order to share this server's data."""
        shared = ("data_dir", "models_dir", "database_url", "broker_url", "device", "lease_s")
        return {f"SLIDESAGE_{name.upper()}": str(getattr(self, name) or "") for name in shared}
