"""Training a segmenter inside complete regions, and scoring it on slides that it has not seen."""

import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from slidesage.files import written_whole
from slidesage.progress import Progress, part_of, unwatched
from slidesage.segmentation.cards import Card, Settings
from slidesage.segmentation.examples import UNKNOWN, Example, Patch, Sampler, split_examples
from slidesage.segmentation.network import Segmenter, logits, new_network
from slidesage.segmentation.scoring import score
from slidesage.wording import counted, listed

_CHECKPOINT_STEPS = 100
_WARM_UP_SHARE = 0.05
_BACKBONE_RATE = 0.2
"""Of the decoder's, which starts from nothing."""
_SPECK_SHARE = 0.4
"""Of the area of a class's smaller structures, its fifth percentile."""


def train_segmenter(
    examples: Sequence[Example],
    backbone: Path | None,
    settings: Settings,
    device: torch.device,
    progress: Progress = unwatched,
    checkpoint: Path | None = None,
) -> Segmenter:
    """Called again with the same arguments, it goes on from `checkpoint`, which it removes at the end."""
    training, held_out = split_examples(examples, settings.seed)
    card = _card(examples, training, held_out, settings)
    with torch.random.fork_rng([]):
        torch.manual_seed(settings.seed)
        segmenter = Segmenter(card, new_network(len(card.classes), device, backbone))
    sampler = Sampler(training, card.classes, settings.mpp, settings.patch_px)
    _fit(segmenter.network, sampler, card, part_of(progress, 0, 0.95), checkpoint)
    scores = score(segmenter, held_out, part_of(progress, 0.95, 1)) if held_out else {}
    if checkpoint:
        checkpoint.unlink(missing_ok=True)
    return Segmenter(card.model_copy(update={"scores": scores}), segmenter.network)


def _card(examples: Sequence[Example], training: list[Example], held_out: list[Example], settings: Settings) -> Card:
    wanted = dict.fromkeys(label for example in examples for label in example.outlines.classes)
    areas_um2 = {
        label: [o.shape.area * e.mpp**2 for e in training for o in e.within if o.label == label] for label in wanted
    }
    classes = tuple(label for label in wanted if areas_um2[label])
    notes = []
    if unused := [example.name for example in examples if example.known.is_empty]:
        notes.append(f"These slides have no region marked complete, and were not used: {listed(unused)}.")
    if unseen := [label for label in wanted if label not in classes]:
        notes.append(f"No complete region holds any {listed(unseen)}, so none will be found.")
    if corrections := sum(len(example.corrections) for example in training):
        notes.append(f"It also learnt from {counted(corrections, 'correction')} outside the complete regions.")
    if not held_out:
        notes.append("No slide could be held out, so the accuracy is unknown. Outline a region of another patient.")
    return Card(
        classes=classes,
        settings=settings,
        smallest_um2=tuple(_SPECK_SHARE * float(np.quantile(areas_um2[label], 0.05)) for label in classes),
        trained_on=tuple(example.name for example in training),
        held_out=tuple(example.name for example in held_out),
        notes=tuple(notes),
    )


def _fit(network: nn.Module, sampler: Sampler, card: Card, progress: Progress, checkpoint: Path | None) -> None:
    settings, done = card.settings, 0
    shares = {"encoder": _BACKBONE_RATE, "decoder": 1.0, "segmentation_head": 1.0}
    optimiser = torch.optim.AdamW([{"params": network.get_submodule(part).parameters()} for part in shares], fused=True)
    if checkpoint and checkpoint.is_file():
        saved = torch.load(checkpoint, map_location="cpu", weights_only=True)
        if saved["card"] == card.model_dump_json():
            network.load_state_dict(saved["network"])
            optimiser.load_state_dict(saved["optimiser"])
            done = saved["done"]
    network.train()
    for step in range(done, settings.steps):
        progress(step / settings.steps)
        for group, share in zip(optimiser.param_groups, shares.values(), strict=True):
            group["lr"] = share * settings.learning_rate * _schedule((step + 0.5) / settings.steps)
        random = np.random.default_rng([settings.seed, step])  # So that a resumed run sees the same patches.
        optimiser.zero_grad()
        _loss(network, [sampler.draw(random) for _ in range(settings.batch)]).backward()
        optimiser.step()
        if checkpoint and (step + 1) % _CHECKPOINT_STEPS == 0:
            state = {"network": network.state_dict(), "optimiser": optimiser.state_dict(), "done": step + 1}
            with written_whole(checkpoint) as temporary, temporary.open("wb") as file:
                torch.save(state | {"card": card.model_dump_json()}, file)


def _schedule(done: float) -> float:
    return min(done / _WARM_UP_SHARE, (1 + math.cos(math.pi * done)) / 2)


def _loss(network: nn.Module, patches: Sequence[Patch]) -> Tensor:
    """Cross-entropy for classes and cores, and soft Dice so that rare classes count. Only known pixels take part."""
    class_logits, core_logits = logits(network, np.stack([patch.pixels for patch in patches]))
    labels = torch.tensor(np.stack([patch.labels for patch in patches]), device=class_logits.device)
    cores = core_logits.new_tensor(np.stack([patch.cores for patch in patches]))
    known = (labels != UNKNOWN).float()
    log_chances = class_logits.log_softmax(dim=1)
    truth = torch.zeros_like(log_chances).scatter_(1, labels.clamp(min=0)[:, None], known[:, None])
    entropy = known * functional.binary_cross_entropy_with_logits(core_logits, cores, reduction="none")
    entropy = entropy - (truth * log_chances).sum(dim=1)
    chances, over_pixels = log_chances.exp() * known[:, None], (0, 2, 3)
    dice = (2 * (chances * truth).sum(over_pixels) + 1) / ((chances + truth).sum(over_pixels) + 1)
    loss: Tensor = entropy.sum() / known.sum().clamp(min=1) + 1 - dice[1:].mean()
    return loss
