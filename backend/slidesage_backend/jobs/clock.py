"""One clock for the times that are compared between machines."""

from datetime import datetime

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from slidesage_backend.database import Moment, now


def clock(db: Session) -> datetime:
    """The database's time. All who share an SQLite file are on one machine."""
    if db.get_bind().dialect.name == "sqlite":
        return now()
    return db.connection().execute(select(func.clock_timestamp(type_=Moment))).scalar_one()
