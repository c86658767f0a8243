"""A U-Net on a pretrained backbone. For each pixel it gives the class, and whether it is in a structure's core."""

from dataclasses import dataclass
from pathlib import Path

import segmentation_models_pytorch as smp
import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from slidesage.arrays import Flags, Floats, Pixels
from slidesage.files import written_whole
from slidesage.segmentation.cards import BACKBONE, CARD_KEY, Card, not_a_segmenter, read_card

_DECODER_WIDTHS = (128, 64, 32, 16, 16)
"""Half the library's usual, which makes training on a processor nearly twice as fast."""


@dataclass(frozen=True)
class Segmenter:
    card: Card
    network: nn.Module

    @torch.inference_mode()
    def predict(self, pixels: Pixels) -> tuple[Floats, Flags]:
        """[1 + classes, height, width] probabilities, the background's first, and [height, width] cores."""
        classes, cores = logits(self.network.eval(), pixels[None])
        return classes[0].softmax(dim=0).cpu().numpy(), (cores[0] > 0).cpu().numpy()


def new_network(classes: int, device: torch.device, backbone: Path | None = None) -> nn.Module:
    """`backbone` is the folder of `BACKBONE`'s files. Without it, all weights are random."""
    network = smp.Unet(
        f"tu-{BACKBONE.name}", encoder_weights=None, decoder_channels=_DECODER_WIDTHS, classes=classes + 2
    )
    if backbone:
        tensors = load_file(backbone / BACKBONE.files[0])
        network.encoder.model.load_state_dict({name: t for name, t in tensors.items() if not name.startswith("fc.")})
    placed: nn.Module = network.to(device, memory_format=torch.channels_last)
    return placed


def logits(network: nn.Module, pixels: Pixels) -> tuple[Tensor, Tensor]:
    """From [patches, height, width, 3]: [patches, 1 + classes, height, width] and [patches, height, width]."""
    images = torch.tensor(pixels, device=next(network.parameters()).device) / 255
    mean, std = images.new_tensor(BACKBONE.preprocessing.mean), images.new_tensor(BACKBONE.preprocessing.std)
    output = network(((images - mean) / std).permute(0, 3, 1, 2))
    return output[:, :-1], output[:, -1]


def save_segmenter(segmenter: Segmenter, path: Path) -> None:
    tensors = {name: tensor.cpu().contiguous() for name, tensor in segmenter.network.state_dict().items()}
    with written_whole(path) as temporary:
        save_file(tensors, temporary, {CARD_KEY: segmenter.card.model_dump_json()})


def load_segmenter(path: Path, device: torch.device) -> Segmenter:
    card = read_card(path)
    network = new_network(len(card.classes), device)
    try:
        network.load_state_dict(load_file(path))
    except (RuntimeError, SafetensorError) as error:
        raise not_a_segmenter() from error
    return Segmenter(card, network)
