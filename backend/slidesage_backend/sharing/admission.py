"""The check that stands before the routes, and leaves its trace in the audit log."""

from collections.abc import AsyncIterator

from fastapi import BackgroundTasks, Request
from fastapi.concurrency import run_in_threadpool

from slidesage_backend.accounts.access import Caller
from slidesage_backend.audit.recording import entry_for, note_view
from slidesage_backend.errors import ForbiddenError, NotFoundError
from slidesage_backend.riders import riding, store_if_left_behind
from slidesage_backend.sharing.rules import Rule, rule_for
from slidesage_backend.sharing.service import require_role
from slidesage_backend.sharing.subjects import Address, Subject, address_of


async def admit(request: Request, caller: Caller, afterwards: BackgroundTasks) -> AsyncIterator[None]:
    """Looking costs no query here, since every route finds its rows among those that the caller may see."""
    rule, address = rule_for(request.scope["route"].name, request.method), address_of(request)
    if rule.needs == "administrator" and not caller.is_admin:
        raise ForbiddenError("That takes an administrator of this server. Ask one.")
    only_looks = rule.needs == "viewer" and rule.action in ("viewed", None)
    subject = await run_in_threadpool(_permitted, caller, address, rule) if address and not only_looks else None
    if rule.action in ("viewed", None):
        if rule.action and address:
            note_view(request, caller, address, afterwards)
        yield
        return
    with riding(entry := await entry_for(request, caller, rule.action, subject)):
        yield
    await run_in_threadpool(store_if_left_behind, caller.site, entry)


def _permitted(caller: Caller, address: Address, rule: Rule) -> Subject:
    with caller.site.reading() as db:
        subject = address.look_up(db)
        if subject.cohort_id and rule.needs != "administrator":
            require_role(db, caller.user_id, subject.cohort_id, rule.needs, subject.kind)
        if subject.owner_id not in (None, caller.user_id):
            raise NotFoundError(subject.kind)
        return subject
