import uuid
from datetime import datetime

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from slidesage_backend.database import Base, Json, now


class Receipt(Base):
    """Stored with a request's change. Its answer follows, unless the server dies in between."""

    __tablename__ = "receipt"

    user_id: Mapped[uuid.UUID] = mapped_column(ForeignKey("user.id"), primary_key=True)
    key: Mapped[str] = mapped_column(primary_key=True)
    created_at: Mapped[datetime] = mapped_column(default=now, index=True)
    request_sha256: Mapped[str]
    answer: Mapped[Json | None]
