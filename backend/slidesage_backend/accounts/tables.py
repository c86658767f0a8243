from sqlalchemy.orm import Mapped

from slidesage_backend.database import Entity


class User(Entity):
    __tablename__ = "user"

    name: Mapped[str]
