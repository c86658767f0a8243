import uuid
from dataclasses import asdict
from datetime import datetime
from pathlib import PurePath
from typing import Literal

from fastapi import APIRouter, Request
from fastapi.concurrency import run_in_threadpool
from sqlalchemy import select

from slidesage.errors import ModelError
from slidesage.mil.cards import OURS, Meaning
from slidesage.slides.scale import magnification_at
from slidesage_backend.accounts.access import Caller
from slidesage_backend.analyses.usage import refuse_if_used
from slidesage_backend.bin.service import put_in_bin
from slidesage_backend.folders.service import allowed_path
from slidesage_backend.models import service
from slidesage_backend.models.tables import Model
from slidesage_backend.paging import Paging
from slidesage_backend.results.access import Finished
from slidesage_backend.results.downloads import model_zip
from slidesage_backend.schema import RAW_BODY, Input, Name, Output, read_body

router = APIRouter(tags=["Models"])

_MOST_BYTES = 300_000_000


class ModelPath(Input):
    path: str


class ModelIn(Input):
    name: Name
    meaning: Meaning | None = None


class ModelOut(Output):
    id: uuid.UUID
    name: str
    created_at: datetime
    status: Literal["checking", "needs_meaning", "ok", "refused"]
    problem: str | None
    family: str | None = None
    output_count: int | None = None
    dimensions: int | None = None
    meaning: Meaning | None
    trained_here: bool = False
    """By SlideSage, so that its meaning is fixed and it knows who it was trained on."""
    encoder: str | None = None
    """With `patch_px` and `magnification`: the features that it needs, where it knows them."""
    patch_px: int | None = None
    magnification: float | None = None
    limited_to: str | None = None
    """Which patches it was trained on, where not all."""


@router.get("/models")
def list_models(caller: Caller, page: Paging) -> list[ModelOut]:
    with caller.site.reading() as db:
        own = select(Model).filter_by(owner_id=caller.user_id).order_by(Model.created_at)
        return list(map(_out, db.scalars(page.cut(db, own))))


@router.post("/models/upload", status_code=201, openapi_extra=RAW_BODY)
async def upload_model(name: Name, request: Request, caller: Caller) -> ModelOut:
    """The body is a `.zip`, of an exported model or of predictions and attention, or a `.safetensors` checkpoint."""
    file = PurePath(name)
    if file.suffix.lower() not in (".zip", ".safetensors"):
        raise ModelError(
            "Only .zip and .safetensors files can be uploaded. A .pt checkpoint is a pickle, which can carry code, "
            "so add it from a folder on the server."
        )

    def store(content: bytes) -> ModelOut:
        with caller.site.writing() as db:
            return _out(service.take_bytes(db, caller.site, caller.user_id, file.stem, file.suffix.lower(), content))

    return await run_in_threadpool(store, await read_body(request, _MOST_BYTES))


@router.post("/models", status_code=201)
def import_model(body: ModelPath, caller: Caller) -> ModelOut:
    """A checkpoint, a zip, or a folder of predictions and attention, in the server's allowed folders."""
    path = allowed_path(caller.site.settings, body.path)
    with caller.site.writing() as db:
        return _out(service.take_from(db, caller.site, Model(owner_id=caller.user_id, name=path.stem), path))


@router.post("/analyses/{analysis_id}/model", status_code=201)
def keep_model(results: Finished, caller: Caller) -> ModelOut:
    """Keep the five models that an analysis trained, to apply them to other slides."""
    content, name = model_zip(results), f"{results.findings.analysis} ({results.findings.cohort})"[:255]
    with caller.site.writing() as db:
        model = service.take_bytes(db, caller.site, caller.user_id, name, ".zip", content)
        model.trained_in = results.stored.recipe.cohort_id
        return _out(model)


@router.put("/models/{model_id}")
def change_model(model_id: uuid.UUID, body: ModelIn, caller: Caller) -> ModelOut:
    """Rename it, and say what its outputs mean."""
    with caller.site.writing() as db:
        model = service.get_model(db, caller.user_id, model_id)
        if body.meaning and model.card:
            body.meaning.check(model.card.output_count)
        model.name, model.stated_meaning = body.name, asdict(body.meaning) if body.meaning else None
        return _out(model)


@router.delete("/models/{model_id}", status_code=204)
def delete_model(model_id: uuid.UUID, caller: Caller) -> None:
    with caller.site.writing() as db:
        model = service.get_model(db, caller.user_id, model_id)
        refuse_if_used(db, caller.user_id, "this model", lambda analysis: analysis.settings.model == model.id)
        put_in_bin(db, caller.user_id, model)


def _out(model: Model) -> ModelOut:
    known = {"id": model.id, "name": model.name, "created_at": model.created_at, "meaning": model.meaning}
    if (card := model.card) is None:
        status = "refused" if model.check_error else "checking"
        return ModelOut.model_validate(known | {"status": status, "problem": model.check_error})
    known |= {
        "status": "ok" if model.meaning else "needs_meaning",
        "problem": None,
        "trained_here": card.family == OURS,
    }
    if space := card.space:
        magnification = magnification_at(space.patch_mpp) if space.patch_mpp else None
        known |= {"encoder": space.encoder or None, "patch_px": space.patch_px or None, "magnification": magnification}
    return ModelOut.model_validate(vars(card) | known)
