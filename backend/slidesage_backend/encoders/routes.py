from fastapi import APIRouter

from slidesage.encoders.catalogue import DEFAULT_ENCODER
from slidesage.encoders.weights import installed_at
from slidesage.slides.scale import magnification_at
from slidesage_backend.accounts.access import Caller
from slidesage_backend.encoders import service
from slidesage_backend.schema import Output

router = APIRouter(tags=["Encoders"])


class EncoderOut(Output):
    name: str
    title: str
    reads_text: bool
    trained_on_histology: bool | None
    licence: str | None
    download_mb: int | None
    installed: bool
    patch_px: int
    magnification: float
    patches_per_second: float | None
    """On this machine. Null until a worker has started."""


class Encoders(Output):
    default: str
    device: str | None
    models_dir: str
    encoders: list[EncoderOut]


@router.get("/encoders")
def list_encoders(caller: Caller) -> Encoders:
    settings, machine = caller.site.settings, service.recorded_machine(caller.site)
    with caller.site.reading() as db:
        encoders = [
            EncoderOut.model_validate(
                vars(spec)
                | {
                    "installed": installed_at(spec, settings.models_dir) is not None,
                    "patch_px": spec.patch.side_px,
                    "magnification": magnification_at(spec.patch.mpp),
                    "patches_per_second": service.patches_per_second(db, machine, spec),
                }
            )
            for spec in service.offered(settings)
        ]
    device = machine.device if machine else None
    return Encoders(default=DEFAULT_ENCODER, device=device, models_dir=str(settings.models_dir), encoders=encoders)
