"""From options and the environment to settings, and to a data folder that is ready for use."""

from pathlib import Path
from typing import Any

from pydantic import ValidationError

from slidesage.encoders.folders import find_encoder
from slidesage.errors import SlideSageError
from slidesage_backend.analyses.settings import AnalysisSettings
from slidesage_backend.encoders import hub_token
from slidesage_backend.migrate import migrate, pair_with_folder
from slidesage_backend.settings import Settings
from slidesage_backend.site import Site


def read_settings(**options: Any) -> Settings:
    """An option that was given wins over the environment."""
    try:
        return Settings(**_given(options))
    except ValidationError as error:
        fault = error.errors()[0]
        raise SlideSageError(f"SLIDESAGE_{str(fault['loc'][0]).upper()} is not valid. {fault['msg']}.") from error


def analysis_settings(settings: Settings, **options: Any) -> AnalysisSettings:
    for option in ("encoder", "concept_encoder"):
        if name := options.get(option):
            options[option] = find_encoder(name, hub_token.read(settings)).name
    return AnalysisSettings(**_given(options))


def open_site(**options: Any) -> Site:
    site = Site(read_settings(**options))
    migrate(site)
    pair_with_folder(site)
    return site


def open_output(out: Path, device: str | None) -> Site:
    """An output folder keeps a data folder of its own, whatever database the environment names."""
    return open_site(data_dir=out / ".slidesage", device=device, database_url="", broker_url="")


def _given(options: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}
