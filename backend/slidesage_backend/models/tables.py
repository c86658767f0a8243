import uuid

from pydantic import TypeAdapter
from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from slidesage.mil.cards import Meaning, ModelCard
from slidesage_backend.database import Binnable, Entity, Json
from slidesage_backend.jobs.tables import Checked

CARD, _MEANING = TypeAdapter(ModelCard), TypeAdapter(Meaning)


class Model(Entity, Checked, Binnable):
    """A frozen model. It belongs to no cohort, and its files are the artifact of its check."""

    __tablename__ = "model"

    owner_id: Mapped[uuid.UUID] = mapped_column(ForeignKey("user.id"), index=True)
    name: Mapped[str]
    stated_meaning: Mapped[Json | None]
    trained_in: Mapped[uuid.UUID | None]
    """The cohort of the analysis that it was kept from. Purging one of its patients reaches the model by this."""

    @property
    def card(self) -> ModelCard | None:
        return CARD.validate_python(self.check_result.summary) if self.check_result else None

    @property
    def meaning(self) -> Meaning | None:
        """One of ours knows its own."""
        own = card.meaning if (card := self.card) else None
        return own or (_MEANING.validate_python(self.stated_meaning) if self.stated_meaning else None)
