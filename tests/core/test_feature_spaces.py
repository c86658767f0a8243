from dataclasses import replace

import pytest

from slidesage.features.store import FeatureSpace

SPACE = FeatureSpace("conch", "abc", '{"mean": 0.5}', 448, 0.5, in_text_space=True)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"in_text_space": False}, "not projected"),
        ({"weights_sha256": "def"}, "other weights"),
        ({"encoder": "musk", "weights_sha256": ""}, "another encoder"),
        ({"preprocessing": '{"mean": 0}'}, "normalised in another way"),
        ({"patch_mpp": 0.25}, "112 µm, not 224 µm"),
    ],
)
def test_features_of_equal_width_and_another_space_are_told_apart(change, cause):
    assert cause in SPACE.difference(replace(SPACE, **change))


def test_what_another_tool_does_not_record_is_no_difference():
    assert SPACE.difference(FeatureSpace("conch", "", "imported", 0, 0, in_text_space=True)) is None
