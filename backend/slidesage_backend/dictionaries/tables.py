import uuid

from sqlalchemy import ForeignKey, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from slidesage.concepts.named import Dictionary
from slidesage_backend.database import Binnable, Entity


class SavedDictionary(Entity, Binnable):
    __tablename__ = "dictionary"
    __table_args__ = (UniqueConstraint("owner_id", "name", "version"),)

    owner_id: Mapped[uuid.UUID] = mapped_column(ForeignKey("user.id"))
    name: Mapped[str]
    version: Mapped[int]
    terms: Mapped[list[str]]
    templates: Mapped[list[str]]
    curated_by_pathologist: Mapped[bool]
    deleted: Mapped[bool] = mapped_column(default=False)
    """The row stays, so that its number never comes to mean other terms."""

    @property
    def contents(self) -> Dictionary:
        return Dictionary(
            self.name, tuple(self.terms), tuple(self.templates), self.version, self.curated_by_pathologist
        )
