"""Transactions that mean the same on SQLite and on Postgres."""

import threading
import uuid
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from functools import partial
from typing import Any, ClassVar, TypeVar, TypeVarTuple, cast

import anyio
from cachetools import TTLCache, cached
from sqlalchemy import (
    JSON,
    BigInteger,
    Connection,
    DateTime,
    Dialect,
    Double,
    Executable,
    MetaData,
    Text,
    TypeDecorator,
    create_engine,
    event,
    make_url,
)
from sqlalchemy.orm import DeclarativeBase, Mapped, ORMExecuteState, Session, mapped_column, with_loader_criteria

Json = dict[str, Any]
Query = TypeVar("Query", bound=Executable)
_Asked = TypeVarTuple("_Asked")
_Answer = TypeVar("_Answer")
_Key = TypeVar("_Key")

_KEYS_PER_QUERY = 10_000
_MOST_GLANCES, _GLANCE_HOLDS_S = 1_000, 1
_NOTICING_SILENCE = {
    "connect_timeout": "5",
    "keepalives_idle": "10",
    "keepalives_interval": "5",
    "keepalives_count": "3",
    "tcp_user_timeout": "30000",
    "options": "-c tcp_keepalives_idle=10 -c tcp_keepalives_interval=5 -c tcp_keepalives_count=3",
}
"""Otherwise a machine that loses power while it is its turn to write stops all the others for two hours."""


def now() -> datetime:
    return datetime.now(UTC)


def in_runs(keys: Iterable[_Key]) -> Iterator[list[_Key]]:
    """As many at a time as one statement takes."""
    every = list(keys)
    return (every[start : start + _KEYS_PER_QUERY] for start in range(0, len(every), _KEYS_PER_QUERY))


class Moment(TypeDecorator[datetime]):
    """A time in UTC. SQLite would hand it back without its zone."""

    impl = DateTime(timezone=True)
    cache_ok = True

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and (value.astimezone(UTC) if value.tzinfo else value.replace(tzinfo=UTC))


class Base(DeclarativeBase):
    metadata = MetaData(
        naming_convention={
            "pk": "pk_%(table_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
            "uq": "uq_%(table_name)s_%(column_0_N_name)s",
            "ix": "ix_%(table_name)s_%(column_0_N_name)s",
            "ck": "ck_%(table_name)s_%(constraint_name)s",
        }
    )
    type_annotation_map: ClassVar = {
        str: Text,
        int: BigInteger,
        float: Double,
        datetime: Moment,
        Json: JSON(none_as_null=True),
        list[str]: JSON,
    }


class Entity(Base):
    __abstract__ = True

    id: Mapped[uuid.UUID] = mapped_column(primary_key=True, default=uuid.uuid4, sort_order=-2)
    created_at: Mapped[datetime] = mapped_column(default=now, sort_order=-1)


class Binnable:
    """A row that is in the bin stays where it is, and no query finds it but under `seeing_bin`."""

    bin_id: Mapped[uuid.UUID | None] = mapped_column(sort_order=1)


_NOT_BINNED = with_loader_criteria(
    Binnable, lambda row: row.bin_id.is_(None), include_aliases=True, propagate_to_loaders=False
)


@event.listens_for(Session, "do_orm_execute")
def _hide_the_bin(state: ORMExecuteState) -> None:
    settled = state.session.info.get("sees_bin") or state.execution_options.get("hides_bin")
    if state.is_select and not state.is_column_load and not settled:
        state.statement = state.statement.options(_NOT_BINNED)


def prepared(query: Query) -> Query:
    """For one that is kept and run again and again. Hiding the bin anew would have it analysed anew."""
    return query.options(_NOT_BINNED).execution_options(hides_bin=True)


@contextmanager
def seeing_bin(db: Session) -> Iterator[None]:
    before, db.info["sees_bin"] = db.info.get("sees_bin"), True
    try:
        yield
    finally:
        db.info["sees_bin"] = before


class Database:
    """Writers take turns, on Postgres as on SQLite, so code that reads and then writes needs no locks of its own.

    Slow work therefore stays outside `writing`.
    """

    def __init__(self, url: str) -> None:
        parsed = make_url(url)
        create = partial(create_engine, hide_parameters=True)
        if parsed.drivername == "sqlite":
            self.engine = create(parsed, connect_args={"timeout": 60, "isolation_level": None}, max_overflow=-1)
            event.listen(self.engine, "connect", _configure_sqlite)
        else:
            parsed = parsed.set(drivername="postgresql+psycopg", query=_NOTICING_SILENCE | dict(parsed.query))
            self.engine = create(parsed, pool_pre_ping=True, pool_size=15, max_overflow=5)
        event.listen(self.engine, "begin", _begin)
        unbracketed = {} if parsed.drivername == "sqlite" else {"isolation_level": "AUTOCOMMIT"}
        self._alone = self.engine.execution_options(alone=True, **unbracketed)
        self._forget_glances()

    async def glance(self, query: Callable[[Session, *_Asked], _Answer], *asked: *_Asked) -> _Answer:
        """For one query that every tile needs. Its answer is kept for a second, or until this process writes."""
        kept = self._glances
        with suppress(KeyError), kept.cache_lock:
            return cast(_Answer, kept.cache[kept.cache_key(query, *asked)])
        return cast(_Answer, await anyio.to_thread.run_sync(kept, query, *asked))

    def _forget_glances(self) -> None:
        """A query that is under way puts its answer into the old cache, where nobody looks."""
        answers = TTLCache[object, object](_MOST_GLANCES, _GLANCE_HOLDS_S)
        self._glances: Any = cached(answers, condition=threading.Condition())(self._without_transaction)

    def _without_transaction(self, query: Callable[..., object], *asked: object) -> object:
        with Session(self._alone) as session:
            return query(session, *asked)

    @contextmanager
    def reading(self) -> Iterator[Session]:
        """One consistent view. What was loaded stays usable after the block."""
        with Session(self.engine) as session:
            yield session

    @contextmanager
    def writing(self) -> Iterator[Session]:
        """Commits unless the block raises."""
        with Session(self.engine.execution_options(writes=True), expire_on_commit=False) as session, session.begin():
            yield session
        self._forget_glances()

    def compact(self) -> None:
        """Write the tables anew, so that no deleted row is left in their free space. Others wait meanwhile."""
        with self._alone.connect() as connection:
            connection.detach()
            if connection.dialect.name == "sqlite":
                connection.exec_driver_sql("VACUUM")
                return
            connection.exec_driver_sql("SET lock_timeout = '10s'")
            for table in (*Base.metadata.tables, "pg_statistic"):  # That one has samples of the others' values.
                connection.exec_driver_sql(f'VACUUM (FULL, ANALYZE) "{table}"')


def _configure_sqlite(connection: Any, _: object) -> None:
    # No write-ahead log: it fails on network disks, where the output folders of clusters tend to be.
    connection.execute("PRAGMA foreign_keys = ON")
    connection.execute("PRAGMA journal_mode = TRUNCATE")
    connection.execute("PRAGMA secure_delete = ON")


def _begin(connection: Connection) -> None:
    if connection.get_execution_options().get("alone"):
        return
    writes = connection.get_execution_options().get("writes", False)
    if connection.dialect.name == "sqlite":
        connection.exec_driver_sql("BEGIN IMMEDIATE" if writes else "BEGIN")
    elif writes:
        connection.exec_driver_sql("SELECT pg_advisory_xact_lock(1)")
    else:
        connection.exec_driver_sql("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
