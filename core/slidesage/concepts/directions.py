"""A concept is a direction in an encoder's space. A patch's score is its cosine to that direction."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import numpy as np

from slidesage.arrays import Floats, Pixels, unit
from slidesage.concepts.dictionary import PLACEHOLDER
from slidesage.features.embedding import PatchEncoder
from slidesage.features.store import feature_blocks
from slidesage.slides.reader import resized

EncodeText = Callable[[Sequence[str]], Floats]


def prompt_vectors(term: str, templates: Sequence[str], encode: EncodeText) -> Floats:
    """[templates, dimensions], each of length one."""
    return unit(encode([template.replace(PLACEHOLDER, term) for template in templates]))


def text_direction(prompts: Floats) -> Floats:
    """The prompt ensemble: [..., templates, dimensions] to [..., dimensions]."""
    return unit(prompts.mean(axis=-2))


def example_mean(images: Iterable[Pixels], embed: PatchEncoder, patch_px: int) -> Floats:
    """The mean unit vector of square images, each taken as one patch."""
    vectors = [embed(np.stack([resized(image, patch_px, patch_px)]))[0] for image in images]
    mean: Floats = unit(np.stack(vectors)).mean(axis=0)
    return mean


def example_direction(mean: Floats, background: Floats) -> Floats:
    """What sets the examples apart from the background. All tissue looks much alike to an encoder."""
    return unit(mean - background)


def patch_scores(features: Path, direction: Floats) -> Floats:
    """s_i = cos(x_i, t), for each patch of a feature file."""
    return np.concatenate([unit(block) @ direction for block in feature_blocks(features)])
