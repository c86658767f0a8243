"""What every encoder of the catalogue must do, shown on random weights in the makers' file layout."""

import math
import shutil
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
import torch

from slidesage.arrays import unit
from slidesage.encoders.catalogue import CATALOGUE, known_as
from slidesage.encoders.tensors import read_tensors
from slidesage.encoders.text_space import load_projection
from slidesage.encoders.towers import load_image_tower, load_text_tower
from slidesage.encoders.weights import installed_at
from slidesage.errors import EncoderError
from tests.encoders import references
from tests.encoders.layouts import SHAPES, save_tensors, shallow, write_encoder

CPU = torch.device("cpu")
PROMPTS = ["Necrosis.", "an H&E image of lymphocytes.", "an image of necrosis " * 80]
FULL_SIZE = {  # Layers, tensors and parameters.
    "conch": (12, 326, 200_522_497),
    "musk": (24, 974, 675_188_737),
    "uni": (24, 342, 303_350_784),
    "uni2-h": (24, 343, 681_394_176),
    "gigapath": (40, 566, 1_134_953_984),
    "virchow2": (32, 455, 631_239_424),
    "h-optimus-0": (40, 567, 1_134_774_272),
    "h-optimus-1": (40, 567, 1_134_774_272),
}


@pytest.fixture(scope="module", params=CATALOGUE)
def encoder(request, tmp_path_factory):
    spec, models_dir = shallow(request.param), tmp_path_factory.mktemp("models")
    tensors = write_encoder(spec.name, models_dir / spec.name)
    yield SimpleNamespace(spec=spec, folder=installed_at(spec, models_dir), tensors=tensors)
    shutil.rmtree(models_dir)


def test_it_gives_the_vectors_of_an_independent_build(encoder):
    spec, folder = encoder.spec, encoder.folder
    side = references.PIXELS[spec.name][0]
    patches = np.random.default_rng(0).integers(0, 256, (2, side, side, 3), np.uint8)
    stored, in_text_space, texts = references.expected(spec.name, encoder.tensors, folder, patches[1], PROMPTS)

    features = load_image_tower(spec, folder, CPU)(patches)

    assert spec.patch.side_px == side
    assert features.shape == (2, spec.dimensions)
    assert features.dtype == np.float32
    # Pillow and torch round a resized pixel differently now and then, which is nothing beside another patch.
    tolerance = 0.02 * np.abs(features[0] - features[1]).max()
    assert np.abs(features[1] - stored).max() < tolerance
    assert spec.reads_text == (texts is not None)
    if spec.reads_text:
        assert unit(stored @ load_projection(spec, folder)) == pytest.approx(unit(in_text_space), abs=1e-5)
        tower = load_text_tower(spec, folder, CPU)
        assert unit(tower(PROMPTS)) == pytest.approx(unit(texts), abs=1e-5)
        assert unit(tower(PROMPTS[:2])) == pytest.approx(unit(texts[:2]), abs=1e-5), "as if fully padded"
        assert np.abs(unit(texts[0]) - unit(texts[1])).max() > 1e-3


@pytest.mark.parametrize("fault", ["missing", "unexpected", "of another shape"])
def test_it_refuses_a_file_that_is_not_its_own(encoder, fault, tmp_path):
    # One stored zero stands for each tensor, which keeps the file tiny.
    tensors = {name: one.new_zeros(()).expand(one.shape) for name, one in encoder.tensors.items()}
    last = [name for name in tensors if ".0." in name and name.endswith("weight")][-1]
    if fault == "missing":
        del tensors[last]
    else:
        tensors[last.replace(".0.", ".7.") if fault == "unexpected" else last] = torch.zeros(3)
    weights, *others = encoder.spec.files
    spec = replace(encoder.spec, files=("pytorch_model.bin", *others))
    shutil.copytree(encoder.folder, tmp_path, ignore=shutil.ignore_patterns(weights), dirs_exist_ok=True)
    save_tensors(tensors, tmp_path / spec.files[0])

    with pytest.raises(EncoderError, match=rf"not this model's \(1 tensor {fault}"):
        load_image_tower(spec, tmp_path, CPU)


@pytest.mark.parametrize("name", FULL_SIZE)
def test_it_takes_the_published_number_of_parameters(name, tmp_path):
    depth, tensors, parameters = FULL_SIZE[name]
    shapes = SHAPES[name](depth)
    save_tensors({key: torch.zeros(()).expand(shape) for key, shape in shapes.items()}, tmp_path / "full.bin")

    load_image_tower(replace(CATALOGUE[name], files=("full.bin",)), tmp_path, torch.device("meta"))

    assert (len(shapes), sum(map(math.prod, shapes.values()))) == (tensors, parameters)
    assert CATALOGUE[name].parameters == parameters


@pytest.mark.parametrize("name", ["uni", "virchow2", "phikon-v2"])
def test_a_file_that_is_cut_short_is_refused(name, tmp_path):
    write_encoder(name, tmp_path, depth=0)
    weights = tmp_path / CATALOGUE[name].files[0]
    weights.write_bytes(weights.read_bytes()[:-2000])

    with pytest.raises(EncoderError, match="damaged"):
        load_image_tower(shallow(name, 0), tmp_path, CPU)


def test_a_pickle_cannot_run_code(tmp_path):
    class Touch:
        def __reduce__(self):
            return (tmp_path / "ran").touch, ()

    torch.save({"cls_token": Touch()}, tmp_path / "pytorch_model.bin")

    with pytest.raises(EncoderError, match="other than tensors"):
        load_image_tower(CATALOGUE["uni"], tmp_path, CPU)
    assert not (tmp_path / "ran").exists()


def test_wrappers_around_the_tensors_are_taken_off(tmp_path):
    torch.save({"epoch": 3, "state_dict": {"module.a.weight": torch.ones(2)}}, tmp_path / "wrapped.pt")

    assert list(read_tensors(tmp_path / "wrapped.pt")) == ["a.weight"]


def test_other_tools_names_find_the_encoder():
    names = {"conch_v1": "conch", "uni_v1": "uni", "uni_v2": "uni2-h", "UNI2": "uni2-h", "hoptimus1": "h-optimus-1"}
    names |= {"phikonv2": "phikon-v2", "midnight12k": "midnight", "quiltnet-b32": "quiltnet", "musk-0a1b2c3d": "musk"}

    assert {name: known_as(name).name for name in names} == names
    assert all(known_as(name) is spec for name, spec in CATALOGUE.items())
    assert not any(map(known_as, ["conch_v15", "conch1_5", "virchow", "quiltnet-b16", "phikon", ""]))
