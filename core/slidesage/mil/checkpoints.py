"""Attention models that were trained elsewhere, rebuilt from the names and shapes of their tensors.

A checkpoint records no activations. They are taken to be those of the project whose names it uses.
"""

import re
from collections.abc import Callable, Sequence
from pathlib import Path

import torch
from torch import Tensor, nn

from slidesage.encoders.tensors import Tensors, read_tensors, without
from slidesage.errors import SlideSageError
from slidesage.mil.cards import CHECKPOINT_SUFFIXES
from slidesage.wording import listed

_OTHER_MODALITIES = ("fc_omic.", "mm.", "sig_networks.", "coattn.")
_FOR_TRAINING_ONLY = ("instance_classifiers.", "instance_loss_fn.")


class ImportedNetwork(nn.Module):
    """Embed each patch, pool the embeddings once for each head of attention, and classify the pooled vectors."""

    def __init__(self, family: str, embed: nn.Sequential, scorers: Sequence[nn.Module], head: nn.Sequential) -> None:
        super().__init__()
        self.embed, self.scorers, self.head = embed, nn.ModuleList(scorers), head
        self.family = family
        self.dimensions: int = embed.get_parameter("0.weight").shape[1]
        self.outputs: int = len(self.by_head(torch.zeros(1, self.dimensions))[0])
        self.eval()

    def forward(self, bag: Tensor) -> tuple[Tensor, Tensor]:
        """A bag [patches, dimensions] to logits [outputs] and attention [patches], which sums to one.

        TRIDENT may have several heads, and CLAM-MB has one for each class. Their attention is averaged after the
        softmax. Taking the head of the predicted class would make it mean different things for different patients.
        """
        logits, attention = self.by_head(bag)
        return logits, attention.mean(dim=0)

    def by_head(self, bag: Tensor) -> tuple[Tensor, Tensor]:
        """Logits [outputs], and attention [heads, patches]."""
        embedded = self.embed(bag)
        attention = torch.cat([scorer(embedded) for scorer in self.scorers], dim=1).T.softmax(dim=1)
        return self.head((attention @ embedded).flatten()), attention


class _Scorer(nn.Module):
    """c(tanh(a h)), or with a gate c(tanh(a h) ⊙ σ(b h)). [patches, width] to [patches, heads]."""

    def __init__(self, a: nn.Linear, b: nn.Linear | None, c: nn.Linear) -> None:
        super().__init__()
        self.a, self.b, self.c = a, b, c

    def forward(self, embedded: Tensor) -> Tensor:
        hidden = self.a(embedded).tanh()
        scores: Tensor = self.c(hidden if self.b is None else hidden * self.b(embedded).sigmoid())
        return scores


class _Layers:
    """Hands out a checkpoint's linear layers, so that whatever is left at the end is known to be unexplained."""

    def __init__(self, tensors: Tensors) -> None:
        self.left = dict(tensors)

    def __contains__(self, prefix: str) -> bool:
        return any(name.startswith(f"{prefix}.") for name in self.left)

    def take(self, name: str) -> nn.Linear:
        return _linear(self.left.pop(f"{name}.weight"), self.left.pop(f"{name}.bias"))

    def take_if_present(self, name: str) -> nn.Linear | None:
        return self.take(name) if name in self else None

    def numbers(self, prefix: str) -> list[int]:
        """The numbered children of a list of layers."""
        found = (re.match(rf"{re.escape(prefix)}\.(\d+)\.", name) for name in self.left)
        return sorted({int(match[1]) for match in found if match})

    def take_all(self, prefix: str) -> list[nn.Linear]:
        return [self.take(f"{prefix}.{number}") for number in self.numbers(prefix)]


def read_checkpoint(path: Path) -> Tensors:
    """The tensors under their own names, fit to be saved as safetensors. No code in the file is run."""
    if path.suffix not in CHECKPOINT_SUFFIXES:
        raise SlideSageError(
            f"'{path.name}' is not a checkpoint. Give a file that ends in one of {listed(CHECKPOINT_SUFFIXES)}."
        )
    if not path.is_file():
        raise SlideSageError(f"There is no file '{path}'. Check the path of the checkpoint.")
    try:
        return {name: one.clone(memory_format=torch.contiguous_format) for name, one in read_tensors(path).items()}
    except Exception as error:  # torch and safetensors have many errors for a file that is cut short.
        raise SlideSageError(
            f"'{path.name}' is damaged, or holds more than a model's tensors. "
            "Save the model again with torch.save(model.state_dict(), path)."
        ) from error


