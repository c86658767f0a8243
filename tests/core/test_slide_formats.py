"""Every format gives the scene that was written to it, or says exactly why not."""

import imagecodecs
import numpy as np
import openslide
import pytest
import tifffile
from PIL import Image

from slidesage.errors import SlideError
from slidesage.slides.checking import first_open
from slidesage.slides.colour import remembering
from slidesage.slides.deep_zoom import deep_zoom_tile
from slidesage.slides.finding import find_slides
from slidesage.slides.reader import Box, Slide
from slidesage.slides.scale import declared_scale
from slidesage.slides.survey import survey_slide
from tests.support.slide_formats import (
    LABEL,
    SECRET,
    encoded,
    reduced,
    scene,
    swapping_profile,
    write_dicom,
    write_mrxs,
    write_ome,
    write_svs,
    write_vms,
)
from tests.support.vendor_formats import write_bif, write_ndpi, write_philips, write_scn, write_vmu

SCENE = scene()
PLANES = np.moveaxis(SCENE, -1, 0)
IN_CM = {"resolution": (20_000, 20_000), "resolutionunit": "CENTIMETER"}
DPI = {"dpi": (50_800, 50_800)}


def tiff(pixels=SCENE, **options):
    return lambda path: tifffile.imwrite(path, pixels, **options)


def picture(pixels=SCENE, mode=None, **options):
    return lambda path: Image.fromarray(pixels).convert(mode).save(path, **options)


def content(data):
    return lambda path: path.write_bytes(data)


def alpha_that_is_not_there(path):
    tifffile.imwrite(path, SCENE, extratags=[(337, "H", 1, 2, True)], **IN_CM)
    path.write_bytes(path.read_bytes().replace(b"\x51\1\3\0\1\0", b"\x52\1\3\0\1\0", 1))  # Tag 338, ExtraSamples.


def label_as_a_level(path):
    with tifffile.TiffWriter(path) as file:
        file.write(SCENE, tile=(256, 256), **IN_CM)
        file.write(LABEL, tile=(256, 256), subfiletype=1)


def two_scans(path):
    with tifffile.TiffWriter(path, ome=True) as file:
        for pixels in (SCENE, SCENE[:500, :300]):
            file.write(pixels, metadata={"PhysicalSizeX": 0.5, "PhysicalSizeY": 0.5})


WRITERS = {
    "aperio.svs": lambda path: write_svs(path, SCENE),
    "mirax.mrxs": lambda path: write_mrxs(path, SCENE),
    "hamamatsu.vms": lambda path: write_vms(path, SCENE),
    "hamamatsu.vmu": lambda path: write_vmu(path, SCENE),
    "hamamatsu.ndpi": lambda path: write_ndpi(path, SCENE),
    "leica.scn": lambda path: write_scn(path, SCENE),
    "philips.tiff": lambda path: write_philips(path, SCENE),
    "ventana.bif": lambda path: write_bif(path, SCENE),
    "base.dcm": lambda path: write_dicom(path.parent, SCENE),
    "subifds.ome.tif": lambda path: write_ome(path, SCENE, compression="jpeg"),
    "jpeg2000.ome.tif": lambda path: write_ome(path, SCENE, compression="jpeg2000"),
    "planes.ome.tif": lambda path: write_ome(path, SCENE, "planes", compression="lzw"),
    "pages.ome.tif": lambda path: write_ome(path, SCENE, "pages", compression="zlib"),
    "pages-in-strips.ome.tif": lambda path: write_ome(path, SCENE, "pages", tile=None),
    "strips #1?.tif": tiff(compression="lzw", rowsperstrip=7, **IN_CM),
    "jpeg-strips.tif": tiff(compression="jpeg", **IN_CM),
    "16-bit.tif": tiff(SCENE.astype(np.uint16) * 257, tile=(256, 256), **IN_CM),
    "imagej.tif": tiff(imagej=True, resolution=(2, 2), metadata={"unit": "micron"}),
    "imagescope.tif": tiff(description="Aperio Image Library\n|AppMag = 20|MPP = 0.5", metadata=None),
    "decimal-comma.tif": tiff(description="Aperio Image Library\n|AppMag = 20|MPP = 0,5", metadata=None),
    "unmarked-colours.tif": tiff(tile=(256, 256), photometric="minisblack", planarconfig="contig", **IN_CM),
    "no-alpha.tif": alpha_that_is_not_there,
    "turned.tif": tiff(tile=(256, 256), extratags=[(274, "H", 1, 3, True)], **IN_CM),
    "label-marked-as-a-level.tif": label_as_a_level,
    "plain.png": picture(**DPI),
    "a!b #1?.png": picture(**DPI),
    "alpha.png": picture(mode="RGBA", **DPI),
    "plain.jpg": picture(quality=95, **DPI),
    "progressive.jpg": picture(quality=95, progressive=True, **DPI),
    "jpeg-named.tif": content(encoded(SCENE, **DPI)),
    "plain.jp2": picture(),
    "12-bit.j2k": content(imagecodecs.jpeg2k_encode(SCENE.astype(np.uint16) * 16, codecformat="j2k", bitspersample=12)),
}


