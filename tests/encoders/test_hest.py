import numpy as np
import pytest
import torch
from torchvision.models.segmentation import deeplabv3_resnet50

from slidesage.errors import EncoderError
from slidesage.simulation.slide_files import write_slide
from slidesage.slides import hest
from slidesage.slides.reader import Slide
from tests.support.slides import PINK, glass

CPU = torch.device("cpu")


def slide_with_tissue(path, width_px, height_px, tissue, mpp):
    pixels = glass(width_px, height_px)
    pixels[tissue] = PINK
    write_slide(path, pixels, mpp)
    return Slide(path)


def test_the_mask_lies_on_the_tissue_and_bare_glass_costs_nothing(tmp_path, monkeypatch):
    seen, shares = [], []

    def dark_green_is_tissue(pixels):
        seen.append(pixels.shape)
        return {"out": torch.stack([pixels[:, 1], torch.ones_like(pixels[:, 1])], dim=1)}

    monkeypatch.setattr(hest, "_load", lambda folder, device: dark_green_is_tissue)
    slide = slide_with_tissue(tmp_path / "slide.tiff", 2400, 1600, np.s_[1120:1600, 800:2400], 0.5)
    expected = np.zeros((100, 150), bool)
    expected[70:, 50:] = True

    assert np.array_equal(hest.hest_mask(slide, 0.5, tmp_path, CPU, shares.append), expected)
    assert seen == [(1, 3, 512, 512)] * 3
    assert len(shares) == 6


def test_the_checkpoint_loads_strictly_and_its_second_channel_is_tissue(tmp_path, monkeypatch):
    with torch.device("meta"):
        trained = deeplabv3_resnet50(weights=None, weights_backbone=None, num_classes=2, aux_loss=True)
    tensors = {
        f"model.{name}": torch.zeros((), dtype=one.dtype).expand(one.shape)
        for name, one in trained.state_dict().items()
    }
    tensors["model.classifier.4.bias"] = torch.tensor([0.0, 1.0])
    torch.save({"epoch": 9, "state_dict": tensors}, tmp_path / "deeplabv3_seg_v4.ckpt")
    monkeypatch.setattr(hest, "_TILE_PX", 64)
    slide = slide_with_tissue(tmp_path / "slide.tiff", 512, 512, np.s_[:], 1.0)

    assert hest.hest_mask(slide, 1.0, tmp_path, CPU).all()

    del tensors["model.backbone.conv1.weight"]
    torch.save({"state_dict": tensors}, tmp_path / "deeplabv3_seg_v4.ckpt")
    with pytest.raises(EncoderError, match="1 tensor missing"):
        hest.hest_mask(slide, 1.0, tmp_path, CPU)
