"""The weights of several `Abmil` as those of one wide model.

The models' hidden units lie side by side in V and U, and their heads are stacked. w becomes a matrix [models, units]
that is zero outside each model's own units, so no model sees another.
"""

from collections.abc import Sequence
from itertools import accumulate

import torch
from torch import Tensor

Weights = dict[str, Tensor]
"""Under the names that `Abmil` gives them."""

LAYERS = ("V.weight", "U.weight")


def joined(models: Sequence[Weights]) -> Weights:
    def of_all(name: str) -> Tensor:
        each = [model[name] for model in models]
        if name == "w.weight":
            return torch.as_tensor(torch.block_diag(*each)).contiguous()
        return torch.cat(each) if name in LAYERS else torch.stack(each)

    return {name: of_all(name) for name in models[0]}


def models_in(wide: Weights, hidden: Sequence[int], first: int, end: int) -> Weights:
    """Contiguous views of the models from `first` up to `end`. `hidden` has every model's number of units."""
    units = slice(sum(hidden[:first]), sum(hidden[:end]))
    return {name: one[units if name in LAYERS else slice(first, end)] for name, one in wide.items()}


def parted(wide: Weights, hidden: Sequence[int]) -> list[Weights]:
    """Views of each model's, as `joined` was given them."""
    models = []
    for number, end in enumerate(accumulate(hidden)):
        own = models_in(wide, hidden, number, number + 1)
        w = own["w.weight"][:, end - hidden[number] : end]
        models.append(own | {"w.weight": w, "head.weight": own["head.weight"][0], "head.bias": own["head.bias"][0]})
    return models
