import numpy as np
import pytest
import torch
from torch.nn import functional

from slidesage.arrays import unit
from slidesage.encoders.catalogue import CATALOGUE
from slidesage.encoders.text_space import is_projected, load_projection
from slidesage.errors import EncoderError
from tests.encoders.layouts import norm, random_tensors, save_tensors

TENSORS = {
    "conch": ("visual.ln_contrast", "visual.proj_contrast"),
    "musk": ("beit3.encoder.layer_norm.A", "vision_head.weight"),
}


def stored_features(name, folder):
    """Writes only the three tensors that matter. The rows have much in common, as a slide's patches do."""
    spec, (last_norm, matrix) = CATALOGUE[name], TENSORS[name]
    width, random = spec.dimensions, torch.Generator().manual_seed(1)
    tensors = random_tensors(norm(last_norm, width) | {matrix: (width, width)})
    save_tensors(tensors, folder / spec.files[0])
    rows = torch.randn(width, generator=random) + 0.5 * torch.randn(200, width, generator=random)
    return functional.layer_norm(rows, (width,), tensors[f"{last_norm}.weight"], tensors[f"{last_norm}.bias"]).numpy()


@pytest.mark.parametrize("precision", [np.float32, np.float16])
@pytest.mark.parametrize("name", TENSORS)
def test_projected_features_are_told_from_stored_ones_at_any_length(name, precision, tmp_path):
    spec, stored = CATALOGUE[name], stored_features(name, tmp_path)
    projected = stored @ load_projection(spec, tmp_path)
    kinds = stored, unit(stored), projected, unit(projected)

    assert [is_projected(spec, tmp_path, kind.astype(precision)) for kind in kinds] == [False, False, True, True]


def test_features_without_evidence_cannot_tell(tmp_path):
    stored = stored_features("conch", tmp_path)

    for features in (stored[:0], stored * 0, stored * np.nan, stored[:, :100]):
        assert is_projected(CATALOGUE["conch"], tmp_path, features) is None


def test_only_the_first_half_of_multi_scale_rows_meets_text(tmp_path):
    spec, stored = CATALOGUE["musk"], stored_features("musk", tmp_path)
    wide = np.hstack([stored, stored[::-1]])

    assert is_projected(spec, tmp_path, wide) is False
    assert np.allclose(
        wide @ load_projection(spec, tmp_path, 2048), stored @ load_projection(spec, tmp_path), atol=1e-4
    )


def test_what_cannot_be_projected_is_explained(tmp_path):
    save_tensors({"cls_token": torch.ones(1)}, tmp_path / "pytorch_model.bin")

    with pytest.raises(EncoderError, match="not this model's"):
        load_projection(CATALOGUE["conch"], tmp_path)
    with pytest.raises(EncoderError, match="768 wide"):
        load_projection(CATALOGUE["conch"], tmp_path, 768)
    with pytest.raises(EncoderError, match="does not read text"):
        load_projection(CATALOGUE["uni"], tmp_path)
