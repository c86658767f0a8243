"""A real open_clip model, small enough to train in seconds, that stands in for the field's vision-language models."""

import json
import shutil

import numpy as np
import open_clip
import torch
from safetensors.torch import load_file, save_file
from torch.nn import functional

from slidesage.concepts.dictionary import PLACEHOLDER, TEMPLATES
from slidesage.slides.reader import resized

SIDE_PX = 64
CONFIG = {
    "model_cfg": {
        "embed_dim": 64,
        "vision_cfg": {"image_size": SIDE_PX, "layers": [1, 1, 1, 1], "width": 8, "head_width": 64, "patch_size": None},
        "text_cfg": {"context_length": 32, "vocab_size": 49408, "width": 32, "heads": 2, "layers": 1},
    },
    "preprocess_cfg": {"mean": [0.5, 0.5, 0.5], "std": [0.5, 0.5, 0.5]},
}


def train_tiny_clip(tiles, folder, steps=160):
    random = np.random.default_rng(0)
    torch.manual_seed(0)
    labels = np.repeat(np.arange(len(tiles.kinds)), 120)
    pixels = np.stack([resized(tiles.for_slide(tiles.kinds[label], random), SIDE_PX, SIDE_PX) for label in labels])
    images = torch.from_numpy(pixels).permute(0, 3, 1, 2) / 127.5 - 1

    model = open_clip.CLIP(**CONFIG["model_cfg"])
    model.token_embedding.weight.data.normal_(std=0.3)
    model.token_embedding.requires_grad_(False)
    optimiser = torch.optim.Adam([weight for weight in model.parameters() if weight.requires_grad])
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 4e-3, total_steps=steps)
    for step in range(steps):
        batch = random.choice(len(labels), 32)
        prompts = [random.choice(TEMPLATES).replace(PLACEHOLDER, kind) for kind in tiles.kinds]
        logits, _ = model.get_logits(images[batch].rot90(step, (2, 3)), open_clip.tokenize(prompts, 32))
        optimiser.zero_grad()
        functional.cross_entropy(logits, torch.from_numpy(labels[batch])).backward()
        optimiser.step()
        schedule.step()

    folder.mkdir(parents=True)
    (folder / "open_clip_config.json").write_text(json.dumps(CONFIG))
    save_file({name: w.contiguous() for name, w in model.state_dict().items()}, folder / "open_clip_model.safetensors")
    return folder


def sibling_of(trained, folder):
    """Another encoder that knows the same tissue, with no training. Its vectors mean nothing to the first."""
    file = shutil.copytree(trained, folder) / "open_clip_model.safetensors"
    weights, random = load_file(file), torch.Generator().manual_seed(1)
    turn = torch.linalg.qr(torch.randn(64, 64, generator=random)).Q
    image = weights["visual.attnpool.c_proj.weight"]
    turned = {
        "text_projection": weights["text_projection"] @ turn.T,
        "visual.attnpool.c_proj.weight": turn @ (image + image.std() * torch.randn(image.shape, generator=random)),
        "visual.attnpool.c_proj.bias": turn @ weights["visual.attnpool.c_proj.bias"],
    }
    save_file(weights | turned, file)
