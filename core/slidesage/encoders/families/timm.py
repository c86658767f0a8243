"""Vision models in timm's layout."""

import inspect
from pathlib import Path
from typing import Any

import timm
import torch
from timm.layers.mlp import SwiGLUPacked
from timm.models.resnet import ResNet
from timm.models.vision_transformer import VisionTransformer
from torch import nn
from torch.fx.experimental.optimization import fuse

from slidesage.encoders.catalogue import EncoderSpec
from slidesage.encoders.image_tower import ImageNetwork
from slidesage.encoders.tensors import fill, read_tensors, unallocated, without
from slidesage.encoders.towers import pooled, skip_unread_tokens


def image_network(spec: EncoderSpec, folder: Path, device: torch.device) -> ImageNetwork:
    if spec.vit is None:
        return _as_configured(spec, folder, device)
    with unallocated():
        model = vision_transformer(spec)
    fill(model, read_tensors(folder / spec.files[0]), device)
    if not spec.joins_patch_mean:
        skip_unread_tokens(model)
    return lambda pixels: pooled(model.forward_features(pixels), spec, model.num_prefix_tokens)


def vision_transformer(spec: EncoderSpec) -> VisionTransformer:
    vit = spec.vit
    assert vit is not None
    swiglu: dict[str, Any] = {"mlp_ratio": vit.swiglu_ratio, "mlp_layer": SwiGLUPacked, "act_layer": nn.SiLU}
    return VisionTransformer(
        img_size=spec.preprocessing.input_px,
        patch_size=vit.patch_px,
        embed_dim=vit.width,
        depth=vit.depth,
        num_heads=vit.heads,
        num_classes=0,
        init_values=1e-5 if vit.layer_scale else None,
        reg_tokens=vit.registers,
        no_embed_class=vit.only_patches_have_positions,
        weight_init="skip",
        **(swiglu if vit.swiglu_ratio else {}),
    )


def _as_configured(spec: EncoderSpec, folder: Path, device: torch.device) -> ImageNetwork:
    # timm's own loader stops being strict as soon as the classifier is left off.
    with unallocated():
        model: Any = timm.create_model(f"local-dir:{folder}", num_classes=0)
    tensors = read_tensors(folder / spec.files[0])
    if update_names := getattr(inspect.getmodule(model), "checkpoint_filter_fn", None):
        tensors = update_names(tensors, model)
    classifier = model.pretrained_cfg.get("classifier") or ()
    heads = [classifier] if isinstance(classifier, str) else classifier
    fill(model, without(tensors, *(f"{head}." for head in heads)), device)
    if isinstance(model, ResNet):  # With its batch norms folded in, it is a quarter faster on a processor.
        model = fuse(model, inplace=True)
    model.to(memory_format=torch.channels_last)
    if getattr(model, "head_hidden_size", spec.dimensions) != spec.dimensions:
        # MobileNet and its kin widen after pooling, and their configuration may give the width before that.
        return lambda pixels: model.forward_features(pixels).mean(dim=(2, 3))
    network: ImageNetwork = model
    return network
