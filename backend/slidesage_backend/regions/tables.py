import uuid
from typing import Literal

from sqlalchemy import JSON, ForeignKey, Text
from sqlalchemy.orm import Mapped, mapped_column

from slidesage.outlines.regions import Polygons
from slidesage_backend.database import Entity, Json

Kind = Literal["polygon", "rectangle", "ellipse"]
Role = Literal["note", "include", "exclude", "outline", "complete", "rejected"]


class Region(Entity):
    """It belongs to its slide, in whichever cohort. Its id is the browser's, so that saving twice makes one."""

    __tablename__ = "region"

    slide_id: Mapped[uuid.UUID] = mapped_column(ForeignKey("slide.id", ondelete="CASCADE"), index=True)
    kind: Mapped[Kind] = mapped_column(Text)
    """How it is edited. Every kind is stored as polygons."""
    polygons: Mapped[Polygons] = mapped_column(JSON)
    """As drawn, so it may cross itself."""
    shape: Mapped[str]
    """Repaired, as hexadecimal WKB."""
    role: Mapped[Role] = mapped_column(Text)
    structure: Mapped[str | None]
    """The class of an outline, or of the one that is rejected."""
    replaces: Mapped[Json | None]
    """The `structure` and `polygons` of the imported or predicted outline that it corrects."""
    label: Mapped[str]
    comment: Mapped[str]
