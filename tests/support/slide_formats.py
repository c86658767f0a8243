"""One scene in the formats of scanners and converters, written from their published layouts."""

import io
import struct
import zipfile

import imagecodecs
import numpy as np
import pydicom
import tifffile
from PIL import Image, ImageCms

from slidesage.slides.reader import resized

SECRET = "Jane-Roe-1961"
"""Stands for a patient's name, wherever a format has room for free text."""
LABEL = np.full((256, 256, 3), (0, 255, 0), np.uint8)


def scene(width=1024, height=768):
    """Light and smooth, so that JPEG keeps it, and with a colour of its own at every place."""
    y, x = np.indices((height, width))
    return np.stack([120 + 130 * x / width, 90 + 120 * y / height, 200 + 30 * np.sin((x + y) / 40)], -1).astype(
        np.uint8
    )


def reduced(pixels, by):
    """As scanners do it: whole blocks are averaged, and the odd edge is dropped."""
    height, width = pixels.shape[0] // by, pixels.shape[1] // by
    return resized(pixels[: height * by, : width * by], width, height)


def encoded(pixels, format="JPEG", **options):
    Image.fromarray(pixels).save(file := io.BytesIO(), format, quality=95, subsampling=0, **options)
    return file.getvalue()


def swapping_profile():
    """sRGB with its red and blue primaries exchanged, so the right colours are the stored ones in reverse."""
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    return profile.replace(b"rXYZ", b"_XYZ").replace(b"bXYZ", b"rXYZ").replace(b"_XYZ", b"bXYZ")


def write_svs(path, pixels, **options):
    about = f"Aperio Image Library v12\n|AppMag = 20|MPP = 0.5|Filename = {SECRET}|ScanScope ID = SS7"
    common = {"metadata": None, "compression": "jpeg", "photometric": "rgb"}
    with tifffile.TiffWriter(path) as tiff:
        tiff.write(pixels, tile=(240, 240), description=about, **common, **options)
        tiff.write(reduced(pixels, 8), description=about, **common)
        tiff.write(reduced(pixels, 4), tile=(240, 240), description=about, **common)
        tiff.write(LABEL, description=f"Aperio Image Library v12\nlabel {SECRET}", subfiletype=1, **common)
        tiff.write(LABEL, description=f"Aperio Image Library v12\nmacro {SECRET}", subfiletype=9, **common)
    return path


def write_ome(path, pixels, layout="interleaved", tile=(128, 128), downsamples=(4,), **options):
    """With its levels in SubIFDs, 500 nm pixels, and the label first. Colours lie together, in planes or in pages."""
    arranged = (lambda image: image) if layout == "interleaved" else (lambda image: np.moveaxis(image, -1, 0))
    axes = {"interleaved": "YXS", "planes": "SYX", "pages": "CYX"}[layout]
    size = {f"PhysicalSize{axis}{what}": value for axis in "XY" for what, value in (("", 500), ("Unit", "nm"))}
    options = {"tile": tile, "photometric": "minisblack" if layout == "pages" else "rgb"} | options
    if layout == "planes":
        options["planarconfig"] = "separate"
    with tifffile.TiffWriter(path, ome=True) as tiff:
        tiff.write(LABEL[:16, :32], metadata={"Name": "label"})
        about = {"axes": axes, "Name": SECRET} | size
        tiff.write(arranged(pixels), subifds=len(downsamples), metadata=about, **options)
        for by in downsamples:
            tiff.write(arranged(reduced(pixels, by)), subfiletype=1, **options)
    return path


def write_mrxs(path, pixels):
    """Two levels of 256 px images, a data file each. The first row and column of images were not scanned."""
    (folder := path.with_suffix("")).mkdir(parents=True)
    path.write_bytes(encoded(LABEL))
    down, across = pixels.shape[0] // 256, pixels.shape[1] // 256
    lines = [
        *("[GENERAL]", "SLIDE_ID = abcd", f"SLIDE_NAME = {SECRET}", "OBJECTIVE_MAGNIFICATION = 20"),
        *(f"IMAGENUMBER_X = {across}", f"IMAGENUMBER_Y = {down}", "[HIERARCHICAL]", "HIER_COUNT = 1"),
        *("NONHIER_COUNT = 0", "INDEXFILE = Index.dat", "HIER_0_NAME = Slide zoom level", "HIER_0_COUNT = 2"),
        *("HIER_0_VAL_0_SECTION = L0", "HIER_0_VAL_1_SECTION = L1", "[DATAFILE]", "FILE_COUNT = 2"),
        *("FILE_0 = Data0000.dat", "FILE_1 = Data0001.dat"),
    ]
    head, pages, pointers = b"01.02abcd", b"", []
    start = len(head) + 16
    for level in range(2):
        lines += [f"[L{level}]", f"IMAGE_CONCAT_FACTOR = {level}", "OVERLAP_X = 0", "OVERLAP_Y = 0"]
        lines += [f"MICROMETER_PER_PIXEL_{axis} = {0.5 * 2**level}" for axis in "XY"]
        lines += ["IMAGE_FILL_COLOR_BGR = 16777215", "DIGITIZER_WIDTH = 256", "DIGITIZER_HEIGHT = 256"]
        lines += ["IMAGE_FORMAT = JPEG"]
        by, data, records = 2**level, b"", []
        for row in range(1 - level, down, by):
            for column in range(1 - level, across, by):
                part = np.full((256 * by, 256 * by, 3), 255, np.uint8)
                there = pixels[256 * row : 256 * (row + by), 256 * column : 256 * (column + by)]
                part[: len(there), : there.shape[1]] = there
                image = encoded(reduced(part, by))
                records.append(struct.pack("<4i", row * across + column, len(data), len(image), level))
                data += image
        (folder / f"Data000{level}.dat").write_bytes(data)
        pointers.append(start + len(pages))
        pages += struct.pack("<4i", 0, pointers[-1] + 8, len(records), 0) + b"".join(records)
    (folder / "Index.dat").write_bytes(head + struct.pack("<4i", len(head) + 8, 0, *pointers) + pages)
    (folder / "Slidedat.ini").write_bytes("\r\n".join(lines).encode("utf-8-sig"))
    return path


