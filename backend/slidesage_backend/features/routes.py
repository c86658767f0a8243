import uuid
from dataclasses import asdict

from fastapi import APIRouter

from slidesage.errors import SlideSageError
from slidesage.features.importing.names import FEATURE_SUFFIXES, find_features
from slidesage_backend.accounts.access import Caller
from slidesage_backend.analyses.usage import refuse_if_used, refuse_while_running
from slidesage_backend.artifacts.steps import FileState
from slidesage_backend.bin.service import put_in_bin
from slidesage_backend.cohorts.service import all_within, get_cohort, get_visible
from slidesage_backend.encoders.service import check_offered
from slidesage_backend.features import service
from slidesage_backend.features.schemas import FeatureSetIn, FeatureSetOut, feature_set_out
from slidesage_backend.features.tables import FeatureFile, FeatureSet
from slidesage_backend.folders.service import allowed_path, is_allowed
from slidesage_backend.paging import Paging
from slidesage_backend.slides.schemas import ImportIn

router = APIRouter(tags=["Features"])


@router.post("/cohorts/{cohort_id}/feature-sets", status_code=201)
def create_feature_set(cohort_id: uuid.UUID, body: FeatureSetIn, caller: Caller) -> FeatureSetOut:
    """Then add files from the server's folders, or upload them with `feature_set` in `Upload-Metadata`."""
    _check_encoder(caller, body)
    with caller.site.writing() as db:
        cohort = get_cohort(db, caller.user_id, cohort_id)
        db.add(feature_set := FeatureSet(cohort_id=cohort.id, **body.model_dump()))
        db.flush()
        return feature_set_out(db, feature_set)


@router.get("/cohorts/{cohort_id}/feature-sets")
def list_feature_sets(cohort_id: uuid.UUID, caller: Caller, page: Paging) -> list[FeatureSetOut]:
    with caller.site.reading() as db:
        feature_sets = all_within(db, get_cohort(db, caller.user_id, cohort_id).id, FeatureSet)
        return [feature_set_out(db, feature_set) for feature_set in page.of(feature_sets)]


@router.put("/feature-sets/{feature_set_id}")
def change_feature_set(feature_set_id: uuid.UUID, body: FeatureSetIn, caller: Caller) -> FeatureSetOut:
    """With another layout, the files are read again."""
    _check_encoder(caller, body)
    with caller.site.writing() as db:
        feature_set = get_visible(db, caller.user_id, FeatureSet, feature_set_id)
        feature_set.name, feature_set.encoder = body.name, body.encoder
        if feature_set.layout != asdict(body.layout):
            feature_set.layout = asdict(body.layout)
            for file in service.files_of(db, feature_set):
                service.import_again(db, feature_set, file, FileState(**file.file))
        return feature_set_out(db, feature_set)


@router.post("/feature-sets/{feature_set_id}/files")
def import_features(feature_set_id: uuid.UUID, body: ImportIn, caller: Caller) -> FeatureSetOut:
    """From the server's allowed folders. Each file is copied into the data folder, and is not written to."""
    site, settings = caller.site, caller.site.settings
    paths = (path for given in body.paths for path in find_features(allowed_path(settings, given)))
    found = [service.look_at(site, path) for path in paths if is_allowed(settings, path)]
    if not found:
        raise SlideSageError(f"No features were found there. Their names end in one of {', '.join(FEATURE_SUFFIXES)}.")
    with site.writing() as db:
        service.add_in_place(db, feature_set := get_visible(db, caller.user_id, FeatureSet, feature_set_id), found)
        return feature_set_out(db, feature_set)


@router.delete("/feature-files/{file_id}", status_code=204)
def remove_feature_file(file_id: uuid.UUID, caller: Caller) -> None:
    with caller.site.writing() as db:
        file = get_visible(db, caller.user_id, FeatureFile, file_id)
        refuse_while_running(db, file.cohort_id)
        put_in_bin(db, caller.user_id, file)


@router.delete("/feature-sets/{feature_set_id}", status_code=204)
def delete_feature_set(feature_set_id: uuid.UUID, caller: Caller) -> None:
    with caller.site.writing() as db:
        feature_set = get_visible(db, caller.user_id, FeatureSet, feature_set_id)
        refuse_if_used(
            db, caller.user_id, "these features", lambda analysis: analysis.settings.features == feature_set.id
        )
        put_in_bin(db, caller.user_id, feature_set)


def _check_encoder(caller: Caller, body: FeatureSetIn) -> None:
    if body.encoder and body.encoder != service.OTHER_ENCODER:
        check_offered(caller, body.encoder)
