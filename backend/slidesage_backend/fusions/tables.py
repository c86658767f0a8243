import uuid

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from slidesage_backend.fusions.settings import FusionSettings
from slidesage_backend.runs.tables import Run


class Fusion(Run):
    __tablename__ = "fusion"

    name: Mapped[str]
    outcome_set_id: Mapped[uuid.UUID | None] = mapped_column(ForeignKey("outcome_set.id", ondelete="SET NULL"))

    @property
    def settings(self) -> FusionSettings:
        return FusionSettings.model_validate(self.stored_settings)
