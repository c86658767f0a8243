"""Which encoders a request may name, and how fast they are here."""

import json
import os
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path

from sqlalchemy import select
from sqlalchemy.orm import Session

from slidesage.encoders.catalogue import CATALOGUE, EncoderSpec
from slidesage.encoders.folders import find_encoder
from slidesage.errors import EncoderError
from slidesage.files import written_whole
from slidesage.wording import listed
from slidesage_backend.artifacts.steps import EmbedSlide, PrepareEncoder
from slidesage_backend.artifacts.tables import Artifact
from slidesage_backend.folders.service import is_allowed
from slidesage_backend.settings import Settings
from slidesage_backend.site import Site

_SHARE_OF_PEAK = 0.7
"""Of the rate of a bare matrix product, which is about what a whole network reaches."""
_READING_S = 0.004


@dataclass(frozen=True)
class Machine:
    """As the worker of the heavy queue measured it on starting."""

    device: str
    gflops: float


def offered(settings: Settings) -> list[EncoderSpec]:
    """The catalogue, and the models in sub-folders of the models folder."""
    specs = list(CATALOGUE.values())
    for folder in sorted(settings.models_dir.glob("*/")):
        if folder.name not in CATALOGUE:
            with suppress(EncoderError):
                specs.append(find_encoder(str(folder)))
    return specs


def check_offered(settings: Settings, name: str) -> None:
    """Over the API, a folder must be one that the server may read."""
    path = Path(os.path.normpath(name))
    if name not in CATALOGUE and not (
        path.is_absolute() and (path.parent == settings.models_dir or is_allowed(settings, path))
    ):
        raise EncoderError(
            f"There is no encoder '{name}'. Choose one of {listed(CATALOGUE, 30)}, "
            f"or put its folder in {settings.models_dir}."
        )


def record_machine(site: Site, machine: Machine) -> None:
    with written_whole(site.root / "machine.json") as temporary:
        temporary.write_text(json.dumps(asdict(machine)))


def recorded_machine(site: Site) -> Machine | None:
    path = site.root / "machine.json"
    return Machine(**json.loads(path.read_text())) if path.exists() else None


def patches_per_second(db: Session, machine: Machine | None, spec: EncoderSpec) -> float | None:
    """Measured on the latest slides where there are any, and otherwise worked out from the encoder's arithmetic."""
    if machine is None:
        return None
    same = (
        Artifact.summary["encoder"].as_string() == spec.name,
        Artifact.summary["device"].as_string() == machine.device,
    )
    latest = (
        select(Artifact).where(Artifact.kind == EmbedSlide.kind, *same).order_by(Artifact.created_at.desc()).limit(20)
    )
    if slides := db.scalars(latest).all():
        return (
            float(sum(slide.summary["newly_embedded"] for slide in slides) / sum(slide.seconds for slide in slides))
            or None
        )
    return 1 / (spec.gflop_per_patch / (machine.gflops * _SHARE_OF_PEAK) + _READING_S)


def last_weights(db: Session, spec: EncoderSpec) -> str | None:
    """The hash that the encoder's weights had when they were last loaded."""
    same = Artifact.kind == PrepareEncoder.kind, Artifact.summary["encoder"].as_string() == spec.name
    summary = db.scalar(select(Artifact.summary).where(*same).order_by(Artifact.created_at.desc()).limit(1))
    return summary["weights_sha256"] if summary else None
