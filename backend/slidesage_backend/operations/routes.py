from fastapi import APIRouter, FastAPI, Request, Response
from fastapi.responses import PlainTextResponse
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest
from sqlalchemy import select

from slidesage_backend.accounts.access import Admin
from slidesage_backend.errors import RequestError
from slidesage_backend.jobs.broker import Broker
from slidesage_backend.jobs.tables import Job
from slidesage_backend.operations import service
from slidesage_backend.operations.disk import disk_use
from slidesage_backend.operations.metrics import Metrics, TimeRequests
from slidesage_backend.operations.schemas import DiskOut, OperationsOut
from slidesage_backend.site import Site

router = APIRouter(tags=["Operations"])
open_router = APIRouter(tags=["Operations"])


class UnavailableError(RequestError):
    status = 503


def observe(app: FastAPI, site: Site) -> None:
    """Call it after the other middleware is added, so that what that refuses is counted too."""
    app.state.broker = Broker(site)
    app.state.metrics = Metrics(site, app.state.broker)
    app.add_middleware(TimeRequests, metrics=app.state.metrics)


@open_router.get("/health")
def health(request: Request) -> dict[str, str]:
    """Open to all. The status is 503 while the database or the broker does not answer."""
    with request.app.state.gate.site.reading() as db:
        db.execute(select(Job.id).limit(1))
    if not request.app.state.broker.answers():
        raise UnavailableError("The server's broker does not answer, so new jobs wait.")
    return {"status": "ok"}


@router.get("/operations")
def get_operations(request: Request, caller: Admin) -> OperationsOut:
    """Workers, queues and failures, with no name of a cohort, a slide or a patient."""
    broker_answers = request.app.state.broker.answers()
    with caller.site.reading() as db:
        return OperationsOut(
            broker_answers=broker_answers,
            workers=service.workers(db, caller.site),
            queues=service.queues(db, caller.site),
            failures=service.latest_failures(db),
            failure_count=sum(service.failures_by_cause(db).values()),
        )


@router.get("/operations/disk")
def get_disk_use(caller: Admin) -> DiskOut:
    return disk_use(caller.site)


@router.get("/metrics", response_class=PlainTextResponse)
def get_metrics(request: Request, caller: Admin) -> Response:
    """For Prometheus, with an administrator's API token."""
    return Response(generate_latest(request.app.state.metrics.registry), media_type=CONTENT_TYPE_PLAIN_0_0_4)
