"""Logs as lines of JSON, made only of what cannot name a patient or hold a secret.

File names, table cells and SQL parameters turn up in the texts of errors and in the arguments of messages, so neither
is written. An error is given by its type, its code and its frames.
"""

import json
import logging
import sys
import threading
import traceback
import warnings
from datetime import UTC, datetime
from pathlib import Path

from slidesage_backend.database import Json
from slidesage_backend.operations.faults import causes, code_of
from slidesage_backend.settings import Settings

_FIELDS = ("job", "attempt", "queue", "method", "route", "status", "seconds", "warning", "reason")
"""What a message may have in `extra`."""
_OURS = ("slidesage_backend", "slidesage_worker", "slidesage_cli")
_WITH_TEMPLATES = (*_OURS, "uvicorn", "celery", "kombu", "sqlalchemy")
"""Others, such as tifffile, put a file's name into the message itself. Their `source` says which message it was."""

_log = logging.getLogger(__name__)


class JsonLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        entry: Json = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "source": f"{record.name}:{record.lineno}",
            "pid": record.process,
        }
        if record.name.partition(".")[0] in _WITH_TEMPLATES and isinstance(record.msg, str):
            entry["message"] = record.msg.strip()
        entry |= {name: vars(record)[name] for name in _FIELDS if name in vars(record)}
        if record.exc_info and record.exc_info[1]:
            entry["errors"] = [_described(error) for error in causes(record.exc_info[1])]
        return json.dumps(entry)


def start_logging(settings: Settings) -> None:
    """To standard error. A laptop's terminal gets only what is wrong."""
    (handler := logging.StreamHandler()).setFormatter(JsonLines())
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    for name in _OURS:
        logging.getLogger(name).setLevel(logging.INFO if settings.has_accounts else logging.WARNING)
    for name in logging.root.manager.loggerDict:  # The model hub's client, for one, brings a handler of its own.
        (logger := logging.getLogger(name)).propagate = True
        logger.handlers.clear()
    logging.captureWarnings(True)  # Celery would otherwise do so later, in place of the next line.
    warnings.showwarning = _warned
    sys.excepthook = lambda _, error, __: _uncaught(error)
    threading.excepthook = lambda caught: _uncaught(caught.exc_value)
    sys.unraisablehook = lambda caught: _uncaught(caught.exc_value)


def _warned(message: object, category: type[Warning], filename: str, lineno: int, *_: object, **__: object) -> None:
    where = "/".join(Path(filename).parts[-2:])
    _log.warning("A library gave a warning.", extra={"warning": f"{category.__name__} at {where}:{lineno}"})


def _uncaught(error: BaseException | None) -> None:
    _log.error("An error was not caught.", exc_info=error)


def _described(error: BaseException) -> Json:
    frames = traceback.walk_tb(error.__traceback__)
    return {
        "type": f"{type(error).__module__}.{type(error).__qualname__}",
        "code": code_of(error),
        "frames": [f"{frame.f_globals.get('__name__')}:{line} {frame.f_code.co_name}" for frame, line in frames],
    }
