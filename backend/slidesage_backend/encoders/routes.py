import os
import uuid
from pathlib import Path

from fastapi import APIRouter
from pydantic import Field
from sqlalchemy.orm import Session

from slidesage.encoders.catalogue import CATALOGUE, DEFAULT_ENCODER, LIGHT_ENCODER, EncoderSpec
from slidesage.encoders.folders import find_encoder
from slidesage.encoders.weights import check_available, installed_at
from slidesage.errors import EncoderError
from slidesage.slides.scale import magnification_at
from slidesage.wording import listed
from slidesage_backend.accounts.access import Caller
from slidesage_backend.artifacts.steps import InstallEncoder
from slidesage_backend.encoders import hub_token, service
from slidesage_backend.errors import ConflictError, ForbiddenError
from slidesage_backend.folders.service import allowed_path
from slidesage_backend.jobs import service as jobs
from slidesage_backend.jobs.tables import UNDER_WAY, Job, JobState
from slidesage_backend.schema import Input, Name, Output

router = APIRouter(tags=["Encoders"])


class Installation(Output):
    state: JobState
    progress: float
    seconds_left: float | None
    error: str | None
    can_cancel: bool


class EncoderOut(Output):
    name: str
    title: str
    reads_text: bool
    trained_on_histology: bool | None
    licence: str | None
    gated: bool | None
    """Null outside the catalogue."""
    hub_id: str | None
    files: list[str]
    download_mb: int | None
    dimensions: int
    installed: bool
    installation: Installation | None
    """The latest download, and the check that follows it."""
    patch_px: int
    magnification: float
    patches_per_second: float | None
    """On this machine. Null until a worker has started."""


class Encoders(Output):
    default: str
    recommended: str
    """Without a GPU, a lighter one than the default."""
    device: str | None
    has_gpu: bool
    models_dir: str
    has_token: bool
    encoders: list[EncoderOut]


class EncoderName(Input):
    name: Name
    """From this list. An administrator may also give any Hugging Face model, as `owner/name`."""


class EncoderFolder(Input):
    path: str
    name: Name | None = None
    """The catalogue's encoder whose files these are. Null for any other timm, transformers or open_clip model."""


class Token(Input):
    token: str = Field(pattern=r"^\s*[!-~]{8,200}\s*$")


@router.get("/encoders")
def list_encoders(caller: Caller) -> Encoders:
    site, machine = caller.site, service.recorded_machine(caller.site)
    has_gpu = bool(machine and machine.is_gpu)
    with site.reading() as db:
        installations = service.installations(db)
        encoders = [
            _out(db, caller, spec, installations.get(spec.name))
            for spec in service.offered(site.settings, installations)
        ]
    return Encoders(
        default=DEFAULT_ENCODER,
        recommended=DEFAULT_ENCODER if has_gpu else LIGHT_ENCODER,
        device=machine.device if machine else None,
        has_gpu=has_gpu,
        models_dir=str(site.settings.models_dir),
        has_token=hub_token.read(site.settings) is not None,
        encoders=encoders,
    )


@router.post("/encoders/download")
def download_encoder(body: EncoderName, caller: Caller) -> EncoderOut:
    """Download it if need be, load it, and check it against what its makers publish."""
    site, spec = caller.site, service.check_offered(caller, body.name)
    check_available(spec, site.settings.models_dir, hub_token.read(site.settings))
    return _install(caller, spec)


@router.post("/encoders/cancel", status_code=204)
def cancel_download(body: EncoderName, caller: Caller) -> None:
    """For whoever started it, and for administrators."""
    with caller.site.writing() as db:
        if (job := service.installations(db).get(body.name)) and job.state in UNDER_WAY:
            if not _can_cancel(caller, job):
                raise ForbiddenError("Someone else started this download. They or an administrator can cancel it.")
            jobs.cancel(db, [job.key])


@router.post("/encoders/folder")
def add_encoder_folder(body: EncoderFolder, caller: Caller) -> EncoderOut:
    """For a machine without the internet: link a folder on the server into the models folder. Nothing is copied."""
    folder, models_dir = allowed_path(caller.site.settings, body.path), caller.site.settings.models_dir
    if body.name is None:
        find_encoder(str(folder))
        if folder.name in CATALOGUE:
            raise EncoderError(f"'{folder.name}' is the name of a known encoder. Add the folder as that one.")
    elif body.name not in CATALOGUE:
        raise EncoderError(f"There is no encoder '{body.name}'. Choose one of {listed(CATALOGUE, 30)}.")
    elif missing := [file for file in CATALOGUE[body.name].files if not (folder / file).is_file()]:
        raise EncoderError(f"The folder lacks {listed(missing)}, which {CATALOGUE[body.name].title} needs.")
    link = _link(models_dir / (body.name or folder.name), folder)
    return _install(caller, find_encoder(body.name or str(link)))


@router.put("/encoders/token", status_code=204)
def store_token(body: Token, caller: Caller) -> None:
    """A Hugging Face token, for gated models. No route gives it back."""
    hub_token.store(caller.site.settings, body.token.strip())


@router.delete("/encoders/token", status_code=204)
def forget_token(caller: Caller) -> None:
    hub_token.forget(caller.site.settings)


def _link(link: Path, folder: Path) -> Path:
    if os.path.realpath(link) != os.path.realpath(folder):
        if link.exists() and not link.is_symlink():
            raise ConflictError(f"{link} exists already. Remove or rename it first.")
        link.parent.mkdir(parents=True, exist_ok=True)
        link.unlink(missing_ok=True)
        link.symlink_to(folder, target_is_directory=True)
    return link


def _install(caller: Caller, spec: EncoderSpec) -> EncoderOut:
    with caller.site.writing() as db:
        job = service.installations(db).get(spec.name)
        if job is None or job.state not in UNDER_WAY:
            job = jobs.request(db, InstallEncoder(request=uuid.uuid4(), encoder=spec.name, started_by=caller.user_id))
            db.flush()
        return _out(db, caller, spec, job)


def _can_cancel(caller: Caller, job: Job) -> bool:
    return caller.is_admin or InstallEncoder.model_validate(job.step).started_by == caller.user_id


def _out(db: Session, caller: Caller, spec: EncoderSpec, job: Job | None) -> EncoderOut:
    here = {
        "installed": installed_at(spec, caller.site.settings.models_dir) is not None,
        "installation": job and _installation(caller, job),
        "patches_per_second": service.patches_per_second(db, service.recorded_machine(caller.site), spec),
    }
    patch = {"patch_px": spec.patch.side_px, "magnification": magnification_at(spec.patch.mpp)}
    return EncoderOut.model_validate(vars(spec) | here | patch)


def _installation(caller: Caller, job: Job) -> Installation:
    return Installation(
        state=job.state,
        progress=job.progress,
        seconds_left=job.seconds_left,
        error=job.error,
        can_cancel=job.state in UNDER_WAY and _can_cancel(caller, job),
    )
