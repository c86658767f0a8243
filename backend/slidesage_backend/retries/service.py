import hashlib
from collections.abc import AsyncIterator
from datetime import timedelta

from fastapi import Request, Response
from fastapi.concurrency import run_in_threadpool
from sqlalchemy import delete, update
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session

from slidesage.errors import SlideSageError
from slidesage_backend.accounts.access import Caller
from slidesage_backend.database import Json, now
from slidesage_backend.errors import ConflictError, RequestError
from slidesage_backend.retries.tables import Receipt
from slidesage_backend.riders import riding
from slidesage_backend.site import Site

HEADER = "Idempotency-Key"
_KEPT_FOR = timedelta(hours=24)
_LONGEST_ANSWER = timedelta(seconds=40)
_DESCRIBING_A_FILE = ("content-length", "upload-length", "upload-metadata")
_NEVER_KEPT = ("purge_patient",)
"""Its answer names the patient and their files, and doing it twice does no harm."""


class UnderWayError(ConflictError):
    def __init__(self) -> None:
        super().__init__(f"The first request with this {HEADER} is still being answered. Try again shortly.")
        self.headers = {"Retry-After": "1"}


class AnsweredBefore(Exception):
    def __init__(self, answer: Json) -> None:
        self.response = Response(answer["body"], answer["status"], answer["headers"] | {"Idempotent-Replayed": "true"})


async def once_per_key(request: Request, caller: Caller) -> AsyncIterator[None]:
    key = request.headers.get(HEADER)
    if request.method != "POST" or key is None or request.scope["route"].name in _NEVER_KEPT:
        yield
        return
    if not (0 < len(key) <= 255 and key.isascii() and key.isprintable()):
        raise RequestError(f"An {HEADER} has 1 to 255 plain characters. A random UUID will do.")
    receipt = Receipt(user_id=caller.user_id, key=key, request_sha256=await _fingerprint(request))
    await run_in_threadpool(_raise_if_seen, caller.site, receipt)
    request.state.receipt = caller.site, receipt
    try:
        with riding(receipt):
            yield
    except IntegrityError:  # A twin got there first, and this one's change is undone.
        await run_in_threadpool(_raise_if_seen, caller.site, receipt)
        raise


def store_answer(site: Site, receipt: Receipt, answer: Json) -> None:
    with site.writing() as db:
        db.execute(update(Receipt).filter_by(user_id=receipt.user_id, key=receipt.key).values(answer=answer))
        db.execute(delete(Receipt).where(Receipt.created_at < now() - _KEPT_FOR))


def forget_answers(db: Session) -> None:
    """They may name a patient who is being purged. A retry still takes no effect."""
    db.execute(update(Receipt).values(answer=None))


async def _fingerprint(request: Request) -> str:
    """A file's bytes are yet to come, so its name and size stand for it."""
    body = await request.body() if request.scope["route"].body_field else b""
    asked = request.url.path, request.url.query, *map(request.headers.get, _DESCRIBING_A_FILE)
    return hashlib.sha256(repr(asked).encode() + body).hexdigest()


def _raise_if_seen(site: Site, new: Receipt) -> None:
    with site.reading() as db:
        first = db.get(Receipt, (new.user_id, new.key))
    if first is None:
        return
    if first.request_sha256 != new.request_sha256:
        raise SlideSageError(f"This {HEADER} was used for another request. Give each request a key of its own.")
    if first.answer:
        raise AnsweredBefore(first.answer)
    if now() - first.created_at < _LONGEST_ANSWER:
        raise UnderWayError
    raise ConflictError(f"The first request with this {HEADER} took effect, but its answer is lost. Look it up.")
