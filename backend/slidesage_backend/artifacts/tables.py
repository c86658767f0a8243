from datetime import datetime

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from slidesage_backend.database import Base, Json, now


class Artifact(Base):
    """Its files are in `Site.artifact(key)`, and never change."""

    __tablename__ = "artifact"

    key: Mapped[str] = mapped_column(primary_key=True)
    kind: Mapped[str] = mapped_column(index=True)
    summary: Mapped[Json]
    seconds: Mapped[float]
    """Of the attempt that finished it."""
    created_at: Mapped[datetime] = mapped_column(default=now)


class ArtifactInput(Base):
    __tablename__ = "artifact_input"

    artifact_key: Mapped[str] = mapped_column(ForeignKey("artifact.key", ondelete="CASCADE"), primary_key=True)
    input_key: Mapped[str] = mapped_column(primary_key=True, index=True)
