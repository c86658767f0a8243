import platform
from contextlib import suppress
from importlib.metadata import version
from itertools import groupby

import numpy as np

from slidesage.arrays import Floats
from slidesage.assessment import Assessment, assess
from slidesage.concepts.attended import Attended, attend, joined
from slidesage.concepts.dictionary import ARTEFACTS
from slidesage.concepts.directions import example_direction, projected, text_direction
from slidesage.concepts.evidence import Evidence, examine
from slidesage.concepts.missing import missing_clusters
from slidesage.concepts.profile import favourable_first
from slidesage.concepts.ranking import Ranking
from slidesage.concepts.structure import concept_structure
from slidesage.errors import CohortError
from slidesage.features.overlap import transfer
from slidesage.features.store import read_grid
from slidesage.findings import COHORT_TISSUE, ConceptFinding, Family, GalleryPatch, Measured, MissingKind
from slidesage.mil.bags import read_bag
from slidesage.progress import tracked
from slidesage.slides.reader import DamagedRegionError
from slidesage_backend.artifacts import files
from slidesage_backend.artifacts.steps import ExplainModel, GatherAttended
from slidesage_backend.artifacts.tables import Artifact
from slidesage_backend.results.patches import Places, patch_jpeg
from slidesage_backend.results.stored import CURVES, MEASURED, stored_projection
from slidesage_worker.work import Made, Work

_PROGRAMS = ("slidesage", "torch", "numpy", "scipy", "timm", "open_clip_torch", "transformers", "openslide-bin")


def gather(step: GatherAttended, work: Work) -> Made:
    projection, patients = stored_projection(work.site, step.projection), []
    with np.load(work.site.artifact(step.predictions) / files.ATTENTION) as stored:

        def attention_on(scored: str, read: str, slide_mpp: float | None) -> Floats:
            if scored == read:
                return np.asarray(stored[read])
            return transfer(stored[read], *(read_grid(work.features(key), slide_mpp) for key in (read, scored)))

        for patient, bag in enumerate(tracked(step.concept_bags, work.progress)):
            attention = np.concatenate([*map(attention_on, bag, step.bags[patient], step.slide_mpp[patient])])
            if not attention.any():
                raise CohortError(
                    "On some slide the two encoders' patches do not overlap. Check the coordinates' unit."
                )
            features = projected(read_bag([work.features(key) for key in bag]), projection)
            patients.append(attend(patient, features, attention / attention.sum()))
    joined(patients).save(work.out)
    return Made()


def explain(step: ExplainModel, work: Work) -> Made:
    """Writes the numbers, the directions, and the galleries' images."""
    assessment, attended = _assess(step, work), Attended.load(work.site.artifact(step.attended))
    prediction, fold, places = assessment.score, np.array(assessment.fold), Places(work.site, step.views)
    ranking, endpoint = Ranking(prediction, fold, step.seed), assessment.endpoint(step.observed)
    terms, of_artefacts = (_from_text(work, key, attended) for key in (step.terms, step.artefacts))
    directions = np.vstack([terms, _from_examples(work, step.examples, attended)])
    evidence, sharpening = examine(step.names, directions, attended, ranking, endpoint)
    unlike = [f"{name} (artefact)" if name in step.names else name for name in ARTEFACTS[: len(of_artefacts)]]
    suspects, _ = examine(unlike, of_artefacts, attended, ranking, endpoint)

    def family(name: Family, measured: list[Evidence], vectors: Floats, from_text: int) -> list[ConceptFinding]:
        found = [
            ConceptFinding(
                **vars(evidence),
                family=name,
                background=None if j < from_text else COHORT_TISSUE,
                gallery=places.gallery(attended, vectors[j]),
            )
            for j, evidence in enumerate(measured)
        ]
        return sorted(found, key=lambda concept: favourable_first(concept.association))

    concepts = family("dictionary", evidence, directions, len(terms))
    artefacts = family("artefact", suspects, of_artefacts, len(of_artefacts))
    names = [one.association.concept for one in (*suspects, *evidence)]
    np.savez(work.out / files.DIRECTIONS, names=names, vectors=np.vstack([of_artefacts, directions]))
    scores = attended.concept_scores(directions)
    missing = [
        MissingKind(cluster.gain, cluster.r, places.best(attended.top, cluster.direction, cluster.members))
        for cluster in missing_clusters(attended, scores, prediction, fold, step.seed)
    ]
    _save_images(work, places, [one.gallery for one in (*concepts, *artefacts)] + [one.gallery for one in missing])
    structure = concept_structure(step.names, scores, prediction, fold)
    versions = {name: version(name) for name in _PROGRAMS} | {"python": platform.python_version()}
    measured = Measured(assessment, concepts, artefacts, sharpening, structure, missing, versions)
    (work.out / files.MEASURED).write_bytes(MEASURED.dump_json(measured))
    return Made()


def _assess(step: ExplainModel, work: Work) -> Assessment:
    folder = work.site.artifact(step.predictions)
    with work.site.reading() as db:
        by_chance = [db.get_one(Artifact, key).summary["performance"] for key in step.by_chance]
    with np.load(folder / files.PREDICTIONS) as predictions:
        return assess(
            predictions["outputs"],
            predictions["fold"],
            step.observed,
            classes=step.classes,
            explained_class=step.explained_class,
            was_in_training=step.was_in_training,
            scores_are_percentiles=step.scores_are_percentiles,
            curves=CURVES.validate_json((folder / files.CURVES).read_bytes()),
            by_chance=by_chance,
            seed=step.seed,
        )


def _from_text(work: Work, key: str | None, attended: Attended) -> Floats:
    """[concepts, dimensions], with no rows where there is no key."""
    return text_direction(np.load(work.site.artifact(key) / files.VECTORS)) if key else attended.weighted[:0]


def _from_examples(work: Work, key: str | None, attended: Attended) -> Floats:
    if key is None:
        return attended.weighted[:0]
    return example_direction(np.load(work.site.artifact(key) / files.VECTORS), attended.background)


def _save_images(work: Work, places: Places, galleries: list[list[GalleryPatch]]) -> None:
    """A patch that is damaged, which imported features cannot know, is taken out of its gallery."""
    patches = sorted({patch.square: patch for gallery in galleries for patch in gallery}.items())
    in_turn = tracked([patch for _, patch in patches], work.progress)
    for place, of_slide in groupby(in_turn, lambda patch: (patch.patient, patch.slide)):
        slide = places.open(*place)
        for patch in of_slide:
            with suppress(DamagedRegionError):
                (work.out / files.gallery_image(patch)).write_bytes(patch_jpeg(slide, patch))
    for gallery in galleries:
        gallery[:] = [patch for patch in gallery if (work.out / files.gallery_image(patch)).exists()]
