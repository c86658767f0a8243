"""Every table, gathered for Alembic."""

from slidesage_backend.accounts import tables as accounts
from slidesage_backend.analyses import tables as analyses
from slidesage_backend.artifacts import tables as artifacts
from slidesage_backend.audit import tables as audit
from slidesage_backend.bin import tables as bin_
from slidesage_backend.cohorts import tables as cohorts
from slidesage_backend.concepts import tables as concepts
from slidesage_backend.database import Base
from slidesage_backend.dictionaries import tables as dictionaries
from slidesage_backend.features import tables as features
from slidesage_backend.fusions import tables as fusions
from slidesage_backend.jobs import tables as jobs
from slidesage_backend.models import tables as models
from slidesage_backend.morphometry import tables as morphometry
from slidesage_backend.operations import tables as operations
from slidesage_backend.outcomes import tables as outcomes
from slidesage_backend.outlines import tables as outlines
from slidesage_backend.regions import tables as regions
from slidesage_backend.retries import tables as retries
from slidesage_backend.segmenters import tables as segmenters
from slidesage_backend.sharing import tables as sharing
from slidesage_backend.slides import tables as slides
from slidesage_backend.studies import tables as studies
from slidesage_backend.tries import tables as tries
from slidesage_backend.uploads import tables as uploads
from slidesage_backend.verdicts import tables as verdicts

DOMAINS = (
    *(accounts, analyses, artifacts, cohorts, concepts, dictionaries, features, jobs),
    *(models, outcomes, slides, studies, tries, uploads, verdicts),
    *(regions, outlines, segmenters, morphometry, fusions),
    *(sharing, audit, retries, bin_, operations),
)
METADATA = Base.metadata
