"""What is known of each encoder without loading it. To add one, add an entry here."""

import re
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
    resize_px: int | None = None
    """Resize to this instead, and keep the middle `input_px`."""


@dataclass(frozen=True)
class Vit:
    """The shape of a vision transformer whose files do not describe it."""

    patch_px: int
    width: int
    depth: int
    heads: int
    swiglu_ratio: float | None = None
    """None for the usual feed-forward layers, four times as wide and with GELU."""
    layer_scale: bool = True
    registers: int = 0
    only_patches_have_positions: bool = False


@dataclass(frozen=True)
class PinnedFile:
    """A file that the hub does not have."""

    name: str
    url: str
    sha256: str


@dataclass(frozen=True, kw_only=True)
class ModelFiles:
    """The files of a pretrained network, and where they come from."""

    name: str
    title: str
    files: tuple[str, ...]
    """The weights first."""
    hub_id: str | None = None
    pinned: tuple[PinnedFile, ...] = ()
    """Those of `files` that come from elsewhere."""
    folder: Path | None = None
    licence: str | None = None
    gated: bool | None = False
    """None where that is not known."""
    download_mb: int | None = None
    parameters: int | None = None
    """How many numbers the weights hold, where that is published."""


@dataclass(frozen=True, kw_only=True)
class EncoderSpec(ModelFiles):
    family: str
    """The module of `families` that builds it."""
    vit: Vit | None = None
    preprocessing: Preprocessing
    patch: PatchSize
    dimensions: int
    other_dimensions: tuple[int, ...] = ()
    """Further widths in which other tools store its features."""
    joins_patch_mean: bool = False
    """The vector is the class token followed by the mean of the patch tokens."""
    gflop_per_patch: float
    reads_text: bool = False
    needs_projection: bool = False
    """The image tower's vectors meet text only after `text_space.load_projection`."""
    trained_on_histology: bool | None = None
    aliases: tuple[str, ...] = ()
    """What TRIDENT, STAMP and LazySlide call it, where that is not `name`."""


IMAGENET: tuple[Rgb, Rgb] = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)
OPENAI: tuple[Rgb, Rgb] = (0.48145466, 0.4578275, 0.40821073), (0.26862954, 0.26130258, 0.27577711)
HALF: tuple[Rgb, Rgb] = (0.5, 0.5, 0.5), (0.5, 0.5, 0.5)
BIOPTIMUS: tuple[Rgb, Rgb] = (0.707223, 0.578729, 0.703617), (0.211883, 0.230117, 0.177517)

_NO_DERIVATIVES = "CC BY-NC-ND 4.0"
_GIGAPATH_LICENCE = "Apache-2.0, for research only"
_VIT_LARGE = Vit(16, 1024, 24, 16)
_H_OPTIMUS = Vit(14, 1536, 40, 24, swiglu_ratio=5.33334, registers=4, only_patches_have_positions=True)
_CONCH_TOKENIZER = PinnedFile(
    "conch_byte_level_bpe_uncased.json",
    "https://raw.githubusercontent.com/mahmoodlab/CONCH/141cc09c7d4ff33d8eda562bd75169b457f71a62"
    "/conch/open_clip_custom/tokenizers/conch_byte_level_bpe_uncased.json",
    "a3861e67c64d32670eb6725a8e52d7dbdd2a06646a4a3c7463052ae7110760fb",
)

