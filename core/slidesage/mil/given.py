"""Any other model, by what it said: `predictions.csv`, and `attention/<slide>.npy` with a number for each patch.

Where attention is from before the softmax, its folder is called `attention-logits`.
"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from scipy.special import expit, softmax

from slidesage.arrays import Floats
from slidesage.errors import ModelError
from slidesage.mil.cards import FILES, Meaning, ModelCard, read_card
from slidesage.mil.predictions import Prediction, Predictions
from slidesage.outcomes.cells import as_number, decimal_mark
from slidesage.outcomes.tables import Table, read_table
from slidesage.slides.formats import find_files

PREDICTIONS_FILE = "predictions.csv"

_STORED = "given.npz"


def take_given(folder: Path, out: Path) -> ModelCard:
    table = read_table((folder / PREDICTIONS_FILE).read_bytes())
    patients, folds = table.values(table.columns[0]), [name for name in table.columns if name.casefold() == "fold"]
    columns = [name for name in table.columns[1:] if name not in folds]
    if len(set(patients)) < len(patients) or not columns:
        raise ModelError(f"{PREDICTIONS_FILE} needs one row for each patient: the id first, and then the prediction.")
    outputs = np.stack([_numbers(table, column) for column in columns], axis=1)
    fold = np.unique(table.values(folds[0]), return_inverse=True)[1] if folds else np.zeros(len(patients), int)

    are_logits = (folder / "attention-logits").is_dir()
    source = folder / ("attention-logits" if are_logits else "attention")
    paths = list(find_files(source, (".npy",))) if source.is_dir() else []
    if not paths:
        raise ModelError(
            f"Beside {PREDICTIONS_FILE} there must be a folder 'attention' with a .npy file for each slide."
        )
    attention = {f"slide-{number}": _attention(path, are_logits) for number, path in enumerate(paths)}
    np.savez(out / _STORED, allow_pickle=False, outputs=outputs, fold=fold, are_logits=are_logits, **attention)
    return ModelCard(FILES, len(columns), patients=patients, slides=[path.stem for path in paths])


def given_predictions(
    folder: Path, meaning: Meaning, patients: Sequence[str], slides: Sequence[Sequence[tuple[str, int]]]
) -> Predictions:
    """`slides` has the name and the number of patches of each slide of each patient."""
    card = read_card(folder)
    row_of, number_of = ({name: i for i, name in enumerate(names)} for names in (card.patients, card.slides))

    with np.load(folder / _STORED) as stored:

        def of_slide(name: str, patches: int) -> Floats:
            values: Floats = stored[f"slide-{number_of[name]}"]
            if len(values) != patches:
                raise ModelError(
                    f"'{name}' has attention for {len(values):,} patches and features for {patches:,}. "
                    "Import the very features that the model read."
                )
            return values

        bags = [np.concatenate([of_slide(*slide) for slide in its_slides]) for its_slides in slides]
        attention = [softmax(bag) if stored["are_logits"] else bag / bag.sum() for bag in bags]
        rows = [row_of[patient] for patient in patients]
        outputs = _as_meant(stored["outputs"][rows], meaning)
        return Predictions(list(map(Prediction, outputs, attention)), stored["fold"][rows])


def _as_meant(outputs: Floats, meaning: Meaning) -> Floats:
    if meaning.outputs == "hazards":
        return np.asarray(expit(-outputs).cumprod(axis=1).sum(axis=1, keepdims=True))
    if meaning.outputs != "classes":
        return outputs if meaning.outputs == "survival" else -outputs
    if outputs.min() < 0 or outputs.max() > 1:
        raise ModelError(f"For classes, {PREDICTIONS_FILE} must hold probabilities, from 0 to 1.")
    return outputs if outputs.shape[1] > 1 else np.hstack([1 - outputs, outputs])


def _numbers(table: Table, column: str) -> Floats:
    cells = table.values(column)
    mark = decimal_mark(cells, column)
    numbers = [as_number(cell, mark) for cell in cells]
    if None in numbers:
        row = table.rows[numbers.index(None)][0]
        raise ModelError(f"Row {row} of {PREDICTIONS_FILE} has no number in '{column}'. Keep only predictions in it.")
    return np.array(numbers)


def _attention(path: Path, are_logits: bool) -> Floats:
    try:
        values = np.atleast_1d(np.load(path, mmap_mode="r").squeeze()).astype(np.float32)
    except (ValueError, EOFError, AttributeError) as error:
        raise ModelError(f"'{path.name}' is not a NumPy array of numbers. Save it with numpy.save.") from error
    if values.ndim != 1 or not len(values) or not np.isfinite(values).all():
        raise ModelError(f"'{path.name}' must hold one finite number for each patch.")
    if not are_logits and (values.min() < 0 or not values.any()):
        raise ModelError(
            f"'{path.name}' does not hold weights. If these are logits, call the folder 'attention-logits'."
        )
    return np.asarray(values)
