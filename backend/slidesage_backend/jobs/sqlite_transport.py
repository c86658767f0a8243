"""Celery's SQLite transport, made cheap to poll.

A typed concept should start at once, so workers look for messages 20 times a second. Kombu's way of looking takes the
write lock and a tenth of a core. SQLite can tell for next to nothing whether anyone has written since the last look.
"""

import warnings
from functools import cached_property
from queue import Empty
from typing import Any

from kombu.transport import sqlalchemy as kombu
from sqlalchemy import Connection

warnings.filterwarnings("ignore", "The ``noload`` loader strategy")  # Kombu's use of SQLAlchemy.


class Channel(kombu.Channel):
    def __init__(self, connection: Any, **options: Any) -> None:
        super().__init__(connection, **options)
        self._empty_at: dict[str, int] = {}

    @cached_property
    def _watcher(self) -> Connection:
        """Of its own, since the version is a connection's count of what others wrote."""
        engine, _ = self._open()
        return engine.connect()

    def _get(self, queue: str, timeout: float | None = None) -> Any:
        version = self._watcher.exec_driver_sql("PRAGMA data_version").scalar_one()
        if self._empty_at.get(queue) == version:
            raise Empty
        try:
            return super()._get(queue)
        except Empty:
            self._empty_at[queue] = version
            raise

    def close(self) -> None:
        """Kombu leaves its connection to the collector, and the sixteenth then waits half a minute for one."""
        super().close()
        self.session.close()


class Transport(kombu.Transport):
    Channel = Channel
    polling_interval = 0.05