CATALOGUE = {
    spec.name: spec
    for spec in (
        EncoderSpec(
            name="keep",
            title="KEEP",
            family="keep",
            hub_id="Astaxanthin/KEEP",
            files=("model.safetensors", "config.json", "vocab.txt"),
            vit=_VIT_LARGE,
            preprocessing=Preprocessing(224, *IMAGENET),
            patch=PatchSize(256, 0.5),
            dimensions=768,
            gflop_per_patch=123,
            reads_text=True,
            trained_on_histology=True,
            licence="MIT, but trained from UNI, which is non-commercial",
            download_mb=1657,
        ),
        EncoderSpec(
            name="conch",
            title="CONCH",
            family="conch",
            hub_id="MahmoodLab/CONCH",
            files=("pytorch_model.bin", _CONCH_TOKENIZER.name),
            pinned=(_CONCH_TOKENIZER,),
            vit=Vit(16, 768, 12, 12, layer_scale=False),
            preprocessing=Preprocessing(448, *OPENAI),
            patch=PatchSize(512, 0.5),
            dimensions=512,
            gflop_per_patch=158,
            reads_text=True,
            needs_projection=True,
            trained_on_histology=True,
            licence=_NO_DERIVATIVES,
            gated=True,
            download_mb=803,
            parameters=200_522_497,
            aliases=("conch_v1",),
        ),
        EncoderSpec(
            name="musk",
            title="MUSK",
            family="musk",
            hub_id="xiangjx/musk",
            files=("model.safetensors", "tokenizer.spm"),
            vit=Vit(16, 1024, 24, 16, layer_scale=False),
            preprocessing=Preprocessing(384, *HALF),
            patch=PatchSize(384, 0.5),
            dimensions=1024,
            other_dimensions=(2048,),
            gflop_per_patch=382,
            reads_text=True,
            needs_projection=True,
            trained_on_histology=True,
            licence=_NO_DERIVATIVES,
            gated=True,
            download_mb=1352,
            parameters=675_188_737,
        ),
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
            aliases=("quiltnet-b32",),
        ),
        EncoderSpec(
            name="plip",
            title="PLIP",
            family="transformers",
            hub_id="vinid/plip",
            files=("pytorch_model.bin", "config.json", "vocab.json", "merges.txt"),
            preprocessing=Preprocessing(224, *OPENAI),
            patch=PatchSize(256, 0.5),
            dimensions=512,
            gflop_per_patch=8.8,
            reads_text=True,
            trained_on_histology=True,
            licence="Not stated",
            download_mb=607,
        ),
        EncoderSpec(
            name="biomedclip",
            title="BiomedCLIP",
            family="open_clip",
            hub_id="microsoft/BiomedCLIP-PubMedBERT_256-vit_base_patch16_224",
            files=("open_clip_pytorch_model.bin", "open_clip_config.json", "tokenizer_config.json", "vocab.txt"),
            preprocessing=Preprocessing(224, *OPENAI),
            patch=PatchSize(256, 0.5),
            dimensions=512,
            gflop_per_patch=35,
            reads_text=True,
            trained_on_histology=True,
            licence="MIT",
            download_mb=784,
        ),
        EncoderSpec(
            name="uni",
            title="UNI",
            family="timm",
            hub_id="MahmoodLab/UNI",
            files=("pytorch_model.bin",),
            vit=_VIT_LARGE,
            preprocessing=Preprocessing(224, *IMAGENET, "bilinear"),
            patch=PatchSize(256, 0.5),
            dimensions=1024,
            gflop_per_patch=123,
            trained_on_histology=True,
            licence=_NO_DERIVATIVES,
            gated=True,
            download_mb=1213,
            parameters=303_350_784,
            aliases=("uni_v1",),
        ),
        EncoderSpec(
            name="uni2-h",
            title="UNI2-h",
            family="timm",
            hub_id="MahmoodLab/UNI2-h",
            files=("pytorch_model.bin",),
            vit=Vit(14, 1536, 24, 24, swiglu_ratio=5.33334, registers=8, only_patches_have_positions=True),
            preprocessing=Preprocessing(224, *IMAGENET, "bilinear"),
            patch=PatchSize(256, 0.5),
            dimensions=1536,
            gflop_per_patch=371,
            trained_on_histology=True,
            licence=_NO_DERIVATIVES,
            gated=True,
            download_mb=2726,
            parameters=681_394_176,
            aliases=("uni_v2", "uni2"),
        ),
        EncoderSpec(
            name="gigapath",
            title="Prov-GigaPath",
            family="timm",
            hub_id="prov-gigapath/prov-gigapath",
            files=("pytorch_model.bin",),
            vit=Vit(16, 1536, 40, 24, swiglu_ratio=5.33334),
            preprocessing=Preprocessing(224, *IMAGENET, resize_px=256),
            patch=PatchSize(256, 0.5),
            dimensions=1536,
            gflop_per_patch=456,
            trained_on_histology=True,
            licence=_GIGAPATH_LICENCE,
            gated=True,
            download_mb=4540,
            parameters=1_134_953_984,
        ),
        EncoderSpec(
            name="virchow2",
            title="Virchow2",
            family="timm",
            hub_id="paige-ai/Virchow2",
            files=("model.safetensors",),
            vit=Vit(14, 1280, 32, 16, swiglu_ratio=5.3375, registers=4),
            preprocessing=Preprocessing(224, *IMAGENET),
            patch=PatchSize(224, 0.5),
            dimensions=2560,
            other_dimensions=(1280,),
            joins_patch_mean=True,
            gflop_per_patch=340,
            trained_on_histology=True,
            licence=f"{_NO_DERIVATIVES}, with further limits on use",
            gated=True,
            download_mb=2525,
            parameters=631_239_424,
        ),
        EncoderSpec(
            name="h-optimus-0",
            title="H-optimus-0",
            family="timm",
            hub_id="bioptimus/H-optimus-0",
            files=("pytorch_model.bin",),
            vit=_H_OPTIMUS,
            preprocessing=Preprocessing(224, *BIOPTIMUS, "bilinear"),
            patch=PatchSize(224, 0.5),
            dimensions=1536,
            gflop_per_patch=608,
            trained_on_histology=True,
            licence="Apache-2.0",
            gated=True,
            download_mb=4539,
            parameters=1_134_774_272,
            aliases=("hoptimus0",),
        ),
        EncoderSpec(
            name="h-optimus-1",
            title="H-optimus-1",
            family="timm",
            hub_id="bioptimus/H-optimus-1",
            files=("pytorch_model.bin",),
            vit=_H_OPTIMUS,
            preprocessing=Preprocessing(224, *BIOPTIMUS, "bilinear"),
            patch=PatchSize(224, 0.5),
            dimensions=1536,
            gflop_per_patch=608,
            trained_on_histology=True,
            licence=_NO_DERIVATIVES,
            gated=True,
            download_mb=4539,
            parameters=1_134_774_272,
            aliases=("hoptimus1",),
        ),
        EncoderSpec(
            name="phikon-v2",
            title="Phikon-v2",
            family="transformers",
            hub_id="owkin/phikon-v2",
            files=("model.safetensors", "config.json"),
            preprocessing=Preprocessing(224, *IMAGENET),
            patch=PatchSize(224, 0.5),
            dimensions=1024,
            gflop_per_patch=123,
            trained_on_histology=True,
            licence="Owkin non-commercial licence",
            download_mb=1213,
            aliases=("phikon_v2", "phikonv2"),
        ),
        EncoderSpec(
            name="midnight",
            title="Midnight-12k",
            family="transformers",
            hub_id="kaiko-ai/midnight",
            files=("model.safetensors", "config.json"),
            preprocessing=Preprocessing(224, *HALF, "bilinear"),
            patch=PatchSize(224, 0.5),
            dimensions=3072,
            other_dimensions=(1536,),
            joins_patch_mean=True,
            gflop_per_patch=599,
            trained_on_histology=True,
            licence="MIT",
            download_mb=4546,
            aliases=("midnight12k",),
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

DEFAULT_ENCODER = "keep"
LIGHT_ENCODER = "quiltnet"
"""Recommended without a GPU: it also reads text and needs no login, for a fourteenth of the arithmetic."""

GIGAPATH_SLIDE = ModelFiles(
    name="gigapath-slide",
    title="Prov-GigaPath's slide encoder",
    hub_id="prov-gigapath/prov-gigapath",
    files=("slide_encoder.pth",),
    licence=_GIGAPATH_LICENCE,
    gated=True,
    download_mb=345,
    parameters=86_330_880,
)

HEST_SEGMENTER = ModelFiles(
    name="hest",
    title="HEST's tissue segmenter",
    hub_id="MahmoodLab/hest-tissue-seg",
    files=("deeplabv3_seg_v4.ckpt",),
    licence="CC BY-NC-SA 4.0",
    download_mb=160,
)


def known_as(name: str) -> EncoderSpec | None:
    """The encoder that another tool calls `name`, whatever its case and punctuation. STAMP may append a hash."""
    wanted = _plain(re.sub(r"-[0-9a-f]{8}$", "", name))
    for spec in CATALOGUE.values():
        if wanted in map(_plain, (spec.name, spec.hub_id or spec.name, *spec.aliases)):
            return spec
    return None


def _plain(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower())
