"""Whether an installed encoder gives what its makers have published."""

from pathlib import Path

import numpy as np
import torch
from PIL import Image

from slidesage.encoders.catalogue import EncoderSpec
from slidesage.encoders.image_tower import ImageTower
from slidesage.encoders.tensors import loading, read_tensors, without
from slidesage.encoders.towers import family_of, load_image_tower, load_text_tower
from slidesage.errors import EncoderError

TOKEN_IDS = {
    "conch": {
        "necrosis.": [1, 1499, 20, 2],
        "an H&E image of lymphocytes.": [1, 285, 310, 12, 75, 4064, 290, 1656, 20, 2],
    },
    "musk": {
        "necrosis.": [0, 46349, 12067, 5, 2],
        "an H&E image of lymphocytes.": [0, 46, 1241, 1338, 1024, 1677, 9, 31080, 8196, 22516, 11, 5, 2],
    },
}
CHECK_PAIRS = {"gigapath": ("prov_normal_000_1.png", "prov_normal_000_1.pt")}
"""An image and its vector, from the makers' repository. They count where the user has put them beside the weights."""

_CHECK_PAIR_TOLERANCE = 1e-2


def check_known_answer(spec: EncoderSpec, folder: Path, device: torch.device) -> str:
    """Load and run the encoder, compare whatever is published, and say what that was. A mismatch raises."""
    tower = load_image_tower(spec, folder, device)
    side = spec.patch.side_px
    vectors = [tower(np.random.default_rng(0).integers(0, 256, (1, side, side, 3), np.uint8))]
    if spec.reads_text:
        vectors.append(load_text_tower(spec, folder, device)(["necrosis."]))
    if not all(np.isfinite(vector).all() for vector in vectors):
        raise _mismatch(spec, folder, "gives numbers that are not finite")
    with loading(spec, folder):
        checks = _parameters(spec, folder), _token_ids(spec, folder), _check_pair(spec, folder, tower)
    if matched := [check for check in checks if check]:
        return f"It loads and runs, and matches {' and '.join(matched)}."
    return "It loads and runs. There is no published answer to compare with."


def _parameters(spec: EncoderSpec, folder: Path) -> str | None:
    if spec.parameters is None:
        return None
    # The count leaves out CONCH's caption decoder, as its release does.
    tensors = without(read_tensors(folder / spec.files[0]), "text_decoder.")
    if (found := sum(tensor.numel() for tensor in tensors.values())) != spec.parameters:
        raise _mismatch(spec, folder, f"has {found:,} parameters where {spec.parameters:,} are expected")
    return f"the known count of {found:,} parameters"


def _token_ids(spec: EncoderSpec, folder: Path) -> str | None:
    if spec.name not in TOKEN_IDS:
        return None
    tokenize = family_of(spec).tokenizer(spec, folder)
    for prompt, expected in TOKEN_IDS[spec.name].items():
        if tokenize(prompt) != expected:
            raise _mismatch(spec, folder, f"splits '{prompt}' into the wrong tokens, so {spec.files[1]} is not its own")
    return "the known token ids"


def _check_pair(spec: EncoderSpec, folder: Path, tower: ImageTower) -> str | None:
    paths = [folder / name for name in CHECK_PAIRS.get(spec.name, ())]
    if not paths or not all(path.is_file() for path in paths):
        return None
    with Image.open(paths[0]) as image:
        vector = tower(np.array(image.convert("RGB"))[None])[0]
    expected = torch.load(paths[1], map_location="cpu", weights_only=True).detach().float().numpy()
    if not (difference := np.abs(vector - expected).max()) <= _CHECK_PAIR_TOLERANCE:
        raise _mismatch(spec, folder, f"differs by {difference:.2g} from the makers' vector for {paths[0].name}")
    return "the makers' vector for their test image"


def _mismatch(spec: EncoderSpec, folder: Path, finding: str) -> EncoderError:
    return EncoderError(f"{spec.title} in {folder} {finding}. Replace the files with the makers' own.")
