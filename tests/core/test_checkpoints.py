"""Checkpoints under the names that each project gives its tensors, against their equations in NumPy."""

import numpy as np
import pytest
import torch
from safetensors.torch import save_file
from scipy.special import erf, expit, softmax

from slidesage.errors import SlideSageError
from slidesage.mil.checkpoints import build_network, read_checkpoint

WIDTH, EMBEDDED, HIDDEN = 20, 12, 7
BAG = np.random.default_rng(0).standard_normal((30, WIDTH), np.float32)


class Checkpoint(dict):
    """Applies a random linear layer, and keeps it under its name."""

    def __call__(self, name, x, outputs):
        random = np.random.default_rng(len(self))
        weight, bias = random.normal(0, x.shape[-1] ** -0.5, (outputs, x.shape[-1])), random.normal(0, 0.3, outputs)
        self[f"{name}.weight"], self[f"{name}.bias"] = torch.tensor(weight).float(), torch.tensor(bias).float()
        return x @ weight.T + bias

    def attention(self, prefix, h, heads=1, last=None):
        """[heads, patches]. Ungated where `last` numbers its second layer."""
        if last:
            scores = self(f"{prefix}.module.{last}", np.tanh(self(f"{prefix}.module.0", h, HIDDEN)), heads)
        else:
            a, b = (self(f"{prefix}.attention_{name}.0", h, HIDDEN) for name in "ab")
            scores = self(f"{prefix}.attention_c", np.tanh(a) * expit(b), heads)
        return softmax(scores.T, axis=1)


def relu(x):
    return np.maximum(x, 0)


def gelu(x):
    return x * (1 + erf(x / 2**0.5)) / 2


def clam(layer, family, net="attention_net", index=3, last=None):
    h = relu(layer(f"{net}.0", BAG, EMBEDDED))
    attention = layer.attention(f"{net}.{index}", h, 3 if family == "CLAM-MB" else 1, last)
    pooled = attention @ h
    if family == "MCAT":
        return layer("classifier", relu(layer("rho.0", pooled[0], HIDDEN)), 4), attention
    if family == "PORPOISE":
        return layer("classifier", pooled[0], 4), attention
    layer("instance_classifiers.0", h, 2)
    layer["instance_loss_fn.labels"] = torch.arange(2)
    if family == "CLAM-MB":
        return np.concatenate([layer(f"classifiers.{c}", pooled[c], 1) for c in range(3)]), attention
    return layer("classifiers", pooled[0], 2), attention


def mil_lab(layer, family, prefix="", depth=1, last=None):
    h = BAG
    for number in range(depth):
        h = relu(layer(f"{prefix}patch_embed.{3 * number}", h, EMBEDDED))
    attention = layer.attention(f"{prefix}global_attn", h, last=last)
    return layer(f"{prefix}classifier", attention[0] @ h, 5), attention


def trident(layer, family, heads=1, gated=True):
    model = "feature_encoder.model"
    h, scores = gelu(layer(f"{model}.pre_attention_layers.0", BAG, WIDTH)), []
    for head in range(heads):
        hidden = np.tanh(layer(f"{model}.image_pooler.attention_heads.{head}.0", h, HIDDEN))
        if gated:
            hidden *= expit(layer(f"{model}.image_pooler.gating_layers.{head}.0", h, HIDDEN))
        scores.append(layer(f"{model}.image_pooler.branching_layers.{head}", hidden, 1)[:, 0])
    attention = softmax(scores, axis=1)
    pooled = (attention @ h).ravel()
    if heads > 1:
        pooled = layer(f"{model}.image_pooler.condensing_layer", pooled, WIDTH)
    slide = gelu(layer(f"{model}.post_attention_layers.0", pooled, WIDTH))
    return layer("classifier.2", relu(layer("classifier.0", slide, HIDDEN)), 1), attention


def tensors_of(equations, family):
    equations(checkpoint := Checkpoint(), family)
    return dict(checkpoint)


