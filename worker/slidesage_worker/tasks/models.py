from pathlib import Path

import numpy as np

from slidesage.arrays import Floats
from slidesage.features.store import read_grid
from slidesage.mil.bags import FileBags
from slidesage.mil.protocol import assign_folds
from slidesage.outcomes.survival import Survival
from slidesage_backend.artifacts import files
from slidesage_backend.artifacts.steps import PredictHeldOut, TrainModel
from slidesage_worker.work import Made, Work


def feature_files(work: Work, bags: list[list[str]]) -> list[list[Path]]:
    return [[work.site.artifact(key) / files.FEATURES for key in bag] for bag in bags]


def train(step: TrainModel, work: Work) -> Made:
    from slidesage.devices import choose_device
    from slidesage.mil.fold_models import save_models
    from slidesage.mil.sweep import Checkpoints, sweep

    survival = Survival(np.array(step.time), np.array(step.event, bool))
    fold = assign_folds(survival, step.seed)
    swept = sweep(
        FileBags(feature_files(work, step.bags)),
        survival,
        fold,
        step.settings,
        seed=step.seed,
        device=choose_device(work.site.settings.device),
        checkpoints=Checkpoints(work.scratch),
        progress=work.progress,
    )
    save_models(swept.models, work.out)
    np.save(work.out / files.TEST_FOLDS, fold)
    return Made(vars(swept.setting) | {"validation_c_index": round(swept.validation[swept.setting], 4)})


def predict(step: PredictHeldOut, work: Work) -> Made:
    from slidesage.mil.fold_models import load_models
    from slidesage.mil.held_out import predict_held_out

    model, paths = work.site.artifact(step.model), feature_files(work, step.bags)
    fold = np.load(model / files.TEST_FOLDS)
    held_out = predict_held_out(load_models(model), fold, FileBags(paths, budget_bytes=0), work.progress)
    np.savez(work.out / files.HELD_OUT, fold=fold, score=held_out.score)
    np.savez(work.out / files.ATTENDED, **vars(held_out.attended))
    by_slide: dict[str, Floats] = {}
    for keys, slides, attention in zip(step.bags, paths, held_out.attention, strict=True):
        ends = np.cumsum([len(read_grid(path)) for path in slides])
        by_slide |= dict(zip(keys, np.split(attention, ends[:-1]), strict=True))
    np.savez(work.out / files.ATTENTION, allow_pickle=False, **by_slide)
    return Made()
