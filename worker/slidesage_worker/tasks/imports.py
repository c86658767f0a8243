from dataclasses import asdict

from slidesage.features.importing.convert import import_isolated
from slidesage_backend.artifacts import files
from slidesage_backend.artifacts.steps import ImportFeatures, ImportModel
from slidesage_backend.models.tables import CARD
from slidesage_worker.work import Made, Work


def features(step: ImportFeatures, work: Work) -> Made:
    return Made(
        asdict(import_isolated(work.site.root / step.file.path, work.out / files.FEATURES, step.layout, work.progress))
    )


def model(step: ImportModel, work: Work) -> Made:
    from slidesage.mil.frozen import take_in

    return Made(CARD.dump_python(take_in(work.site.root / step.path, work.out, work.scratch), mode="json"))
