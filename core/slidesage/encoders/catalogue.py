"""What is known of each encoder without loading it. To add one, add an entry here."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from slidesage.slides.patches import PatchSize

Rgb = tuple[float, float, float]


@dataclass(frozen=True)
class Preprocessing:
    """Resize to `input_px`, scale to 0–1, subtract `mean` and divide by `std`."""

    input_px: int
    mean: Rgb
    std: Rgb
    interpolation: Literal["bicubic", "bilinear"] = "bicubic"


@dataclass(frozen=True)
class EncoderSpec:
    name: str
    title: str
    family: str
    """The module of `families` that builds it."""
    files: tuple[str, ...]
    """The weights first."""
    preprocessing: Preprocessing
    patch: PatchSize
    dimensions: int
    gflop_per_patch: float
    reads_text: bool = False
    trained_on_histology: bool | None = None
    licence: str | None = None
    download_mb: int | None = None
    hub_id: str | None = None
    folder: Path | None = None


IMAGENET: tuple[Rgb, Rgb] = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)
OPENAI: tuple[Rgb, Rgb] = (0.48145466, 0.4578275, 0.40821073), (0.26862954, 0.26130258, 0.27577711)

CATALOGUE = {
    spec.name: spec
    for spec in (
        EncoderSpec(
            name="quiltnet",
            title="QuiltNet B/32",
            family="open_clip",
            hub_id="wisdomik/QuiltNet-B-32",
            files=("open_clip_pytorch_model.bin", "open_clip_config.json"),
            preprocessing=Preprocessing(224, *OPENAI),
            patch=PatchSize(256, 0.5),
            dimensions=512,
            gflop_per_patch=8.8,
            reads_text=True,
            trained_on_histology=True,
            licence="MIT",
            download_mb=605,
        ),
        EncoderSpec(
            name="dinov2-small",
            title="DINOv2 small",
            family="transformers",
            hub_id="facebook/dinov2-small",
            files=("model.safetensors", "config.json"),
            preprocessing=Preprocessing(224, *IMAGENET),
            patch=PatchSize(256, 0.5),
            dimensions=384,
            gflop_per_patch=12.2,
            trained_on_histology=False,
            licence="Apache-2.0",
            download_mb=88,
        ),
        EncoderSpec(
            name="resnet18",
            title="ResNet-18",
            family="timm",
            hub_id="timm/resnet18.a1_in1k",
            files=("model.safetensors", "config.json"),
            preprocessing=Preprocessing(224, *IMAGENET),
            patch=PatchSize(224, 0.5),
            dimensions=512,
            gflop_per_patch=3.6,
            trained_on_histology=False,
            licence="Apache-2.0",
            download_mb=47,
        ),
    )
}

DEFAULT_ENCODER = "quiltnet"
