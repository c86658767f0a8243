"""The web application: the REST API under /api/v1, and the built frontend everywhere else."""

from importlib.metadata import version
from pathlib import Path

from fastapi import APIRouter, Depends, FastAPI
from fastapi_offline import FastAPIOffline

from slidesage_backend.accounts import routes as accounts
from slidesage_backend.accounts.access import Gate
from slidesage_backend.accounts.service import owner_id, site_token
from slidesage_backend.analyses import routes as analyses
from slidesage_backend.assets import Assets
from slidesage_backend.audit import routes as audit
from slidesage_backend.audit.recording import note_address
from slidesage_backend.bin import routes as bin_
from slidesage_backend.cohorts import routes as cohorts
from slidesage_backend.concepts import routes as concepts
from slidesage_backend.dictionaries import routes as dictionaries
from slidesage_backend.encoders import routes as encoders
from slidesage_backend.example import routes as example
from slidesage_backend.features import routes as features
from slidesage_backend.folders import routes as folders
from slidesage_backend.fusions import findings
from slidesage_backend.fusions import routes as fusions
from slidesage_backend.guard import protect
from slidesage_backend.limits import routes as limits
from slidesage_backend.maps import routes as maps
from slidesage_backend.models import routes as models
from slidesage_backend.morphometry import imports, joining, pictures
from slidesage_backend.morphometry import routes as morphometry
from slidesage_backend.operations import routes as operations
from slidesage_backend.outcomes import routes as outcomes
from slidesage_backend.outlines import routes as outlines
from slidesage_backend.pages import SWAGGER_FILES, add_pages
from slidesage_backend.problems import PROBLEMS, answer_with_problems
from slidesage_backend.purging import routes as purging
from slidesage_backend.regions import routes as regions
from slidesage_backend.results import patients, scrutiny, selected
from slidesage_backend.results import routes as results
from slidesage_backend.retries.middleware import KeepAnswers, replay
from slidesage_backend.retries.service import AnsweredBefore, once_per_key
from slidesage_backend.schema import Problem
from slidesage_backend.segmenters import routes as segmenters
from slidesage_backend.sharing import routes as sharing
from slidesage_backend.sharing.admission import admit
from slidesage_backend.site import Site
from slidesage_backend.slides import images
from slidesage_backend.slides import routes as slides
from slidesage_backend.studies import routes as studies
from slidesage_backend.tries import routes as tries
from slidesage_backend.uploads import routes as uploads
from slidesage_backend.verdicts import routes as verdicts

FRONTEND = Path(__file__).with_name("static")

_INTRODUCTION = """
Send an API token (Your account, in the user menu), or on a laptop the token of the printed link, as
`Authorization: Bearer TOKEN`. A POST that is sent again with the same `Idempotency-Key` takes effect once.
Lists take `limit` and `offset`. Every error is `{"detail": "a sentence"}`.
"""

_DOMAINS = (
    images,  # Routes are tried in order, and most requests are for tiles.
    *(cohorts, sharing, example, uploads, folders, slides, features),
    *(outcomes, concepts, dictionaries, encoders, models, analyses, limits),
    *(results, maps, scrutiny, patients, selected, tries, verdicts, studies),
    *(regions, outlines, segmenters, morphometry, pictures, imports, joining, fusions, findings),
    *(bin_, purging, audit, operations),
)


def create_app(site: Site) -> FastAPI:
    app = api()
    with site.writing() as db:
        app.state.gate = Gate(site, owner_id(db), site_token(site))
    protect(app, site.settings)
    operations.observe(app, site)
    app.mount("/assets", Assets(directory=FRONTEND / "assets", check_dir=False))
    add_pages(app, FRONTEND)
    return app


def api() -> FastAPI:
    """The routes alone, which is enough for the OpenAPI document."""
    app = FastAPIOffline(
        title="SlideSage",
        version=version("slidesage"),
        description=_INTRODUCTION,
        docs_url=None,
        redoc_url=None,
        static_url=SWAGGER_FILES,
        openapi_url="/api/openapi.json",
        generate_unique_id_function=lambda route: route.name,
    )
    v1 = APIRouter(prefix="/api/v1", responses=PROBLEMS, dependencies=[Depends(note_address)])
    v1.include_router(operations.open_router, responses={503: {"model": Problem}})
    v1.include_router(accounts.router)
    before = [Depends(admit, scope="function"), Depends(once_per_key, scope="function")]
    for domain in _DOMAINS:
        v1.include_router(domain.router, dependencies=before)
    app.include_router(v1)
    answer_with_problems(app)
    app.add_middleware(KeepAnswers)
    app.exception_handler(AnsweredBefore)(replay)
    return app
