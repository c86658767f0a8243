"""From a request to its entry."""

import logging
import uuid
from contextlib import suppress

from cachetools import TTLCache
from fastapi import BackgroundTasks, Request
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel, ValidationError
from sqlalchemy.exc import SQLAlchemyError

from slidesage_backend.accounts.access import Caller
from slidesage_backend.audit.service import CALLERS_ADDRESS
from slidesage_backend.audit.tables import Action, AuditEntry
from slidesage_backend.errors import NotFoundError
from slidesage_backend.schema import Name
from slidesage_backend.sharing.subjects import Address, Subject

_SAME_VIEW_S = 600
_recent_views: TTLCache[object, None] = TTLCache(50_000, _SAME_VIEW_S)

_log = logging.getLogger(__name__)


class _Named(BaseModel):
    """What a body may add to the address: the slides that are meant, or the name of what is made."""

    slide_ids: list[uuid.UUID] = []
    name: Name | None = None


async def note_address(request: Request) -> None:
    """Before any route. It is the client's, where a trusted proxy has passed it on."""
    CALLERS_ADDRESS.set(request.client.host if request.client else None)


async def entry_for(request: Request, caller: Caller, action: Action, subject: Subject | None) -> AuditEntry:
    route = request.scope["route"]
    entry = _entry(request, caller, action, route.name.replace("_", " "), subject)
    with suppress(ValidationError):
        named = _Named.model_validate_json(await request.body()) if route.body_field else _Named()
        entry.slide_ids = entry.slide_ids + list(map(str, named.slide_ids))
        if named.name and request.method == "POST" and (subject is None or subject.kind == "cohort"):
            entry.name = named.name
    return entry


def note_view(request: Request, caller: Caller, address: Address, afterwards: BackgroundTasks) -> None:
    """Once the answer has gone. A slide's thousand tiles are one view, and so is a screen that keeps itself fresh."""
    afterwards.add_task(_store_once, request, caller, address, _slide_in(request))


def note_glimpse(request: Request, caller: Caller, cohort_id: uuid.UUID, afterwards: BackgroundTasks) -> None:
    """Of a slide in a list, as a view of its cohort."""
    afterwards.add_task(_store_once, request, caller, Address("cohorts", str(cohort_id)), None)


async def _store_once(request: Request, caller: Caller, address: Address, slide_id: str | None) -> None:
    position = request.path_params.get("position")

    def store() -> None:
        with suppress(NotFoundError), caller.site.writing() as db:
            subject = address.look_up(db)
            db.add(_entry(request, caller, "viewed", "patient" if position else subject.kind, subject))

    if (view := (caller.user_id, CALLERS_ADDRESS.get(), address, slide_id, position)) not in _recent_views:
        _recent_views[view] = None
        try:
            await run_in_threadpool(store)
        except SQLAlchemyError:
            _recent_views.pop(view, None)
            _log.error("A view could not be written to the audit log. The next request will try again.")


def _slide_in(request: Request) -> str | None:
    return request.path_params.get("slide_id") or request.path_params.get("on_slide_id")


def _entry(request: Request, caller: Caller, action: Action, what: str, subject: Subject | None) -> AuditEntry:
    slide_id = _slide_in(request)
    return AuditEntry(
        user_id=caller.user_id,
        action=action,
        what=what,
        name=subject.name if subject else None,
        cohort_id=subject.cohort_id if subject else None,
        slide_ids=[slide_id] if slide_id else [],
        request=f"{request.method} {request.scope['path']}",
        address=CALLERS_ADDRESS.get(),
    )
