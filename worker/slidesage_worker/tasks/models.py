from pathlib import Path

import numpy as np

from slidesage.arrays import Floats
from slidesage.features.store import count_patches
from slidesage.mil.bags import FileBags
from slidesage.mil.cards import FILES, read_card
from slidesage.mil.given import given_predictions
from slidesage.mil.predictions import Predictions, predict_by_fold
from slidesage.mil.protocol import assign_folds
from slidesage.outcomes.survival import Survival
from slidesage.outcomes.targets import as_target
from slidesage_backend.artifacts import files
from slidesage_backend.artifacts.steps import ApplyModel, OnBags, PredictHeldOut, TrainModel
from slidesage_worker.work import Made, Work


def train(step: TrainModel, work: Work) -> Made:
    from slidesage.devices import choose_device
    from slidesage.mil.fold_models import save_models
    from slidesage.mil.sweep import Checkpoints, sweep

    target = as_target(step.observed)
    fold = assign_folds(target, step.seed)
    assert target is not None
    swept = sweep(
        FileBags(_paths(step, work)),
        target,
        fold,
        step.settings,
        seed=step.seed,
        device=choose_device(work.site.settings.device),
        checkpoints=Checkpoints(work.scratch),
        progress=work.progress,
    )
    save_models(swept.models, work.out)
    np.save(work.out / files.TEST_FOLDS, fold)
    merit = round(swept.validation[swept.setting], 4)
    validation = {"validation_c_index": merit} if isinstance(target, Survival) else {"validation_loss": -merit}
    return Made(vars(swept.setting) | validation)


def predict(step: PredictHeldOut, work: Work) -> Made:
    from slidesage.mil.fold_models import load_models

    folder, bags = work.site.artifact(step.model), FileBags(_paths(step, work), budget_bytes=0)
    predictors = [model.predict for model in load_models(folder)]
    return _save(predict_by_fold(predictors, np.load(folder / files.TEST_FOLDS), bags, work.progress), step, work)


def apply(step: ApplyModel, work: Work) -> Made:
    from slidesage.mil.frozen import load_predictor

    folder, paths = work.site.artifact(step.model), _paths(step, work)
    if read_card(folder).family == FILES:
        patients, names = zip(*step.names, strict=True)
        slides = [list(zip(n, map(count_patches, p), strict=True)) for n, p in zip(names, paths, strict=True)]
        return _save(given_predictions(folder, step.meaning, patients, slides), step, work)
    predictor, one_fold = load_predictor(folder, step.meaning), np.zeros(len(paths), int)
    return _save(predict_by_fold([predictor], one_fold, FileBags(paths, budget_bytes=0), work.progress), step, work)


def _paths(step: OnBags, work: Work) -> list[list[Path]]:
    return [[work.features(key) for key in bag] for bag in step.bags]


def _save(predictions: Predictions, step: OnBags, work: Work) -> Made:
    np.savez(work.out / files.PREDICTIONS, fold=predictions.fold, outputs=predictions.outputs)
    by_slide: dict[str, Floats] = {}
    for keys, attention in zip(step.bags, predictions.attention, strict=True):
        ends = np.cumsum([count_patches(work.features(key)) for key in keys])
        by_slide |= dict(zip(keys, np.split(attention, ends[:-1]), strict=True))
    np.savez(work.out / files.ATTENTION, allow_pickle=False, **by_slide)
    return Made()
