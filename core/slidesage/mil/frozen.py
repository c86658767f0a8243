"""Models that were trained before, here or elsewhere: taking one in, and applying it to new patients."""

import shutil
import zipfile
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file
from scipy.special import expit

from slidesage.arrays import Floats
from slidesage.errors import ModelError
from slidesage.files import content_hash
from slidesage.mil import checkpoints
from slidesage.mil.cards import CARD_FILE, OURS, Meaning, ModelCard, card_json, fold_file, read_card
from slidesage.mil.fold_models import FoldModel, load_models, predict
from slidesage.mil.given import PREDICTIONS_FILE, take_given
from slidesage.mil.predictions import Prediction, Predictor
from slidesage.outcomes.survival import Curve

_CHECKPOINT_FILE = "checkpoint.safetensors"
_MOST_MEMBERS = 100_000
_MOST_UNPACKED_BYTES = 4_000_000_000


def take_in(path: Path, out: Path, scratch: Path) -> ModelCard:
    """Check a checkpoint, or a folder or zip of an exported model or of predictions, and store it in `out`."""
    if path.suffix == ".zip":
        path = _unpacked(path, scratch / "unpacked")
    card = _take_folder(path, out) if path.is_dir() else _take_checkpoint(path, out)
    card = replace(card, sha256=content_hash(sorted(out.iterdir())))
    (out / CARD_FILE).write_bytes(card_json(card))
    return card


def load_predictor(folder: Path, meaning: Meaning) -> Predictor:
    if read_card(folder).family == OURS:
        return partial(_together, load_models(folder))
    return partial(predict, checkpoints.build_network(load_file(folder / _CHECKPOINT_FILE)), meaning.outputs)


def percentile_among(scores: Sequence[float], score: float) -> float:
    """From 0 to 1, and rising smoothly, also past the ends, so that new patients are never tied."""
    values, first, counts = np.unique(scores, return_index=True, return_counts=True)
    if len(values) < 2:
        return 0.5
    shares, spread = (first + counts / 2) / len(scores), values[-1] - values[0]
    if score < values[0]:
        return float(shares[0] * 2 * expit((score - values[0]) / spread))
    if score > values[-1]:
        return float(1 - (1 - shares[-1]) * 2 * expit((values[-1] - score) / spread))
    return float(np.interp(score, values, shares))


def _together(models: Sequence[FoldModel], bag: Floats) -> Prediction:
    """The folds' mean. Each has its own scale of survival, so it is their percentiles that are averaged."""
    each = [model.predict(bag) for model in models]
    outputs, curve = [one.outputs for one in each], None
    if curves := [one.curve for one in each if one.curve]:
        among = (model.record.held_out_scores for model in models)
        outputs = [np.array([percentile_among(scores, own[0])]) for scores, own in zip(among, outputs, strict=True)]
        end = min(one.time[-1] for one in curves)
        times = sorted({time for one in curves for time in one.time if time <= end})
        curve = Curve(times, [float(np.mean([one.at(time) for one in curves])) for time in times])
    attention, shares = (
        np.mean([getattr(one, part) for one in each], axis=0) for part in ("attention", "contributions")
    )
    return Prediction(np.mean(outputs, axis=0), attention, shares, curve)


def _take_checkpoint(path: Path, out: Path) -> ModelCard:
    tensors = checkpoints.read_checkpoint(path)
    network = checkpoints.build_network(tensors)
    save_file(tensors, out / _CHECKPOINT_FILE)
    return ModelCard(network.family, network.outputs, network.dimensions)


def _take_folder(folder: Path, out: Path) -> ModelCard:
    # Zipping a folder puts it inside the zip.
    if predictions := next((p for pattern in ("", "*/") for p in folder.glob(pattern + PREDICTIONS_FILE)), None):
        return take_given(predictions.parent, out)
    described = next((path for pattern in ("", "*/") for path in folder.glob(pattern + CARD_FILE)), None)
    if described is None:
        raise ModelError(f"There is neither a {CARD_FILE}, as in an exported model, nor a {PREDICTIONS_FILE} in it.")
    card = read_card(described.parent)
    try:
        _together(load_models(described.parent), np.zeros((1, card.dimensions or 0), np.float32))
    except (OSError, SafetensorError, KeyError, RuntimeError, TypeError, ValueError) as error:
        raise ModelError(f"The exported model is incomplete ({error}). Export it again.") from error
    for number in range(len(card.folds)):
        shutil.copyfile(described.with_name(fold_file(number)), out / fold_file(number))
    return card


def _unpacked(path: Path, folder: Path) -> Path:
    """zipfile keeps members inside the folder, makes no links, and writes no more than a member declares."""
    try:
        with zipfile.ZipFile(path) as archive:
            members = archive.infolist()
            if len(members) > _MOST_MEMBERS or sum(member.file_size for member in members) > _MOST_UNPACKED_BYTES:
                raise ModelError(f"The zip holds over {_MOST_MEMBERS:,} files or {_MOST_UNPACKED_BYTES // 10**9} GB.")
            archive.extractall(folder)
    except (zipfile.BadZipFile, RuntimeError, NotImplementedError) as error:
        raise ModelError(f"The zip cannot be opened ({error}). Make it again, without a password.") from error
    return folder