@pytest.mark.parametrize(
    ("family", "equations", "options"),
    [
        ("CLAM-SB", clam, {}),
        ("CLAM-SB", clam, {"index": 2}),
        ("CLAM-SB", clam, {"last": 3}),
        ("CLAM-SB", clam, {"net": "attention_net.module", "index": 2, "last": 2}),
        ("CLAM-MB", clam, {}),
        ("CLAM-MB", clam, {"last": 2}),
        ("MCAT", clam, {"net": "attention_net.module"}),
        ("PORPOISE", clam, {}),
        ("MIL-Lab", mil_lab, {}),
        ("MIL-Lab", mil_lab, {"prefix": "model.", "depth": 5, "last": 3}),
        ("TRIDENT", trident, {}),
        ("TRIDENT", trident, {"heads": 11, "gated": False}),
    ],
)
def test_it_gives_the_outputs_and_attention_of_its_equations(family, equations, options, tmp_path):
    checkpoint = Checkpoint()
    logits, attention = equations(checkpoint, family, **options)
    torch.save(dict(checkpoint), tmp_path / "s_0_checkpoint.pt")
    save_file(read_checkpoint(tmp_path / "s_0_checkpoint.pt"), tmp_path / "model.safetensors")

    network = build_network(read_checkpoint(tmp_path / "model.safetensors"))

    assert (network.family, network.dimensions, network.outputs) == (family, WIDTH, len(logits))
    assert not network.training
    found_logits, found_attention = network(torch.from_numpy(BAG))
    assert found_logits.numpy() == pytest.approx(logits, abs=1e-5)
    assert found_attention.numpy() == pytest.approx(attention.mean(axis=0), abs=1e-6)
    assert network.by_head(torch.from_numpy(BAG))[1].numpy() == pytest.approx(attention, abs=1e-6)


def test_half_precision_and_the_oldest_file_format_are_read(tmp_path):
    halved = {name: one.half() for name, one in tensors_of(clam, "PORPOISE").items()}
    torch.save({"epoch": 2, "model": halved}, tmp_path / "old.pth", _use_new_zipfile_serialization=False)

    assert build_network(read_checkpoint(tmp_path / "old.pth"))(torch.from_numpy(BAG))[0].dtype == torch.float32


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"fc_omic.0.0.weight": torch.ones(2, 2)}, "multimodal"),
        ({"classifier.weight": None, "classifier.bias": None}, "no classifier"),
        ({"norm.weight": torch.ones(2)}, "further tensors, 'norm.weight'"),
        ({"rho.0.bias": None}, "no tensor 'rho.0.bias'"),
        ({"rho.0.weight": torch.ones(HIDDEN, 5)}, "do not fit together"),
        ({"rho.0.weight": torch.ones(HIDDEN)}, "do not fit together"),
        ({"rho.0.bias": torch.full((HIDDEN,), torch.nan)}, "not finite"),
    ],
)
def test_a_model_that_cannot_run_is_explained(changes, message):
    tensors = {name: one for name, one in (tensors_of(clam, "MCAT") | changes).items() if one is not None}

    with pytest.raises(SlideSageError, match=message):
        build_network(tensors)


def test_an_unknown_layout_is_named():
    with pytest.raises(SlideSageError, match=r"named 'layer1\.attn\.weight'"):
        build_network({"layer1.attn.weight": torch.ones(2, 2)})


def test_a_file_that_is_not_a_set_of_tensors_is_explained(tmp_path):
    torch.save(torch.nn.Linear(2, 2), tmp_path / "whole_model.pt")
    torch.save(torch.ones(5, 3), tmp_path / "features.pt")
    (tmp_path / "cut.safetensors").write_bytes(b"\x40\0\0\0\0\0\0\0{")
    messages = dict.fromkeys(["whole_model.pt", "features.pt", "cut.safetensors"], "state_dict")

    for name, message in (messages | {"absent.pt": "no file", "table.csv": "not a checkpoint"}).items():
        with pytest.raises(SlideSageError, match=message):
            read_checkpoint(tmp_path / name)