def build_network(tensors: Tensors) -> ImportedNetwork:
    """The network of CLAM, MCAT, PORPOISE, MIL-Lab or TRIDENT that these tensors belong to, ready for inference."""
    layers = _Layers(without({_plain(name): one for name, one in tensors.items()}, *_FOR_TRAINING_ONLY))
    build = _builder(layers)
    if not all(tensor.isfinite().all() for tensor in layers.left.values()):
        raise SlideSageError("The checkpoint has weights that are not finite, so its training failed. Use another.")
    try:
        network = build(layers)
    except KeyError as error:
        raise _unknown(f"it has no tensor {error}") from error
    except (RuntimeError, ValueError, AttributeError) as error:
        raise _unknown("its layers do not fit together") from error
    if layers.left:
        raise _unknown(f"it has further tensors, {listed(layers.left, 2)}")
    return network


def _plain(name: str) -> str:
    """Without what wrappers add. `module` goes only where DataParallel puts it: ungated attention has its own."""
    name = re.sub(r"^(module\.)?(feature_encoder\.)?(model\.)?", "", name)
    return re.sub(r"^attention_net\.module\.", "attention_net.", name)


def _builder(layers: _Layers) -> Callable[[_Layers], ImportedNetwork]:
    if any(name.startswith(_OTHER_MODALITIES) for name in layers.left):
        raise SlideSageError(
            "The checkpoint is of a multimodal model, which needs molecular data and cannot run on slides alone. "
            "Use a model that was trained on slides only, or give this one's attention and predictions as files."
        )
    builders = {"attention_net": _clam_and_its_heirs, "global_attn": _mil_lab, "image_pooler": _trident}
    build = next((build for prefix, build in builders.items() if prefix in layers), None)
    if build is None:
        raise _unknown(f"its tensors are named {listed(layers.left, 2)}")
    if "classifier" not in layers and "classifiers" not in layers:
        raise SlideSageError(
            "The checkpoint has attention but no classifier, so it predicts nothing. "
            "Save the whole trained model, with its last layer under the name 'classifier'."
        )
    return build


def _clam_and_its_heirs(layers: _Layers) -> ImportedNetwork:
    embed = nn.Sequential(layers.take("attention_net.0"), nn.ReLU())
    # Older versions of CLAM left out the dropout layer where it was switched off.
    scorer = _scorer(layers, "attention_net.3" if "attention_net.3" in layers else "attention_net.2")
    if classifiers := layers.take_all("classifiers"):
        # Each class reads only the vector that its own head pooled.
        weight = torch.block_diag(*(one.weight for one in classifiers))
        family, head = "CLAM-MB", nn.Sequential(_linear(weight, torch.cat([one.bias for one in classifiers])))
    elif "classifiers" in layers:
        family, head = "CLAM-SB", nn.Sequential(layers.take("classifiers"))
    elif "rho" in layers:
        family, head = "MCAT", nn.Sequential(layers.take("rho.0"), nn.ReLU(), layers.take("classifier"))
    else:
        family, head = "PORPOISE", nn.Sequential(layers.take("classifier"))
    return ImportedNetwork(family, embed, [scorer], head)


def _mil_lab(layers: _Layers) -> ImportedNetwork:
    embed = nn.Sequential(*(step for layer in layers.take_all("patch_embed") for step in (layer, nn.ReLU())))
    return ImportedNetwork("MIL-Lab", embed, [_scorer(layers, "global_attn")], nn.Sequential(layers.take("classifier")))


def _trident(layers: _Layers) -> ImportedNetwork:
    embed = nn.Sequential(layers.take("pre_attention_layers.0"), nn.GELU())
    scorers = [
        _Scorer(
            layers.take(f"image_pooler.attention_heads.{number}.0"),
            layers.take_if_present(f"image_pooler.gating_layers.{number}.0"),
            layers.take(f"image_pooler.branching_layers.{number}"),
        )
        for number in layers.numbers("image_pooler.attention_heads")
    ]
    head = nn.Sequential(layers.take("post_attention_layers.0"), nn.GELU())
    if len(scorers) > 1:
        head.insert(0, layers.take("image_pooler.condensing_layer"))
    if "classifier.0" in layers:
        head += nn.Sequential(layers.take("classifier.0"), nn.ReLU(), layers.take("classifier.2"))
    else:
        head.append(layers.take("classifier"))
    return ImportedNetwork("TRIDENT", embed, scorers, head)


def _scorer(layers: _Layers, prefix: str) -> _Scorer:
    if f"{prefix}.module" in layers:
        a, c = layers.take_all(f"{prefix}.module")
        return _Scorer(a, None, c)
    return _Scorer(*(layers.take(f"{prefix}.attention_{name}") for name in ("a.0", "b.0", "c")))


def _linear(weight: Tensor, bias: Tensor) -> nn.Linear:
    outputs, inputs = weight.shape
    layer = nn.Linear(inputs, outputs, device="meta")
    layer.load_state_dict({"weight": weight.float(), "bias": bias.float()}, assign=True)
    return layer.requires_grad_(False)


def _unknown(reason: str) -> SlideSageError:
    return SlideSageError(
        f"The checkpoint is not an attention model of CLAM, MCAT, PORPOISE, MIL-Lab or TRIDENT: {reason}. "
        "For any other model, give its attention and predictions as files."
    )
