"""Each patch's signed share of a prediction. Attention alone is weight, not direction."""

from collections.abc import Callable

import numpy as np
from scipy.special import expit, softmax

from slidesage.arrays import Floats

_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(48)

Gradient = Callable[[Floats], Floats]
"""Logits [points, logits] to the prediction's derivatives [points, outputs, logits]."""


def contributions(patch_logits: Floats, attention: Floats, reference: Floats, gradient: Gradient) -> Floats:
    """[patches, outputs], adding up to the prediction less that of the `reference` logits.

    The head is linear, so patch i moves the logits by a_i W(x_i − training mean). Integrated gradients then say what
    a move of each logit is worth.
    """
    moves = attention[:, None] * (patch_logits.astype(float) - reference)
    path = reference + (_NODES[:, None] + 1) / 2 * moves.sum(axis=0)
    return np.asarray(moves @ np.tensordot(_WEIGHTS / 2, gradient(path), 1).T, np.float32)


def risk_gradient(logits: Floats) -> Floats:
    """Of the risk −τ: ∂(−τ)/∂l_j = h_j Σ_{k≥j} P_k."""
    surviving = expit(-logits).cumprod(axis=1)
    return np.asarray(expit(logits) * surviving[:, ::-1].cumsum(axis=1)[:, ::-1])[:, None]


def probability_gradient(logits: Floats) -> Floats:
    chance = softmax(logits, axis=1)
    return np.asarray(chance[:, :, None] * (np.eye(logits.shape[1]) - chance[:, None]))
