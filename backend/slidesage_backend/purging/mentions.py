"""Taking a patient out of what stays: settings, marks, names, notes, and the jobs that another cohort shares."""

from collections.abc import Sequence
from pathlib import PurePath
from typing import Any

from sqlalchemy import Text, cast, or_, select, update
from sqlalchemy.orm import Session

from slidesage.features.importing.names import feature_name
from slidesage.features.renaming import rename_slide
from slidesage.outcomes.barcodes import patient_id
from slidesage_backend.accounts.tables import User
from slidesage_backend.analyses.tables import Analysis
from slidesage_backend.artifacts.files import FEATURES
from slidesage_backend.artifacts.tables import ArtifactInput
from slidesage_backend.audit.tables import AuditEntry
from slidesage_backend.cohorts.service import all_within
from slidesage_backend.cohorts.tables import Cohort
from slidesage_backend.database import Json
from slidesage_backend.features.tables import FeatureSet
from slidesage_backend.fusions.tables import Fusion
from slidesage_backend.jobs.tables import Job
from slidesage_backend.morphometry.tables import HandcraftedTable, Measurement
from slidesage_backend.outcomes.tables import Outcome, OutcomeSet, OutcomeTable
from slidesage_backend.purging.belongings import Belongings
from slidesage_backend.purging.subject import edited, texts_in
from slidesage_backend.regions.tables import Region
from slidesage_backend.sharing.tables import Membership
from slidesage_backend.site import Site
from slidesage_backend.slides.service import of_cohort
from slidesage_backend.slides.tables import CohortSlide, Slide
from slidesage_backend.tries.tables import Try
from slidesage_backend.uploads.tables import Upload
from slidesage_backend.uploads.unpacked import keep_passed_over, passed_over_in

_FREE_TEXT: dict[Any, tuple[str, ...]] = {
    Analysis: ("name", "error", "stored_settings"),
    Fusion: ("name", "error"),
    Measurement: ("error",),
    OutcomeSet: ("name", "mapping"),
    OutcomeTable: ("name",),
    FeatureSet: ("name",),
    HandcraftedTable: ("name",),
}


def remove_mentions(db: Session, site: Site, own: Belongings) -> None:
    cohort_id = own.cohort_id
    tries = db.scalars(select(Try).join(Analysis).where(Analysis.cohort_id == cohort_id)).all()
    _from_choices(db, own, tries)
    regions = select(Region).join(CohortSlide, CohortSlide.slide_id == Region.slide_id).filter_by(cohort_id=cohort_id)
    for rows, fields in (
        *((all_within(db, cohort_id, table), fields) for table, fields in _FREE_TEXT.items()),
        (db.scalars(select(Outcome).join(OutcomeSet).filter_by(cohort_id=cohort_id)).all(), ("fields", "problem")),
        (db.scalars(regions).all(), ("label", "comment")),
        ([db.get_one(Cohort, cohort_id), *tries], ("name",)),
    ):
        for row, field in ((row, field) for row in rows for field in fields):
            if (blanked := edited(getattr(row, field), own.blank)) != getattr(row, field):
                setattr(row, field, blanked)
    for upload in all_within(db, cohort_id, Upload):
        passed = passed_over_in(site, upload.id)
        theirs = own.subject.owned(feature_name(part) for path in passed for part in PurePath(path).parts)
        kept = {
            p: own.blank(why) for p, why in passed.items() if theirs.isdisjoint(map(feature_name, PurePath(p).parts))
        }
        if kept != passed:
            keep_passed_over(site, upload.id, kept)
    compared = of_cohort(cohort_id).join(Job, Job.key == Slide.relink_key).add_columns(Job.step)
    for slide, step in db.execute(compared).all():
        if not set(own.paths).isdisjoint(text for _, text in texts_in(step)):
            slide.relink_key = None


def remove_from_log(db: Session, own: Belongings) -> None:
    """From the names that the cohort's members gave to things. Who did what, and to whose account, stays."""
    members = select(Membership.user_id).filter_by(cohort_id=own.cohort_id)
    of_things = AuditEntry.cohort_id.is_(None) & AuditEntry.user_id.in_(members) & ~AuditEntry.name.contains("@")
    near = or_(AuditEntry.cohort_id == own.cohort_id, of_things) & AuditEntry.name.not_in(select(User.name))
    for name in db.scalars(select(AuditEntry.name).where(near).distinct()).all():
        if name and own.blank(name) != name:
            db.execute(update(AuditEntry).where(near, AuditEntry.name == name).values(name=own.blank(name)))


def hand_to_twins(db: Session, site: Site, own: Belongings) -> None:
    """What is kept for another slide of the same content was perhaps made from theirs, and takes that one's name."""
    paths = {*own.paths, *(place.path for place in own.former_places)}
    for twin in {twin.sha256: twin for twin in own.twins}.values():
        names = {slide.name: twin.name for slide in own.slides if slide.sha256 == twin.sha256}
        jobs = db.scalars(select(Job).where(cast(Job.step, Text).contains(str(twin.sha256)))).all()
        after = select(ArtifactInput.artifact_key).where(ArtifactInput.input_key.in_([job.key for job in jobs]))
        for job in {*jobs, *db.scalars(select(Job).where(Job.key.in_(after)))}:
            job.step = _of_twin(job.step, twin, paths, names)
            if (features := site.artifact(job.key) / FEATURES).exists():
                rename_slide(features, names)


def _of_twin(value: Any, twin: Slide, paths: set[str], names: dict[str, str]) -> Any:
    if isinstance(value, list):
        return [_of_twin(inner, twin, paths, names) for inner in value]
    if not isinstance(value, dict):
        return value
    own: Json = {"name": names[value["name"]]} if value.get("name") in names else {}
    is_same = twin.sha256 in (value.get("slide_sha256"), value.get("sha256"))
    if is_same and any(file["path"] in paths for file in value.get("files", [])):
        own |= {"files": [file.model_dump() for file in twin.file_states], "survey": twin.check_key}
    return {key: own.get(key) or _of_twin(inner, twin, paths, names) for key, inner in value.items()}


def _from_choices(db: Session, own: Belongings, tries: Sequence[Try]) -> None:
    """A concept that loses all its marked patches is discarded, and a limit by it is lifted."""
    ids, subject = {str(row.id) for row in own.checked}, own.subject

    def others(marks: Json) -> Json | None:
        kept = {side: [spot for spot in spots if spot["slide_id"] not in ids] for side, spots in marks.items()}
        return kept if kept["examples"] else None

    for one in tries:
        if one.stored_marks:
            one.stored_marks = others(one.stored_marks)
            one.discarded |= one.stored_marks is None
    for analysis in all_within(db, own.cohort_id, Analysis):
        settings = analysis.settings.model_dump(mode="json")
        settings["slides_left_out"] = [one for one in settings["slides_left_out"] if one["slide_id"] not in ids]
        if (limit := settings["limit"]["concept"]) and limit["marks"]:
            limit["marks"] = others(limit["marks"])
            settings["limit"]["concept"] = limit if limit["marks"] else None
        if settings != analysis.settings.model_dump(mode="json"):
            analysis.stored_settings = settings
    for outcomes in all_within(db, own.cohort_id, OutcomeSet):
        by_hand = [match for match in outcomes.mapping.get("by_hand", []) if patient_id(match["patient"]) != subject.id]
        outcomes.mapping = outcomes.mapping | {"by_hand": by_hand}
