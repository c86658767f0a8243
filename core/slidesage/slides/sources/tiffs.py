"""TIFFs of no scanner in particular: OME-TIFF, exports of ImageJ, QuPath and libvips, and those in strips."""

import re
import struct
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

import tifffile
from tifffile import COMPRESSION, PHOTOMETRIC, RESUNIT, TiffFile, TiffPage

from slidesage.errors import SlideError
from slidesage.slides.limits import check_pixels
from slidesage.slides.sources.ome import MICRONS_IN, Ome, read_ome
from slidesage.slides.sources.scanners import open_with_openslide
from slidesage.slides.sources.source import AS_RGB, DamagedFileError, Source, scale_properties, whole_downsample
from slidesage.slides.sources.tiff_tiles import has_alpha, tiled_level
from slidesage.slides.sources.untiled import bands_of

tifffile.logger().disabled = True  # Its complaints quote the tags that they are about.

_MOST_TILE_PIXELS = 4096**2
_MOST_PAGES = 1000
_MICRONS_IN_UNIT: dict[int, float] = {
    RESUNIT.INCH: 25_400,
    RESUNIT.CENTIMETER: 1e4,
    RESUNIT.MILLIMETER: 1e3,
    RESUNIT.MICROMETER: 1,
}
_JPEGS = (COMPRESSION.JPEG, COMPRESSION.OJPEG)
_READ_IN_STRIPS = (
    *_JPEGS,
    *(COMPRESSION[name] for name in ("NONE", "LZW", "PACKBITS", "DEFLATE", "ADOBE_DEFLATE", "ZSTD", "LZMA", "WEBP")),
)


def open_tiff(path: Path) -> Source:
    with TiffFile(path) as tiff:
        if is_cut_short(tiff):
            raise DamagedFileError
        pages = [page for page in _pages(tiff) if not page.is_mask]
        largest = max(pages, key=lambda page: page.imagewidth * page.imagelength)
        check_pixels(*_size(largest))
        ome = read_ome(tiff.pages.first.description, *_size(largest)) if tiff.is_ome else Ome()
        planes = _planes([page for page in pages if _size(page) == _size(largest)], ome)
        bits = min(largest.bitspersample, max(8, ome.bits or 16))
        source = Source(
            *_size(largest),
            [],
            _properties(tiff, largest, ome),
            largest.iccprofile,
            says_rgb=largest.photometric != PHOTOMETRIC.MINISBLACK,
        )
        is_tiled = all(map(_is_tiled, planes))
        if largest.compression not in (tifffile.TIFF.DECOMPRESSORS if is_tiled else _READ_IN_STRIPS):
            raise SlideError("The file's compression cannot be read. Export it again with JPEG or LZW compression.")
        if not is_tiled:
            datasets = [f"GTIFF_DIR:off:{page.offset}:{path.absolute()}" for page in planes]
            return replace(source, bands=partial(bands_of, datasets, "GTiff", _size(largest), bits, has_alpha(largest)))

        stacks = zip(*(_reduced(plane, pages if len(planes) == 1 else []) for plane in planes), strict=False)
        levels = {1.0: planes} | {d: list(s) for s in stacks if (d := _downsample(largest, s[0]))}
        # OpenSlide takes every tiled page that is marked as reduced for a level, even a label, and knows no SubIFDs.
        in_a_row = [p.offset for p in pages if p.is_tiled] == [p.offset for stack in levels.values() for p in stack]
        # Given another orientation, it turns each tile where it lies. Channels that are not marked as RGB become grey.
        is_plain = (largest.shaped[-1], largest.bitspersample, largest.tags.valueof("Orientation", 1)) == (3, 8, 1)
        if in_a_row and largest is pages[0] and is_plain and source.says_rgb:
            with suppress(SlideError):
                plain = open_with_openslide(path)
                return replace(plain, properties={**plain.properties, **source.properties})
        if largest.photometric == PHOTOMETRIC.YCBCR and largest.compression not in _JPEGS:
            raise SlideError(f"The file stores its colours in a way that cannot be read. {AS_RGB}")
        return replace(source, levels=[tiled_level(path, levels[d], d, bits) for d in sorted(levels)])


def is_cut_short(tiff: TiffFile) -> bool:
    """Whether the file points past its own end, to pixels or to a further page."""
    file, size = tiff.filehandle, tiff.filehandle.size
    pages = _pages(tiff)
    if not pages or any(offset >= size for page in pages for offset in page.subifds or ()):
        return True
    file.seek(tiff.pages.next_page_offset or 0)
    pointer = file.read(tiff.tiff.offsetsize)
    if len(pointer) < tiff.tiff.offsetsize or struct.unpack(tiff.tiff.offsetformat, pointer)[0] >= size:
        return True
    return any(
        max(map(sum, zip(page.dataoffsets, page.databytecounts, strict=False)), default=size + 1) > size
        for parent in pages
        for page in (parent, *_below(parent))
    )


