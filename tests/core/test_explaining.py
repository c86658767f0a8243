import re
from pathlib import Path

import numpy as np
import pytest

from slidesage.errors import ModelError
from slidesage.explain import explain
from slidesage.features.overlap import transfer
from slidesage.mil.frozen import percentile_among
from slidesage.slides.patches import PatchGrid


def test_the_example_in_the_docs_runs_as_printed():
    (code,) = re.findall(r"```python\n(.*?)```", (Path(__file__).parents[2] / "docs/library.md").read_text(), re.DOTALL)
    exec(code, scope := {})
    first, *_, last = scope["profile"]
    assert (first.concept, last.concept, first.r > 0.5, last.r < -0.5) == ("lymphocytes", "necrosis", True, True)


def test_attention_from_before_the_softmax_is_refused():
    with pytest.raises(ModelError, match="Apply the softmax"):
        explain([np.ones((2, 3))], [[1.5, 2.0]], [0.0], {"a": np.ones(3)})


def test_attention_is_shared_out_by_the_area_of_overlap():
    source = PatchGrid(np.array([[0, 0], [200, 0], [900, 900]]), 200)
    target = PatchGrid(np.array([[0, 0], [300, 0], [0, 200 + 300]]), 300)
    assert transfer(np.array([0.2, 0.6, 0.2]), source, target).tolist() == pytest.approx([0.5, 0.3, 0])


def test_a_sample_of_patches_is_even_and_lies_within_every_larger_one():
    grid = PatchGrid(np.indices((100, 100)).reshape(2, -1).T, 1)
    small, large = ({tuple(corner) for corner in grid.sample(count).corners_px.tolist()} for count in (400, 1000))
    assert (len(small), small < large) == (400, True)
    per_block = np.histogram2d(*np.array(list(small)).T, bins=4, range=[(0, 100)] * 2)[0]
    assert np.abs(per_block - 25).max() <= 4


def test_a_new_patients_percentile_keeps_rising_past_the_ends():
    shares = [percentile_among([1, 2, 3, 4], score) for score in (-5, 0, 1, 2.5, 4, 5, 9)]
    assert shares[2:5] == [0.125, 0.5, 0.875]
    assert (np.diff([0, *shares, 1]) > 0).all()
