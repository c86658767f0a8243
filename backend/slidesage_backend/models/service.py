import uuid
from pathlib import Path

from sqlalchemy import select
from sqlalchemy.orm import Session

from slidesage.files import written_whole
from slidesage_backend.artifacts.steps import ImportModel
from slidesage_backend.errors import NotFoundError
from slidesage_backend.jobs.service import check_again
from slidesage_backend.models.tables import Model
from slidesage_backend.site import Site


def get_model(db: Session, user_id: uuid.UUID, model_id: uuid.UUID) -> Model:
    if (model := db.scalar(select(Model).filter_by(id=model_id, owner_id=user_id))) is None:
        raise NotFoundError("model")
    return model


def take_from(db: Session, site: Site, model: Model, path: Path) -> Model:
    """A job checks the file and keeps a copy of it."""
    check_again(db, model, ImportModel(request=uuid.uuid4(), path=site.stored_path(path)))
    return model


def take_bytes(db: Session, site: Site, user_id: uuid.UUID, name: str, suffix: str, content: bytes) -> Model:
    model = Model(id=uuid.uuid4(), owner_id=user_id, name=name)
    with written_whole(path := site.upload(model.id) / f"model{suffix}") as temporary:
        temporary.write_bytes(content)
    return take_from(db, site, model, path)
