"""Fast arithmetic against exact arithmetic, and what a tower does when memory runs out."""

import numpy as np
import pytest
import torch
from timm.models.vision_transformer import VisionTransformer
from torch.nn import functional

from slidesage.devices import has_onednn
from slidesage.encoders import arithmetic, int8
from slidesage.encoders.catalogue import IMAGENET, Preprocessing
from slidesage.encoders.fidelity import choose_precision
from slidesage.encoders.image_tower import ImageTower, resized_in_floats
from slidesage.encoders.precision import Choice, centred_cosines
from slidesage.features.embedding import embed_slide
from slidesage.features.store import FeatureSpace, Origin, read_features
from slidesage.simulation.slide_files import write_slide
from slidesage.slides.patches import PatchGrid
from slidesage.slides.reader import Slide, resized

CPU, SMALL = torch.device("cpu"), Preprocessing(64, *IMAGENET)
FAST = ["bfloat16", "float16", "int8"]


@pytest.fixture(scope="module")
def patches(tiles):
    return np.stack([resized(tile, 80, 80) for kind in tiles.kinds[:4] for tile in tiles.examples(kind)[:6]])


@pytest.fixture(scope="module")
def tower():
    """With one channel that is far larger than the rest, as trained transformers have."""
    torch.manual_seed(0)
    network = (
        VisionTransformer(64, 8, num_classes=0, embed_dim=64, depth=2, num_heads=2, global_pool="avg")
        .eval()
        .requires_grad_(False)
    )
    for block in network.blocks:
        block.norm2.weight[5] *= 300
        block.mlp.fc1.weight[:, 5] /= 300
        block.mlp.fc2.weight *= 10
    return ImageTower(network, SMALL, 64, CPU)


def test_the_centred_cosine_sees_what_the_plain_one_hides():
    exact = np.array([[100.0, 1], [100, -1]])
    assert centred_cosines(exact[::-1], exact) == pytest.approx([-1, -1])
    assert centred_cosines(exact + np.array([1, 0]), exact) == pytest.approx([0.5**0.5] * 2)


@pytest.mark.parametrize("precision", FAST)
def test_a_fast_precision_is_faithful_and_is_not_the_exact_one(tower, patches, precision):
    choice = choose_precision(tower, [precision], list(patches))
    assert (choice.precision, choice.lowest_cosine >= 0.99) == (precision, True)
    assert not np.array_equal(tower.at(precision)(patches), tower(patches))


@pytest.mark.parametrize("precision", ["bfloat16", "int8"])
def test_a_device_without_the_instructions_rounds_alike(tower, patches, monkeypatch, precision):
    if precision not in (*arithmetic.fast_precisions(CPU), has_onednn(CPU) and "int8"):
        pytest.skip(f"this processor has no {precision} to compare with")
    native, exact = tower.at(precision)(patches), tower(patches)
    monkeypatch.setattr(arithmetic, "fast_precisions", lambda device: [])
    monkeypatch.setattr(int8, "has_onednn", lambda device: False)
    emulated = ImageTower(tower.network, SMALL, 64, CPU, precision)(patches)
    # What all the slides of one worker would share is the mean of the difference.
    assert np.linalg.norm((emulated - native).mean(axis=0)) < 0.7 * np.linalg.norm((exact - native).mean(axis=0))


def test_an_unfaithful_precision_gives_way_to_the_next_and_at_last_to_the_exact_one(patches):
    weights = torch.nn.Parameter(torch.eye(3), requires_grad=False)

    def on_a_pedestal(height):
        return ImageTower(lambda pixels: functional.linear(pixels.mean((2, 3)) + height, weights), SMALL, 3, CPU)

    assert choose_precision(on_a_pedestal(20), ["bfloat16", "float16"], list(patches)).precision == "float16"
    assert choose_precision(on_a_pedestal(2000), FAST, list(patches)) == Choice("float32", None)


def test_a_patch_that_overflows_float16_is_embedded_exactly():
    weights = torch.nn.Parameter(torch.eye(3), requires_grad=False)
    tower = ImageTower(lambda pixels: functional.linear(1e5 * pixels.mean((2, 3)), weights), SMALL, 3, CPU)
    grey_and_white = np.stack([np.full((64, 64, 3), level, np.uint8) for level in (120, 255)])
    assert (tower.at("float16")(grey_and_white) == tower(grey_and_white)).all(axis=1).tolist() == [False, True]


@pytest.mark.parametrize("mode", ["bicubic", "bilinear"])
def test_a_gpu_resizes_as_a_processor_does(patches, mode):
    images = torch.from_numpy(patches).permute(0, 3, 1, 2)
    difference = resized_in_floats(images, (70, 70), mode) - functional.interpolate(
        images, 70, mode=mode, antialias=True
    )
    assert (difference.abs().max() <= 2, difference.abs().mean() < 0.1) == (True, True)


def embed(folder, patches, tower, **options):
    folder.mkdir(exist_ok=True)
    write_slide(folder / "a.tiff", np.hstack(list(patches)), 0.5)
    grid, out = PatchGrid(np.array([[80 * n, 0] for n in range(len(patches))]), 80), folder / "a.h5"
    space, origin = FeatureSpace("", "", "", 80, 0.5, False, tower.precision), Origin("", "", 0.5, 1, 1)
    embed_slide(Slide(folder / "a.tiff"), grid, tower, space, origin, out=out, journal=folder / "journal", **options)
    return read_features(out)


@pytest.mark.parametrize("precision", ["float32", "bfloat16", "int8"])
def test_an_interruption_changes_no_bit(tmp_path, tower, patches, precision):
    def interrupt(done):
        if done > 0.4:
            raise InterruptedError

    def fresh():
        return ImageTower(tower.network, SMALL, 64, CPU, precision)

    usual = torch.get_num_threads()
    torch.set_num_threads(2)
    try:
        with pytest.raises(InterruptedError):
            embed(tmp_path / "resumed", patches, fresh(), progress=interrupt)
        assert torch.get_num_threads() == 2
        assert np.array_equal(*(embed(tmp_path / name, patches, fresh()) for name in ("resumed", "whole")))
    finally:
        torch.set_num_threads(usual)


def test_out_of_memory_a_slide_goes_on_in_smaller_batches(tmp_path, tower, patches):
    def with_room_for(most):
        def network(pixels):
            sizes.append(len(pixels))
            if len(pixels) > most:
                raise torch.OutOfMemoryError("CUDA out of memory.")
            return tower.network(pixels)

        cramped = ImageTower(network, SMALL, 64, CPU)
        cramped.batch_size = 16
        return cramped

    sizes = []
    features = embed(tmp_path / "cramped", patches, with_room_for(3))
    assert features == pytest.approx(embed(tmp_path / "roomy", patches, tower), abs=1e-4)
    assert (max(sizes), sizes.count(2)) == (16, 12)
    with pytest.raises(torch.OutOfMemoryError):
        embed(tmp_path / "full", patches, with_room_for(0))