def write_vms(path, pixels):
    """A left and a right half, a map and a macro image."""
    path.parent.mkdir(parents=True, exist_ok=True)
    height, width = pixels.shape[:2]
    parts = {
        "ImageFile": (".jpg", pixels[:, : width // 2]),
        "ImageFile(1,0)": ("(1,0).jpg", pixels[:, width // 2 :]),
        "MapFile": ("_map2.jpg", reduced(pixels, 8)),
        "MacroImage": ("_macro.jpg", LABEL),
    }
    lines = ["[Virtual Microscope Specimen]", "NoLayers=1", "NoJpegColumns=2", "NoJpegRows=1", "SourceLens=20"]
    lines += [f"PhysicalWidth={500 * width}", f"PhysicalHeight={500 * height}", f"Reference={SECRET}"]
    for key, (ending, part) in parts.items():
        path.with_name(path.stem + ending).write_bytes(encoded(part, restart_marker_blocks=2))
        lines.append(f"{key}={path.stem}{ending}")
    path.write_text("\r\n".join(lines))
    return path


def write_dicom(folder, pixels, names=("base.dcm", "low.dcm", "label.dcm")):
    """A series of two levels and a label. Returns the file at full resolution."""
    folder.mkdir(parents=True, exist_ok=True)
    series = pydicom.uid.generate_uid()
    kinds = (pixels, 1, "VOLUME", "NONE"), (reduced(pixels, 4), 4, "VOLUME", "RESAMPLED"), (LABEL, 1, "LABEL", "NONE")
    for name, (image, by, *flavour) in zip(names, kinds, strict=True):
        tags, measures, shared = pydicom.Dataset(), pydicom.Dataset(), pydicom.Dataset()
        tags.file_meta = pydicom.FileMetaDataset()
        tags.file_meta.TransferSyntaxUID = pydicom.uid.JPEGBaseline8Bit
        measures.PixelSpacing = [0.0005 * by] * 2
        shared.PixelMeasuresSequence = [measures]
        height, width = image.shape[:2]
        whole = np.pad(image, [(0, -height % 256), (0, -width % 256), (0, 0)], "edge")
        frames = [whole[y : y + 256, x : x + 256] for y in range(0, height, 256) for x in range(0, width, 256)]
        tags.update(
            {
                "SOPClassUID": pydicom.uid.VLWholeSlideMicroscopyImageStorage,
                "SOPInstanceUID": pydicom.uid.generate_uid(),
                "SeriesInstanceUID": series,
                "PatientName": SECRET,
                "ImageType": ["ORIGINAL", "PRIMARY", *flavour],
                "DimensionOrganizationType": "TILED_FULL",
                "SharedFunctionalGroupsSequence": [shared],
                "PhotometricInterpretation": "YBR_FULL_422",
                "PixelData": pydicom.encaps.encapsulate([bytes(imagecodecs.jpeg8_encode(f, 95)) for f in frames]),
            }
            | {"TotalPixelMatrixColumns": width, "TotalPixelMatrixRows": height, "NumberOfFrames": len(frames)}
            | {"Rows": 256, "Columns": 256, "SamplesPerPixel": 3, "PlanarConfiguration": 0}
            | {"BitsAllocated": 8, "BitsStored": 8, "HighBit": 7, "PixelRepresentation": 0}
        )
        tags.save_as(folder / name, enforce_file_format=True)
    return folder / names[0]


def write_zip(path, folder):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for file in sorted(folder.rglob("*")):
            archive.write(file, file.relative_to(folder.parent))
    return path
