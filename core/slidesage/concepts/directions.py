"""A concept is a direction in an encoder's space. A patch's score is its cosine to that direction."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from slidesage.arrays import Floats, Pixels, lengths, unit
from slidesage.concepts.dictionary import PLACEHOLDER
from slidesage.features.store import feature_blocks
from slidesage.slides.reader import resized

EncodeText = Callable[[Sequence[str]], Floats]

_MOST_SAMPLED = 16_000
_SHRINKAGE = 0.02
"""Of the total variance, added along every axis so that the noise of a few examples is not magnified."""


@dataclass(frozen=True)
class Background:
    """The tissue against which a concept from examples is defined."""

    mean: Floats
    precision: Floats

    @classmethod
    def of(cls, mean: Floats, sample: Floats) -> "Background":
        """From the mean unit vector, and a sample [patches, dimensions] of unit vectors."""
        centred = np.subtract(sample[:: math.ceil(len(sample) / _MOST_SAMPLED)], mean, dtype=np.float32)
        covariance = centred.T @ centred / len(centred)
        floor = _SHRINKAGE * max(np.trace(covariance), 1e-6)
        return cls(mean, np.linalg.inv(covariance + floor * np.eye(len(mean), dtype=np.float32)))


def prompt_vectors(term: str, templates: Sequence[str], encode: EncodeText) -> Floats:
    """[templates, dimensions], each of length one."""
    return unit(encode([template.replace(PLACEHOLDER, term) for template in templates]))


def text_direction(prompts: Floats) -> Floats:
    """The prompt ensemble: [..., templates, dimensions] to [..., dimensions]."""
    return unit(prompts.mean(axis=-2))


def example_mean(
    images: Iterable[Pixels], embed: Callable[[Pixels], Floats], patch_px: int, projection: Floats | None = None
) -> Floats:
    """The mean unit vector of square images, each taken as one patch."""
    vectors = np.concatenate([embed(np.stack([resized(image, patch_px, patch_px)])) for image in images])
    mean: Floats = unit(projected(vectors, projection)).mean(axis=0)
    return mean


def example_direction(mean: Floats, background: Background, counter_mean: Floats | None = None) -> Floats:
    """What sets the examples apart from the background: Fisher's discriminant, for means [..., dimensions].

    The plain difference of means lies mostly along the few axes on which all tissue varies, such as pale against dark,
    so look-alikes would share its score. Dividing by the background's covariance discounts those axes.

    Counter-examples count for half of what is subtracted. Alone, a few would rule out nothing but their own kind.
    """
    against = background.mean if counter_mean is None else (background.mean + counter_mean) / 2
    return unit((mean - against) @ background.precision)


def projected(features: Floats, projection: Floats | None) -> Floats:
    """Into the space of the concepts, for those encoders whose stored features are not in it."""
    return features if projection is None else features @ projection


def patch_scores(features: Path, direction: Floats, projection: Floats | None = None) -> Floats:
    """s_i = cos(x_i, t), for each patch of a feature file. Several directions are the columns of a matrix."""
    blocks = (projected(block, projection) for block in feature_blocks(features))
    return np.concatenate([((block @ direction).T / lengths(block)).T for block in blocks])
