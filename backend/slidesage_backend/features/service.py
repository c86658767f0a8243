import uuid
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from sqlalchemy import select
from sqlalchemy.orm import Session

from slidesage.encoders.catalogue import CATALOGUE, EncoderSpec, known_as
from slidesage.encoders.folders import find_encoder
from slidesage.encoders.precision import EXACT
from slidesage.errors import CohortError
from slidesage.features.importing.layout import Imported, Layout
from slidesage.features.importing.names import COORDS_ENDING, feature_name
from slidesage.features.store import FeatureSpace, encoder_name
from slidesage.wording import listed
from slidesage_backend.artifacts.steps import FileState, ImportFeatures
from slidesage_backend.features.tables import FeatureFile, FeatureSet
from slidesage_backend.jobs.service import check_again
from slidesage_backend.site import Site
from slidesage_backend.slides.files import state_of

OTHER_ENCODER = "other"
"""What a user confirms for an encoder that SlideSage does not have."""


@dataclass(frozen=True)
class ImportedSpace:
    encoder: EncoderSpec | None
    dimensions: int
    space: FeatureSpace


def files_of(db: Session, feature_set: FeatureSet) -> Sequence[FeatureFile]:
    return db.scalars(select(FeatureFile).filter_by(feature_set_id=feature_set.id).order_by(FeatureFile.name)).all()


def look_at(site: Site, path: Path) -> FileState:
    """Coordinates that appear or change beside a .npy file count as a change to it."""
    beside = state_of(site, path.with_name(path.stem + COORDS_ENDING))
    return (state := state_of(site, path)).model_copy(update={"modified_ns": state.modified_ns + beside.modified_ns})


def add_file(
    db: Session, feature_set: FeatureSet, file_name: str, state: FileState, file_id: uuid.UUID | None = None
) -> None:
    file = FeatureFile(
        id=file_id, cohort_id=feature_set.cohort_id, feature_set_id=feature_set.id, name=feature_name(file_name)
    )
    import_again(db, feature_set, file, state)


def add_in_place(db: Session, feature_set: FeatureSet, found: Iterable[FileState]) -> None:
    """A file that is in the set already is read again only if it has changed, or was refused."""
    known = {file.file["path"]: file for file in files_of(db, feature_set)}
    for state in dict.fromkeys(found):
        if (file := known.get(state.path)) is None:
            add_file(db, feature_set, Path(state.path).name, state)
        elif FileState(**file.file) != state or file.check_error:
            import_again(db, feature_set, file, state)


def import_again(db: Session, feature_set: FeatureSet, file: FeatureFile, state: FileState) -> None:
    file.file = state.model_dump()
    check_again(db, file, ImportFeatures(request=uuid.uuid4(), file=state, layout=Layout(**feature_set.layout)))


def shared_space(feature_set: FeatureSet, files: Iterable[FeatureFile]) -> ImportedSpace | None:
    """None while no file is imported. Raises where files differ, since nothing says which of them are right."""
    found = [(file.name, file.imported) for file in files if file.imported]
    if not found:
        return None

    versions = Counter(name for name, _ in {(name, imported.sha256) for name, imported in found})
    if twice := [name for name, count in versions.items() if count > 1]:
        raise CohortError(f"There are several different feature files for {listed(sorted(twice))}. Keep one of each.")

    def agreed(what: str, value_of: Callable[[Imported], object]) -> Imported:
        """A file that states the value, if any does."""
        names: dict[object, list[str]] = defaultdict(list)
        for name, imported in found:
            if value := value_of(imported):
                names[value].append(name)
        if len(names) > 1:
            (usual, _), (odd, its_names), *_ = sorted(names.items(), key=lambda item: -len(item[1]))
            raise CohortError(
                f"The feature files differ in their {what}: it is {odd} in {listed(its_names)}, and {usual} in most. "
                "Remove the ones that do not belong."
            )
        return next((imported for _, imported in found if value_of(imported)), found[0][1])

    dimensions = agreed("width", lambda one: one.dimensions).dimensions
    stated = _stated_encoder(agreed("encoder", _stated_encoder))
    weights = agreed("weights", lambda one: one.weights_sha256).weights_sha256
    precision = agreed("precision", lambda one: one.precision).precision or EXACT
    patch = agreed("patch size in µm", lambda one: round((one.patch_px or 0) * (one.patch_mpp or 0)))
    encoder = _encoder(feature_set, stated, [name for name, one in found if one.encoder])
    if encoder and dimensions not in (encoder.dimensions, *encoder.other_dimensions):
        raise CohortError(
            f"The features in {listed(name for name, _ in found)} are {dimensions} wide, and those of {encoder.title} "
            f"are {encoder.dimensions}. Choose the encoder that made them."
        )
    # LazySlide alone stores CONCH's and MUSK's features after their projection.
    in_text_space = bool(
        encoder and encoder.reads_text and (not encoder.needs_projection or found[0][1].tool == "LazySlide")
    )
    name = encoder_name(encoder) if encoder else stated or ""
    space = FeatureSpace(
        name, weights or "", "imported", patch.patch_px or 0, patch.patch_mpp or 0, in_text_space, precision
    )
    return ImportedSpace(encoder, dimensions, space)


def _stated_encoder(imported: Imported) -> str | None:
    known = known_as(imported.encoder) if imported.encoder else None
    return known.name if known else imported.encoder


def _encoder(feature_set: FeatureSet, stated: str | None, stating: list[str]) -> EncoderSpec | None:
    of_files = known_as(stated) if stated else None
    if feature_set.encoder in (None, OTHER_ENCODER):
        return None if feature_set.encoder else of_files
    confirmed = find_encoder(feature_set.encoder or "")
    # A name that we do not know may be the user's own for this encoder, as in TRIDENT's `features_uni_run2`.
    unlike = confirmed.name in CATALOGUE and confirmed.name not in (stated or "").casefold()
    differs = of_files.name != confirmed.name if of_files else unlike
    if stated and differs:
        maker = of_files.title if of_files else f"'{stated}'"
        raise CohortError(f"{listed(stating)} were made by {maker}, not by {confirmed.title}. Choose that, or 'other'.")
    return confirmed