@pytest.mark.parametrize("name", WRITERS)
def test_each_format_gives_its_scene_and_scale_and_nothing_private(tmp_path, name):
    WRITERS[name](path := tmp_path / name)
    assert find_slides(tmp_path).slides == [path] or "label" in name
    slide = first_open(path)
    assert (slide.width_px, slide.height_px, slide.damaged_share) == (1024, 768, 0)
    assert declared_scale(slide.properties)[0] == (None if path.suffix in (".jp2", ".j2k") else pytest.approx(0.5))
    for by in (1, 4):
        read = slide.read(Box(300, 260, 720, 500), 720 // by, 500 // by)
        assert np.abs(read.astype(int) - reduced(SCENE[260:760, 300:1020], by)).max() <= 8
    assert SECRET not in str(slide.properties)


REFUSALS = {
    "empty.svs": (content(b""), "is empty"),
    "notes.svs": (content(b"Dear colleague"), "is not a slide: it is in no format"),
    "download.svs": (content(b"<!DOCTYPE html><title>Sign in</title>"), "not a slide: it is a web page"),
    "pointer.svs": (content(b"version https://git-lfs.github.com/spec/v1"), "git lfs pull"),
    "scan.czi": (content(b"ZISRAWFILE" + bytes(600)), "Zeiss CZI .* `bioformats2raw"),
    "scan.vsi": (tiff(), "Olympus VSI .* `bioformats2raw"),
    "scan.isyntax": (content(b"<DataObject"), "Philips iSyntax .* `isyntax2raw`"),
    "newer.bif": (lambda path: write_bif(path, SCENE, "LEFT"), "a variant of .* `bioformats2raw"),
    "dyes.scn": (lambda path: write_scn(path, SCENE, "fluorescence"), "no brightfield scan"),
    "jpeg2000-strips.tif": (tiff(SCENE[:64], compression="jpeg2000"), "compression cannot be read"),
    "grey.tif": (tiff(SCENE[..., 0], tile=(256, 256)), "is grey.* brightfield"),
    "grey.png": (picture(mode="L"), "is grey"),
    "indexed.png": (picture(mode="P"), "indexed colours"),
    "floats.tif": (tiff(SCENE.astype(np.float32), photometric="rgb"), "measurements"),
    "five-dyes.ome.tif": (tiff(np.stack([PLANES[0]] * 5), metadata={"axes": "CYX"}), "5 channels that are not RGB"),
    "three-dyes.ome.tif": (lambda path: write_ome(path, SCENE // 8, "pages"), "fluorescence"),
    "classes.tif": (tiff(SCENE // 64, tile=(256, 256)), "label mask"),
    "stack.tif": (tiff(np.stack([SCENE] * 2), tile=(256, 256)), "2 images of one size"),
    "two.ome.tif": (two_scans, "holds 2 scans"),
}


@pytest.mark.parametrize("name", REFUSALS)
def test_what_is_no_brightfield_slide_is_named_for_what_it_is(tmp_path, name):
    write, reason = REFUSALS[name]
    write(path := tmp_path / name)
    with pytest.raises(SlideError, match=reason):
        first_open(path)


def test_an_aperio_slide_whose_tags_give_another_scale_is_held(tmp_path):
    survey = survey_slide(write_svs(tmp_path / "a.svs", SCENE, **IN_CM | {"resolution": (10_000, 10_000)}))
    assert (survey.status, survey.stated_mpp["tags"]) == ("needs_scale", 1)


def test_tissue_cut_out_onto_black_is_not_taken_for_fluorescence(tmp_path):
    tifffile.imwrite(path := tmp_path / "a.tif", np.pad(SCENE[:200, :200], [(0, 600), (0, 600), (0, 0)]))
    assert first_open(path).width_px == 800


@pytest.mark.parametrize("kept", [0.0001, 0.4, 0.9])
@pytest.mark.parametrize(
    "name",
    ["aperio.svs", "hamamatsu.ndpi", "subifds.ome.tif", "jpeg-strips.tif", "plain.png", "plain.jpg", "plain.jp2"],
)
def test_an_interrupted_copy_is_called_cut_short(tmp_path, name, kept):
    WRITERS[name](path := tmp_path / name)
    path.write_bytes(path.read_bytes()[: max(24, int(kept * path.stat().st_size))])
    with pytest.raises(SlideError, match="is cut short"):
        first_open(path)


def test_a_file_that_states_two_sizes_is_called_damaged(tmp_path):
    data = bytearray(encoded(SCENE[:64, :64], "JPEG2000"))
    data[data.index(b"ihdr") + 6] = 9  # Of the height in the header, which the codestream states again.
    (path := tmp_path / "a.jp2").write_bytes(data)
    with pytest.raises(SlideError, match="The file is damaged"):
        first_open(path)


def test_a_whole_file_that_does_not_decode_is_called_damaged(tmp_path):
    data = encoded(SCENE, "PNG")
    (path := tmp_path / "a.png").write_bytes(data[:5000] + bytes(300) + data[5300:])
    with pytest.raises(SlideError, match="The file is damaged"):
        first_open(path)


@pytest.mark.parametrize(
    ("name", "status", "size", "mpp"),
    [
        ("CMU-1-Small-Region.svs", "ok", (2220, 2967), 0.499),
        ("tcga-cr-7395-01a-01-ts1.svs", "needs_scale", (4443, 3567), None),
        ("kidney-48-5.tif", "needs_scale", (1493, 901), None),
        ("boxes.tiff", "needs_scale", (300, 250), None),
        ("dicom", "no_tissue", (50, 50), 0.499),
    ],
)
def test_real_files(data, name, status, size, mpp):
    (path,) = find_slides(data / "slides" / name).slides
    survey = survey_slide(path)
    assert (survey.status, (survey.width_px, survey.height_px), survey.mpp) == (status, size, mpp)
    assert ("352.8 µm/px, which is not a scanner's scale" in str(survey.problem)) == (name == "boxes.tiff")


def test_a_real_untiled_tiff_is_read_without_loss(data):
    slide = Slide(path := data / "slides" / "kidney-48-5.tif")
    assert np.array_equal(slide.read(slide.bounds, 1493, 901), tifffile.imread(path))


def test_what_is_transparent_or_unscanned_is_white_and_outside_the_bounds(tmp_path):
    Image.fromarray(np.zeros((64, 64, 4), np.uint8)).save(tmp_path / "a.png")
    assert Slide(tmp_path / "a.png").overview(8, 8).min() == 255
    mirax = Slide(write_mrxs(tmp_path / "a.mrxs", SCENE))
    assert mirax.bounds == Box(256, 256, 768, 512)
    assert mirax.read(Box(0, 0, 256, 256), 256, 256).min() == 255


@pytest.mark.parametrize("ome", [False, True])
def test_jpeg_tiles_coded_as_rgb_without_a_marker_keep_their_colours(tmp_path, ome):
    """As in older Aperio files: only the TIFF says that the three components, numbered 1 to 3, are not YCbCr."""
    tile = Image.frombytes("YCbCr", (256, 256), SCENE[:256, :256].tobytes())
    tile.save(tmp_path / "tile.jpg", quality=95, subsampling=0)
    marked = (tmp_path / "tile.jpg").read_bytes()
    layout = {
        "shape": (256, 256, 3),
        "dtype": np.uint8,
        "tile": (256, 256),
        "compression": "jpeg",
        "photometric": "rgb",
    }
    with tifffile.TiffWriter(path := tmp_path / "a.tif", ome=ome) as file:
        if ome:
            file.write(LABEL[:16, :16])
        file.write(iter([marked[:2] + marked[20:]]), compressionargs={"outcolorspace": "rgb"}, **layout)
    read = Slide(path).read(Box(0, 0, 256, 256), 256, 256)
    assert np.abs(read.astype(int) - SCENE[:256, :256]).max() <= 4
    assert ome or np.array_equal(
        read, np.asarray(openslide.OpenSlide(path).read_region((0, 0), 0, (256, 256)))[..., :3]
    )


def jp2_with_profile(path, profile):
    Image.fromarray(SCENE).save(path)
    data = path.read_bytes()
    header, colour = data.index(b"jp2h") - 4, data.index(b"colr") - 4
    box = (11 + len(profile)).to_bytes(4) + b"colr\2\0\0" + profile
    length = (int.from_bytes(data[header : header + 4]) + len(box) - 15).to_bytes(4)
    path.write_bytes(data[:header] + length + data[header + 4 : colour] + box + data[colour + 15 :])


WITH_PROFILE = {
    "a.svs": lambda path, profile: write_svs(path, SCENE, iccprofile=profile),
    "a.ome.tif": lambda path, profile: write_ome(path, SCENE, iccprofile=profile),
    "a.png": lambda path, profile: picture(icc_profile=profile)(path),
    "a.jp2": jp2_with_profile,
}


@pytest.mark.parametrize("name", WITH_PROFILE)
def test_people_see_the_profiles_colours_and_encoders_the_stored_ones(tmp_path, name):
    WITH_PROFILE[name](path := tmp_path / name, swapping_profile())
    slide = Slide(path)
    assert np.abs(slide.read(Box(0, 0, 512, 512), 512, 512).astype(int) - SCENE[:512, :512]).max() <= 8
    assert np.abs(deep_zoom_tile(slide, 10, 0, 0).astype(int) - SCENE[:512, :512, ::-1]).max() <= 8


def test_a_colour_is_converted_once_and_alike_ever_after():
    pixels, converted = np.random.default_rng(0).integers(0, 256, (90, 70, 3), np.uint8), []
    pixels[0], pixels[1] = 0, 255
    convert = remembering(lambda colours: converted.append(colours.size) or 255 - colours[..., ::-1])
    for part in (pixels[:40, ::2], pixels, pixels):
        assert np.array_equal(convert(part), 255 - part[..., ::-1])
    assert len(converted) == 2
    assert converted[1] < pixels.size


def test_a_damaged_profile_leaves_the_colours_as_stored(tmp_path):
    slide = first_open(write_svs(tmp_path / "a.svs", SCENE, iccprofile=b"no profile" * 30))
    assert np.array_equal(slide.display(slide.bounds, 256, 192), slide.read(slide.bounds, 256, 192))
