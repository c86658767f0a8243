from dataclasses import fields, replace
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from slidesage.arrays import Floats, Integers
from slidesage.assessment import assess
from slidesage.features.store import count_patches
from slidesage.mil.bags import FileBags
from slidesage.mil.cards import FILES, read_card
from slidesage.mil.given import given_predictions
from slidesage.mil.predictions import Predictions, predict_by_fold
from slidesage.mil.protocol import SHUFFLES, Setting, assign_folds, shuffled_within
from slidesage.mil.text_only import Lens
from slidesage.outcomes.targets import Observed, as_target
from slidesage_backend.artifacts import files
from slidesage_backend.artifacts.steps import ApplyModel, OnBags, PredictHeldOut, TrainModel, TrainOnShuffled
from slidesage_backend.artifacts.tables import Artifact
from slidesage_backend.results.stored import CURVES, stored_projection
from slidesage_worker.work import Made, Work

if TYPE_CHECKING:
    from slidesage.mil.sweep import Sweep


def train(step: TrainModel, work: Work) -> Made:
    from slidesage.mil.fold_models import save_models

    bags, lens = _bags(step, work)
    swept, fold = _sweep(step, work, bags, step.observed, step.settings)
    save_models([replace(model, lens=lens) for model in swept.models], work.out)
    np.save(work.out / files.TEST_FOLDS, fold)
    merit, of_classes = round(swept.validation[swept.setting], 4), bool(swept.models[0].meaning.classes)
    how = {"training_precision": swept.precision, "patches_per_step": step.patches_per_step}
    validation = {"validation_loss": -merit} if of_classes else {"validation_c_index": merit}
    return Made(vars(swept.setting) | how | validation)


def train_on_shuffled(step: TrainOnShuffled, work: Work) -> Made:
    with work.site.reading() as db:
        chosen = db.get_one(Artifact, step.model).summary
    setting = Setting(**{field.name: chosen[field.name] for field in fields(Setting)})
    observed = [step.observed[donor] for donor in shuffled_within(step.sites, step.seed * SHUFFLES + step.shuffle)]
    bags, _ = _bags(step, work)
    swept, fold = _sweep(step, work, bags, observed, [setting])
    outputs = predict_by_fold([model.predict for model in swept.models], fold, bags).outputs
    performance = assess(outputs, fold, observed, classes=swept.models[0].meaning.classes).performance
    return Made({"performance": performance.mean if performance else 0.5})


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


def _bags(step: TrainModel, work: Work) -> tuple[FileBags, Lens | None]:
    lens = None
    if step.prompts:
        prompts = np.concatenate(np.load(work.site.artifact(step.prompts) / files.VECTORS))
        lens = Lens(prompts, stored_projection(work.site, step.projection))
    return FileBags(_paths(step, work), lens=lens), lens


def _sweep(
    step: TrainModel, work: Work, bags: FileBags, observed: list[Observed], settings: list[Setting]
) -> tuple["Sweep", Integers]:
    import torch

    from slidesage.devices import choose_device
    from slidesage.mil.sweep import Checkpoints, sweep

    target, device = as_target(observed), choose_device(work.site.settings.device)
    fold, checkpoints = assign_folds(target, step.seed, step.sites), Checkpoints(work.scratch)
    assert target is not None
    return sweep(
        bags,
        target,
        fold,
        settings,
        seed=step.seed,
        patches_per_step=step.patches_per_step,
        device=device,
        precision=torch.float32 if step.exact else None,
        checkpoints=checkpoints,
        progress=work.progress,
    ), fold


def _save(predictions: Predictions, step: OnBags, work: Work) -> Made:
    ends = [np.cumsum([count_patches(work.features(key)) for key in bag])[:-1] for bag in step.bags]

    def by_slide(name: str, of_patients: list[Floats]) -> None:
        parts = (
            part for values, its_ends in zip(of_patients, ends, strict=True) for part in np.split(values, its_ends)
        )
        np.savez(work.out / name, allow_pickle=False, **dict(zip(chain(*step.bags), parts, strict=True)))

    np.savez(work.out / files.PREDICTIONS, fold=predictions.fold, outputs=predictions.outputs)
    (work.out / files.CURVES).write_bytes(CURVES.dump_json([one.curve for one in predictions.patients if one.curve]))
    by_slide(files.ATTENTION, predictions.attention)
    if shares := [one.contributions for one in predictions.patients if one.contributions is not None]:
        by_slide(files.CONTRIBUTIONS, shares)
    return Made()
