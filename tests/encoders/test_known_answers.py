import os
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import torch
from PIL import Image

from slidesage.encoders.catalogue import CATALOGUE
from slidesage.encoders.known_answers import TOKEN_IDS, check_known_answer
from slidesage.encoders.towers import family_of
from slidesage.errors import EncoderError
from tests.encoders import references
from tests.encoders.layouts import WRITERS, shallow, write_encoder

CPU = torch.device("cpu")


def written(name, folder, depth):
    tensors = write_encoder(name, folder, depth)
    return replace(shallow(name, depth), parameters=sum(one.numel() for one in tensors.values())), tensors


def test_the_count_and_the_check_pair_are_compared(tmp_path):
    spec, tensors = written("gigapath", tmp_path, 1)
    assert "test image" not in check_known_answer(spec, tmp_path, CPU)
    with pytest.raises(EncoderError, match="where 1,134,953,984 are expected"):
        check_known_answer(shallow("gigapath"), tmp_path, CPU)

    patch = np.random.default_rng(0).integers(0, 256, (128, 128, 3), np.uint8)
    Image.fromarray(patch).save(tmp_path / "prov_normal_000_1.png")
    vector = torch.from_numpy(references.expected("gigapath", tensors, tmp_path, patch, [])[0][0])
    torch.save(vector, tmp_path / "prov_normal_000_1.pt")
    assert "test image" in check_known_answer(spec, tmp_path, CPU)

    torch.save(vector + 0.02, tmp_path / "prov_normal_000_1.pt")
    with pytest.raises(EncoderError, match=r"differs by 0\.02"):
        check_known_answer(spec, tmp_path, CPU)


def test_a_tokenizer_of_the_right_size_with_other_ids_is_found_out(tmp_path):
    spec, _ = written("conch", tmp_path, 0)

    with pytest.raises(EncoderError, match="wrong tokens"):
        check_known_answer(spec, tmp_path, CPU)


def test_it_says_when_nothing_is_published(tmp_path):
    write_encoder("resnet18", tmp_path)

    assert "no published answer" in check_known_answer(CATALOGUE["resnet18"], tmp_path, CPU)


@pytest.mark.parametrize("name", TOKEN_IDS)
def test_a_tokenizer_of_another_size_does_not_load(name, tmp_path):
    spec = CATALOGUE[name]
    WRITERS[spec.files[1]](tmp_path / spec.files[1], size=100)

    with pytest.raises(ValueError, match="has 100 tokens"):
        family_of(spec).tokenizer(spec, tmp_path)


@pytest.mark.parametrize("name", TOKEN_IDS)
def test_the_real_tokenizers_give_the_known_ids(name):
    """Their licences keep them out of this repository."""
    spec, folder = CATALOGUE[name], os.environ.get("SLIDESAGE_TEST_TOKENIZERS")
    if not folder or not Path(folder, spec.files[1]).is_file():
        pytest.skip(f"SLIDESAGE_TEST_TOKENIZERS does not name a folder with {spec.files[1]}")
    tokenize = family_of(spec).tokenizer(spec, Path(folder))

    assert {prompt: tokenize(prompt) for prompt in TOKEN_IDS[name]} == TOKEN_IDS[name]
