import uuid
from typing import Literal, get_args

from sqlalchemy import Connection, ForeignKey, Text, event, insert
from sqlalchemy.orm import Mapped, mapped_column

from slidesage_backend.cohorts.tables import Cohort
from slidesage_backend.database import Base

Role = Literal["viewer", "editor", "owner"]
"""Each may do all that the one before it may."""


def roles_from(least: Role) -> tuple[Role, ...]:
    roles = get_args(Role)
    return roles[roles.index(least) :]


class Membership(Base):
    __tablename__ = "membership"

    cohort_id: Mapped[uuid.UUID] = mapped_column(ForeignKey("cohort.id", ondelete="CASCADE"), primary_key=True)
    user_id: Mapped[uuid.UUID] = mapped_column(ForeignKey("user.id"), primary_key=True, index=True)
    role: Mapped[Role] = mapped_column(Text)


@event.listens_for(Cohort, "after_insert")
def _maker_becomes_owner(_: object, connection: Connection, cohort: Cohort) -> None:
    connection.execute(insert(Membership).values(cohort_id=cohort.id, user_id=cohort.owner_id, role="owner"))
