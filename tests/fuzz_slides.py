"""Damages a slide of each format at random, many times, and counts what the first open makes of it.

    python -m tests.fuzz_slides [ROUNDS] [SEED]

It fails if anything but a `SlideError` comes out, or if a message quotes the file's free text.
"""

import random
import re
import shutil
import sys
import tempfile
import traceback
from collections import Counter
from collections.abc import Callable
from pathlib import Path

import tifffile
from PIL import Image

from slidesage.errors import SlideError
from slidesage.slides.archives import unpack
from slidesage.slides.checking import first_open
from slidesage.slides.finding import find_slides, name_of
from slidesage.slides.isolation import Limits
from slidesage.slides.scale import declared_scale
from tests.support import slide_formats as formats
from tests.support import vendor_formats as vendors

_SCENE = formats.scene(512, 512)
_HEADER_BYTES = 1500
_LIMITS = Limits(silence_s=20)


def packed(path: Path) -> None:
    formats.write_vms(path.parent / "scans" / "a.vms", _SCENE[:64, :128])
    shutil.make_archive(str(path.with_suffix("")), path.suffix[1:], path.parent / "scans")
    shutil.rmtree(path.parent / "scans")


_WRITERS: dict[str, Callable[[Path], object]] = {
    "a.svs": lambda path: formats.write_svs(path, _SCENE, iccprofile=formats.swapping_profile()),
    "a.mrxs": lambda path: formats.write_mrxs(path, _SCENE),
    "a.vms": lambda path: formats.write_vms(path, _SCENE),
    "a.vmu": lambda path: vendors.write_vmu(path, _SCENE),
    "a.ndpi": lambda path: vendors.write_ndpi(path, _SCENE),
    "a.scn": lambda path: vendors.write_scn(path, _SCENE),
    "a.bif": lambda path: vendors.write_bif(path, _SCENE),
    "philips.tiff": lambda path: vendors.write_philips(path, _SCENE),
    "a.dcm": lambda path: formats.write_dicom(path.parent, _SCENE),
    "a.ome.tif": lambda path: formats.write_ome(path, _SCENE, compression="jpeg"),
    "pages.ome.tif": lambda path: formats.write_ome(path, _SCENE, "pages", compression="zlib"),
    "strips.tif": lambda path: tifffile.imwrite(path, _SCENE, compression="lzw", imagej=True, resolution=(2, 2)),
    **dict.fromkeys(["a.png", "a.jpg", "a.jp2"], lambda path: Image.fromarray(_SCENE).save(path, dpi=(50_800,) * 2)),
    **dict.fromkeys(["a.zip", "a.tar"], packed),
}


def damaged(content: bytes, chance: random.Random) -> bytes:
    """Mostly at either end, where formats keep their structure."""
    changed = bytearray(content)
    for _ in range(chance.randint(1, 4)):
        near = chance.randrange(min(_HEADER_BYTES, len(changed)))
        at = chance.choice([near, near // 6, len(changed) - 1 - near, chance.randrange(len(changed))])
        new = chance.choice([chance.randbytes(1), chance.randbytes(4), b"\0" * 4, b"\xff" * 4, b"9"])
        changed[at : at + len(new)] = new
    return bytes(changed[: chance.randrange(len(changed))] if chance.random() < 0.1 else changed)


def use(path: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        place = path.parent
        if path.suffix in (".zip", ".tar"):
            unpack(path, place := Path(scratch, "unpacked"))
        if not (found := find_slides(place)).slides:
            raise SlideError(f"No slides were found. {found.why_none}")
        for file in found.slides:
            slide = first_open(file, limits=_LIMITS)
            name_of(file), declared_scale(slide.properties), slide.in_srgb(slide.overview(32, 32))


def main(rounds: int = 50, seed: int = 0) -> None:
    outcomes: Counter[str] = Counter()
    for name, write in _WRITERS.items():
        with tempfile.TemporaryDirectory() as folder:
            write(path := Path(folder, name))
            files = sorted(file for file in Path(folder).rglob("*") if file.is_file())
            for turn in range(rounds):
                chance = random.Random(f"{name} {seed} {turn}")
                whole = (file := chance.choice(files)).read_bytes()
                file.write_bytes(damaged(whole, chance))
                try:
                    use(path)
                    outcomes["Read"] += 1
                except Exception as error:
                    if isinstance(error, SlideError) and formats.SECRET not in str(error):
                        outcomes[re.sub(r"(?<!\w)'.*?'|\d[\d,.]*", "…", str(error)).partition(". ")[0]] += 1
                    else:
                        print(f"{name}, round {turn}:", *traceback.format_exception(error), file=sys.stderr)
                        outcomes["Unexplained"] += 1
                file.write_bytes(whole)
    for outcome, count in outcomes.most_common():
        print(f"{count:6,}  {outcome}")
    sys.exit(outcomes["Unexplained"] > 0)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
