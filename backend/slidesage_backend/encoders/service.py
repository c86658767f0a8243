"""Which encoders a request may name, and how fast they are here."""

import json
import os
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from slidesage.encoders.catalogue import CATALOGUE, EncoderSpec
from slidesage.encoders.folders import find_encoder, is_hub_id
from slidesage.encoders.precision import EXACT, Precision
from slidesage.encoders.weights import check_available, installed_at
from slidesage.errors import EncoderError
from slidesage.files import written_whole
from slidesage.wording import listed
from slidesage_backend.accounts.access import SignedIn
from slidesage_backend.artifacts.steps import EmbedSlide, InstallEncoder, PrepareEncoder
from slidesage_backend.artifacts.tables import Artifact
from slidesage_backend.cohorts.service import visible_to
from slidesage_backend.encoders import hub_token
from slidesage_backend.errors import ForbiddenError
from slidesage_backend.folders.service import is_allowed
from slidesage_backend.jobs.tables import Job
from slidesage_backend.settings import Settings
from slidesage_backend.site import Site

_SHARE_OF_PEAK = 0.7
"""Of the rate of a bare matrix product, which is about what a whole network reaches."""
_GAIN, _GAIN_OF_A_GPU = 1.7, 4
"""Roughly, of the fast precision over float32."""
_READING_S = 0.001


@dataclass(frozen=True)
class Machine:
    """As the worker of the heavy queue measured it on starting."""

    device: str
    gflops: float
    is_gpu: bool
    precision: Precision = EXACT
    """The one that it is fastest in."""


def offered(settings: Settings, installed: Iterable[str] = ()) -> list[EncoderSpec]:
    """The catalogue, the models in sub-folders of the models folder, and those that were installed by name."""
    specs = dict(CATALOGUE)
    folders = (str(folder) for folder in sorted(settings.models_dir.glob("[!.]*/")) if folder.name not in CATALOGUE)
    for name in (*folders, *installed):
        with suppress(EncoderError):
            spec = find_encoder(name)
            specs[spec.name] = spec
    return list(specs.values())


def check_offered(caller: SignedIn, name: str) -> EncoderSpec:
    """Over the API, a folder must be one that the server may read. A new hub id is looked up, so call it unlocked."""
    settings, path = caller.site.settings, Path(os.path.normpath(name))
    readable = path.is_absolute() and (path.parent == settings.models_dir or is_allowed(settings, path))
    if not (name in CATALOGUE or readable or (is_hub_id(name) and not path.exists())):
        raise EncoderError(
            f"There is no encoder '{name}'. Choose one of {listed(CATALOGUE, 30)}, give a Hugging Face model as "
            f"owner/name, or give the full path of a folder in {settings.models_dir}."
        )
    if is_hub_id(name) and not (caller.is_admin or _is_in_use(caller, name)):
        # The server's token opens all that its owner may read on the hub, private models too.
        raise ForbiddenError(f"'{name}' is not among this server's encoders. Ask an administrator to add it.")
    return find_encoder(name, hub_token.read(settings))


def _is_in_use(caller: SignedIn, hub_id: str) -> bool:
    """It is listed, or has been loaded for one of the caller's cohorts."""
    loaded = select(Job.step["encoder"].as_string()).filter_by(kind=PrepareEncoder.kind, state="done")
    with caller.site.reading() as db:
        names = [*installations(db), *db.scalars(loaded.where(Job.cohort_id.in_(visible_to(caller.user_id))))]
    return hub_id.lower() in map(str.lower, (*names, *(spec.hub_id for spec in CATALOGUE.values() if spec.hub_id)))


def require_weights(site: Site, spec: EncoderSpec) -> None:
    """Where they cannot be had, say what can. Another encoder is never taken in its place."""
    try:
        check_available(spec, site.settings.models_dir, hub_token.read(site.settings))
    except EncoderError as error:
        here = [
            other.title if other.folder else other.name
            for other in offered(site.settings)
            if installed_at(other, site.settings.models_dir)
        ]
        offer = f"On this machine: {listed(here)}." if here else "`slidesage doctor` lists those that can be had."
        raise EncoderError(f"{error} {offer}") from error


def installations(db: Session) -> dict[str, Job]:
    """Each encoder's latest."""
    query = select(Job.step["encoder"].as_string(), Job).where(Job.kind == InstallEncoder.kind).order_by(Job.created_at)
    return dict(db.execute(query).all())


def record_machine(site: Site, machine: Machine) -> None:
    with written_whole(site.root / "machine.json") as temporary:
        temporary.write_text(json.dumps(asdict(machine)))


def recorded_machine(site: Site) -> Machine | None:
    path = site.root / "machine.json"
    return Machine(**json.loads(path.read_text())) if path.exists() else None


def patches_per_second(
    db: Session, machine: Machine | None, spec: EncoderSpec, precision: Precision | None = None
) -> float | None:
    """Measured on the latest slides where there are any, and otherwise worked out from the encoder's arithmetic."""
    if machine is None:
        return None
    precision = precision or machine.precision
    same = (
        func.coalesce(Artifact.summary["precision"].as_string(), EXACT) == precision,
        Artifact.summary["encoder"].as_string() == spec.name,
        Artifact.summary["device"].as_string() == machine.device,
    )
    latest = (
        select(Artifact).where(Artifact.kind == EmbedSlide.kind, *same).order_by(Artifact.created_at.desc()).limit(20)
    )
    slides = [slide for slide in db.scalars(latest) if slide.summary["newly_embedded"]]
    if slides:
        return float(sum(slide.summary["newly_embedded"] for slide in slides) / sum(slide.seconds for slide in slides))
    gain = 1 if precision == EXACT or precision != machine.precision else _GAIN_OF_A_GPU if machine.is_gpu else _GAIN
    return 1 / (spec.gflop_per_patch / (machine.gflops * _SHARE_OF_PEAK * gain) + _READING_S)


def last_weights(db: Session, spec: EncoderSpec) -> str | None:
    """The hash that the encoder's weights had when they were last loaded."""
    same = Artifact.kind == PrepareEncoder.kind, Artifact.summary["encoder"].as_string() == spec.name
    summary = db.scalar(select(Artifact.summary).where(*same).order_by(Artifact.created_at.desc()).limit(1))
    return summary["weights_sha256"] if summary else None
