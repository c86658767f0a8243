"""The scene in the formats of which there is no real file to test on, after OpenSlide's descriptions of them."""

import struct

import numpy as np
import tifffile

from tests.support.slide_formats import LABEL, SECRET, encoded, reduced

_TILES = {"tile": (256, 256), "compression": "jpeg", "metadata": None}
_IN_CM = {"resolution": (20_000, 20_000), "resolutionunit": "CENTIMETER"}


def write_ndpi(path, pixels):
    """A TIFF with offsets of 64 bits, in which each level is one JPEG with restart markers."""
    data, link = bytearray(b"II*\0" + bytes(8)), 4
    for image, lens in (pixels, 20), (reduced(pixels, 4), 5), (LABEL, -1):
        jpeg, reference, start = encoded(image, restart_marker_blocks=16), f"{SECRET}\0".encode(), len(data)
        data += struct.pack("<2I", 1000 * abs(lens), 1) + reference + jpeg
        data += bytes(len(data) % 2)
        tags = [
            *((256, 4, 1, image.shape[1]), (257, 4, 1, image.shape[0]), (259, 3, 1, 7), (262, 3, 1, 6)),
            *((273, 4, 1, start + 8 + len(reference)), (277, 3, 1, 3), (279, 4, 1, len(jpeg))),
            *((282, 5, 1, start), (283, 5, 1, start), (296, 3, 1, 3), (65420, 4, 1, 1)),
            *((65421, 11, 1, lens), (65424, 9, 1, 0), (65427, 2, len(reference), start + 8)),
        ]
        struct.pack_into("<Q", data, link, len(data))
        data += struct.pack("<H", len(tags))
        data += b"".join(struct.pack("<HHIf" if tag[1] == 11 else "<HHII", *tag) for tag in tags)
        link = len(data)
        data += bytes(8 + 4 * len(tags))
    path.write_bytes(data)


def write_vmu(path, pixels):
    """Samples of 12 bits, in columns."""
    for ending, image in (".ngr", pixels), ("_map.ngr", reduced(pixels, 8)):
        head = struct.pack("<2s2x3i8xi", b"GN", image.shape[1], image.shape[0], 64, 28)
        columns = np.stack(np.hsplit(image.astype("<u2") << 4, image.shape[1] // 64))
        path.with_name(path.stem + ending).write_bytes(head + columns.tobytes())
    path.with_name(f"{path.stem}_macro.jpg").write_bytes(encoded(LABEL))
    lines = [
        *("[Uncompressed Virtual Microscope Specimen]", "BitsPerPixel=36", "PixelOrder=RGB", "SourceLens=20"),
        *(f"ImageFile={path.stem}.ngr", f"MapFile={path.stem}_map.ngr", f"MacroImage={path.stem}_macro.jpg"),
        *(f"PhysicalWidth={500 * pixels.shape[1]}", f"PhysicalHeight={500 * pixels.shape[0]}", f"Reference={SECRET}"),
    ]
    path.write_text("\r\n".join(lines))


def write_scn(path, pixels, light="brightfield"):
    """The macro image comes first, and the scan starts 256 px into the slide."""
    scan, (height, width) = pixels[256:, 256:], pixels.shape[:2]
    levels = [scan, reduced(scan, 4)]

    def image(first, pictures, offset_px, light):
        sizes = (f'sizeX="{one.shape[1]}" sizeY="{one.shape[0]}" ifd="{n}"' for n, one in enumerate(pictures, first))
        return f"""<image><pixels>{"".join(f"<dimension {size}/>" for size in sizes)}</pixels>
            <view sizeX="{500 * (width - offset_px)}" sizeY="{500 * (height - offset_px)}"
                offsetX="{500 * offset_px}" offsetY="{500 * offset_px}"/>
            <scanSettings><objectiveSettings><objective>20</objective></objectiveSettings>
            <illuminationSettings><illuminationSource>{light}</illuminationSource></illuminationSettings>
            </scanSettings></image>"""

    xml = f"""<scn xmlns="http://www.leica-microsystems.com/scn/2010/03/10">
        <collection barcode="{SECRET}" sizeX="{500 * width}" sizeY="{500 * height}">
        {image(0, [LABEL], 0, "brightfield")}{image(1, levels, 256, light)}</collection></scn>"""
    with tifffile.TiffWriter(path, bigtiff=True) as tiff:
        tiff.write(LABEL, description=xml, **_TILES)
        for level in levels:
            tiff.write(level, **_TILES, **_IN_CM)


def write_philips(path, pixels):
    """Its levels are padded to whole tiles, so only the XML says how far each is reduced."""
    spacing = '<Attribute Name="DICOM_PIXEL_SPACING">"{0}" "{0}"</Attribute>'.format
    levels = "".join(
        f'<DataObject ObjectType="PixelDataRepresentation">{spacing(0.0005 * by)}</DataObject>' for by in (1, 4)
    )
    xml = f"""<DataObject ObjectType="DPUfsImport"><Attribute Name="DICOM_DERIVATION_DESCRIPTION">{SECRET}</Attribute>
        <Attribute Name="PIM_DP_SCANNED_IMAGES"><Array><DataObject ObjectType="DPScannedImage">
        <Attribute Name="PIM_DP_IMAGE_TYPE">WSI</Attribute>{spacing(0.0005)}
        <Attribute Name="PIIM_PIXEL_DATA_REPRESENTATION_SEQUENCE"><Array>{levels}</Array></Attribute>
        </DataObject></Array></Attribute></DataObject>"""
    with tifffile.TiffWriter(path, bigtiff=True) as tiff:
        tiff.write(pixels, description=xml, software="Philips DP v1.0", **_TILES)
        tiff.write(_padded(reduced(pixels, 4)), subfiletype=1, **_TILES)
        tiff.write(LABEL, description="Label", metadata=None)


def write_bif(path, pixels, across="RIGHT"):
    """The label comes first, and tiles are numbered to and fro from the bottom. These do not overlap."""
    rows, columns = pixels.shape[0] // 256, pixels.shape[1] // 256
    joints = "".join(
        f'<TileJointInfo Direction="{way}" Tile1="{one}" Tile2="{other}" OverlapX="0" OverlapY="0" Confidence="1"/>'
        for way, one, other in ((across, 1, 2), ("UP", columns, columns + 1))
    )
    stitching = f"""<EncodeInfo><SlideStitchInfo><ImageInfo AOIScanned="1" Width="256" Height="256" NumRows="{rows}"
        NumCols="{columns}" Pos-X="0" Pos-Y="0">{joints}</ImageInfo></SlideStitchInfo>
        <AoiOrigin><AOI0 OriginX="0" OriginY="0"/></AoiOrigin></EncodeInfo>"""
    scan = f'<iScan Magnification="20" ScanRes="0.5" Barcode1D="{SECRET}"/>'

    def xmp(xml):
        return [(700, "B", len(xml) + 1, xml.encode() + b"\0", True)]

    with tifffile.TiffWriter(path, bigtiff=True) as tiff:
        tiff.write(LABEL, description="Label Image", extratags=xmp(scan), metadata=None)
        tiff.write(pixels, description="level=0 mag=20 quality=95", extratags=xmp(stitching), **_TILES)
        tiff.write(_padded(reduced(pixels, 4)), description="level=1 mag=5 quality=95", **_TILES)


def _padded(image):
    return np.pad(image, [(0, -image.shape[0] % 256), (0, -image.shape[1] % 256), (0, 0)], "edge")