def _pages(tiff: TiffFile) -> list[TiffPage]:
    if len(tiff.pages) > _MOST_PAGES:
        raise SlideError(f"The file is a stack of {len(tiff.pages):,} images, not a slide. Export one of them.")
    return [page.aspage() for page in tiff.pages]


def _below(page: TiffPage) -> list[TiffPage]:
    return [sub.aspage() for sub in page.pages or ()]


def _planes(same_size: list[TiffPage], ome: Ome) -> list[TiffPage]:
    """The page that holds the slide, or the three that hold its colours."""
    first = same_size[0]
    pages = [first, *(page for page in same_size[1:] if not page.is_reduced)]
    channels = sum(page.samplesperpixel for page in pages)
    is_colour = first.samplesperpixel >= 3 and first.photometric in (PHOTOMETRIC.RGB, PHOTOMETRIC.YCBCR)
    if ome.scans > 1:
        raise SlideError(f"The file holds {ome.scans} scans. Export each to a file of its own.")
    if is_colour and len(pages) > 1:
        raise SlideError(f"The file holds {len(pages)} images of one size, such as focal planes. Export one of them.")
    if first.photometric == PHOTOMETRIC.PALETTE:
        raise SlideError(f"The image has indexed colours, as a label mask does. {AS_RGB}")
    if not is_colour and (channels != 3 or first.photometric != PHOTOMETRIC.MINISBLACK or len(pages) == 2):
        what = "is grey, as a mask is" if channels < 3 else f"has {channels} channels that are not RGB"
        raise SlideError(f"The image {what}. {AS_RGB}")
    if first.dtype is None or first.dtype.kind != "u" or not 8 <= first.bitspersample <= 16:
        raise SlideError(f"The image holds measurements rather than colours. {AS_RGB}")
    return [pages[index] for index in ome.order] if len(pages) == 3 else pages


def _reduced(plane: TiffPage, pages: Sequence[TiffPage]) -> Iterator[TiffPage]:
    for page in _below(plane) or [page for page in pages if page.is_reduced]:
        if _is_tiled(page) and page.samplesperpixel == plane.samplesperpixel and page.dtype == plane.dtype:
            yield page


def _downsample(full: TiffPage, page: TiffPage) -> float | None:
    """None for a picture of another shape, such as the label."""
    if not 0 < page.imagewidth < full.imagewidth or not page.imagelength:
        return None
    factor = full.imagewidth / page.imagewidth
    same_shape = abs(full.imagelength / factor - page.imagelength) <= 1
    return whole_downsample(_size(full), _size(page), factor) or (factor if same_shape else None)


def _properties(tiff: TiffFile, page: TiffPage, ome: Ome) -> dict[str, str]:
    """The scale that a microscope's software wrote comes before the resolution tags, which often say 72 dpi."""
    unit = _MICRONS_IN_UNIT.get(page.resolutionunit)
    if tiff.is_imagej and (named := str((tiff.imagej_metadata or {}).get("unit", ""))) not in ("", "inch"):
        unit = 1.0 if named.startswith(("micro", "\\u00B5")) else MICRONS_IN.get(named)
    tagged = [unit / dots if unit and dots and "XResolution" in page.tags else None for dots in page.resolution]
    described = page.description.replace(",", ".") if page.is_svs else ""
    aperio = dict(re.findall(r"\|(MPP|AppMag) = (\d+\.?\d*)", described))
    properties = scale_properties(*tagged)
    if across := ome.across_mpp or float(aperio.get("MPP", 0)):
        other = {"tiff.mpp": properties["openslide.mpp-x"]} if tagged[0] else {}
        properties = scale_properties(across, ome.down_mpp or across) | other
    if objective := ome.objective or aperio.get("AppMag"):
        properties["openslide.objective-power"] = str(objective)
    return properties | {"openslide.vendor": "ome-tiff" if tiff.is_ome else "aperio" if aperio else "generic-tiff"}


def _is_tiled(page: TiffPage) -> bool:
    return 0 < page.tilewidth * page.tilelength <= _MOST_TILE_PIXELS


def _size(page: TiffPage) -> tuple[int, int]:
    return page.imagewidth, page.imagelength
