import json
import math
import re

import numpy as np
import pytest
import shapely
import tifffile
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from slidesage.errors import OutlineError
from slidesage.outlines import limits
from slidesage.outlines.classes import KIDNEY, classes_of, suggest_mapping
from slidesage.outlines.reading import read_drawing

SQUARE = [(10, 10), (50, 10), (50, 50), (10, 50)]
HOLE = [(20, 20), (30, 20), (30, 30), (20, 30)]
BOW_TIE = [(0, 0), (20, 20), (20, 0), (0, 20)]


@pytest.fixture
def read(tmp_path):
    def read(content):
        (path := tmp_path / "outlines").write_text(content if isinstance(content, str) else json.dumps(content))
        return read_drawing(path)

    return read


def region(points, **attributes):
    named = " ".join(f'{name}="{value}"' for name, value in attributes.items())
    vertices = "".join(f'<Vertex X="{x}" Y="{y}"/>' for x, y in points)
    return f"<Region {named}><Vertices>{vertices}</Vertices></Region>"


def aperio(*layers):
    inside = (f'<Annotation Id="{n}"><Regions>{regions}</Regions></Annotation>' for n, regions in enumerate(layers, 1))
    return f"<Annotations>{''.join(inside)}</Annotations>"


def feature(name, coordinates, kind="Polygon"):
    geometry = {"type": kind, "coordinates": coordinates}
    return {"type": "Feature", "geometry": geometry, "properties": {"name": name, "classification": {"name": "Tubule"}}}


def areas(drawing):
    return [outline.shape.area for outline in drawing.objects]


def test_every_real_file_imports(data):
    counts = {path.name: len(read_drawing(path).objects) for path in (data / "annotations").rglob("*.*")}
    assert counts == {
        **dict.fromkeys(["histology_annotations.xml", "histology_annotations.json"], 11),
        **dict.fromkeys(["CMU-1_segmentation.xml", "qupath-polygon-cell-classified.json"], 4),
        **dict.fromkeys(["asap-polygon.xml", "qupath-brush.json", "qupath-ellipse.json", "qupath-polygon.json"], 1),
        **dict.fromkeys(["asap-dot.xml", "qupath-point.json"], 0),
    }


def test_aperio_and_dsa_copies_agree_with_each_other_and_with_imagescopes_areas(data):
    path = data / "annotations/aperio_xml/histology_annotations.xml"
    xml, dsa = read_drawing(path), read_drawing(data / "annotations/dsa_json/histology_annotations.json")
    for one, other in zip(xml.objects, dsa.objects, strict=True):
        assert one.shape.equals(other.shape)
        assert one.label.replace(" ", "") == other.label
    assert areas(xml) == pytest.approx([float(area) for area in re.findall(r' Area="(.*?)"', path.read_text())], 0.01)


def test_aperio_holes_ellipses_and_rulers(read):
    island = [(22, 22), (24, 22), (24, 24), (22, 24)]
    regions = [
        region(HOLE, Id=1, NegativeROA=1),
        region(SQUARE, Id=2),
        region(island, Id=3),
        region([(100, 100), ("140,0", 120)], Id=4, Type=2),
        region([(0, 0), (9, 9)], Id=5, Type=4),
    ]
    drawing = read(aperio("".join(regions), region(HOLE, Id=1, NegativeROA=1)))
    assert areas(drawing) == pytest.approx([1500, 4, math.pi * 20 * 10], 1e-3)
    assert drawing.notes == (
        "Left out as points or lines, which have no area (1 outline): 'Layer 1 #5'.",
        "Left out as holes that lie in no outline of their layer (1 outline): 'Layer 2 #1'.",
    )


def test_halos_names_and_a_namespace_change_nothing(read):
    regions = region(SQUARE, Type="Polygon") + region([(60, 60), (70, 80)], Type="Rectangle")
    halo = aperio(regions).replace("<Vertex ", "<V ")
    assert areas(read(halo)) == areas(read(halo.replace("<Annotations>", '<Annotations xmlns="a">'))) == [1600, 200]


def test_the_labs_unnamed_layers_are_known_by_number_and_nobody_elses_are(read):
    mapping = suggest_mapping(read(aperio(*[""] * 6)).layers)
    assert list(mapping.values()) == [
        *(None, None, "non_globally_sclerotic_glomeruli", "globally_sclerotic_glomeruli", "tubules", "arteries")
    ]
    assert suggest_mapping(read(aperio(*[""] * 3)).layers)["Layer 3"] == "layer_3"


def test_layers_are_known_by_name_and_others_become_classes():
    mapping = suggest_mapping(["arteries/arterioles", "Complete", "cortical_interstitium", "CD3+", "CD3-"])
    assert list(mapping.values()) == ["arteries", "complete", None, "cd3_positive", "cd3_negative"]
    assert classes_of(mapping) == (*(s.name for s in KIDNEY.structures), "cd3_negative", "cd3_positive")
    assert classes_of(suggest_mapping(["Gland"])) == ("gland",)


def test_asap_vertices_follow_their_order(read):
    vertices = "".join(f'<Coordinate Order="{n}" X="{SQUARE[n][0]}" Y="{SQUARE[n][1]}"/>' for n in (0, 2, 1, 3))
    annotation = (
        f'<Annotation Name="a" Type="Polygon" PartOfGroup="g"><Coordinates>{vertices}</Coordinates></Annotation>'
    )
    drawing = read(f"<ASAP_Annotations><Annotations>{annotation}</Annotations></ASAP_Annotations>")
    assert (drawing.layers, areas(drawing)) == (("g",), [1600])


def test_dsa_shapes(read):
    elements = [
        {"type": "polyline", "closed": True, "points": SQUARE, "holes": [HOLE]},
        {"type": "circle", "center": [50, 50, 0], "radius": 10, "group": "round"},
        {"type": "rectangle", "center": [50, 50, 0], "width": 40, "height": 10, "rotation": math.pi / 2},
        {"type": "polyline", "closed": False, "points": SQUARE, "label": {"value": "margin"}},
    ]
    drawing = read({"name": " tubules ", "elements": elements})
    assert [outline.label for outline in drawing.objects] == ["tubules", "round", "tubules"]
    assert areas(drawing) == pytest.approx([1500, math.pi * 100, 400], 1e-3)
    assert drawing.objects[2].shape.bounds == pytest.approx((45, 30, 55, 70))
    assert "'margin'" in drawing.notes[0]


def test_bad_polygons_are_repaired_or_named(read):
    features = [
        feature("merged", [[SQUARE, HOLE], [HOLE]], "MultiPolygon"),
        feature("bow tie", [BOW_TIE]),
        feature("copy", [HOLE]),
        feature("flat", [[(0, 0), (5, 5), (9, 9)]]),
        feature("nothing", []),
        feature("lost", [[(0, 0), (5, None), (9, 1)]]),
        feature("scribble", [np.random.default_rng(0).uniform(0, 99, (2000, 2)).tolist()]),
    ]
    drawing = read({"type": "FeatureCollection", "features": features})
    assert {o.name: o.shape.area for o in drawing.objects} == {"merged": 1500, "merged (2)": 100, "bow tie": 200}
    assert drawing.notes == (
        "Repaired where they crossed themselves (1 outline): 'bow tie'.",
        "Left out as exact copies of another (1 outline): 'copy'.",
        "Left out as empty (2 outlines): 'flat', 'nothing'.",
        "Left out for coordinates that are not positions on a slide (1 outline): 'lost'.",
        "Left out for crossing themselves too often to repair (1 outline): 'scribble'.",
    )


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('<!DOCTYPE a [<!ENTITY e "text">]><Annotations>&e;</Annotations>', "document type"),
        (aperio(region(SQUARE))[:-20], "cut short"),
        ('{"features": [', "cut short"),
        ("[" * 100_000, "nested"),
        ("patient,months\n1,2\n", "starts with 'patient,months.*neither JSON nor XML"),
        ('{"settings": 1}', "format is not known"),
        ("", "It is empty"),
        ("PK\x03\x04", "packed"),
        ('<Annotations><Annotation><Point x="1" y="2"/></Annotation></Annotations>', "not in Aperio's regions"),
    ],
    ids=["entity", "short XML", "short JSON", "deep", "table", "other JSON", "empty", "zip", "other XML"],
)
def test_what_is_not_outlines_is_refused(read, content, cause):
    with pytest.raises(OutlineError, match=f"'outlines' cannot be read.*{cause}"):
        read(content)


@pytest.mark.parametrize("limit", ["MOST_BYTES", "MOST_LAYERS", "MOST_OUTLINES", "MOST_VERTICES"])
def test_limits_hold(read, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 1)
    with pytest.raises(OutlineError, match="over"):
        read(aperio(region(SQUARE), region(HOLE)))


def test_any_json_gives_valid_shapes_or_a_sentence(read):
    number = st.integers(-3, 9) | st.floats()
    ring = st.lists(st.tuples(st.integers(0, 6), st.integers(0, 6)), max_size=9)
    junk = st.recursive(st.none() | number | st.text(max_size=2) | ring, lambda inner: st.lists(inner, max_size=3))
    kinds = st.sampled_from(["Polygon", "MultiPolygon", "polyline", "circle", "ellipse"])
    members = ("points", "holes", "center", "radius", "width", "height", "group", "properties")
    shape = st.fixed_dictionaries(
        {"type": kinds, "coordinates": junk | st.lists(ring)}, optional=dict.fromkeys(members, junk)
    )

    @settings(max_examples=30, derandomize=True, deadline=None, database=None)
    @given(st.lists(shape, max_size=3), st.sampled_from(["features", "elements"]))
    def check(shapes, key):
        assert all(o.shape.is_valid and o.shape.area > 0 for o in read({key: shapes}).objects)

    check()


def label_mask():
    mask = np.zeros((40, 60), np.uint8)
    mask[5:25, 5:25], mask[10:15, 10:15], mask[30:, 50:], mask[5:25, 25:30] = 1, 0, 1, 7
    return mask


@pytest.mark.parametrize(
    ("suffix", "pixels", "layers"),
    [
        (".png", label_mask(), ("Label 1", "Label 7")),
        (".tif", label_mask().astype(np.uint16) * 1000, ("Label 1000", "Label 7000")),
        (".tif", label_mask().astype(np.float32), ("Label 1", "Label 7")),
        (".png", label_mask()[..., None] * np.uint8([16, 0, 1]), ("#100001", "#700007")),
    ],
)
def test_label_masks(tmp_path, suffix, pixels, layers):
    Image.fromarray(pixels).save(path := tmp_path / f"mask{suffix}")
    drawing = read_drawing(path)
    assert (drawing.layers, drawing.extent_px) == (layers, (60, 40))
    assert sorted(areas(drawing)) == pytest.approx([100, 100, 375], abs=0.5)
    assert shapely.total_bounds([o.shape for o in drawing.objects]).tolist() == [5, 5, 60, 40]


def test_numbered_objects_stay_apart_and_a_picture_is_refused(tmp_path):
    tifffile.imwrite(tmp_path / "objects.tif", np.kron(np.arange(1, 101).reshape(10, 10), np.ones((6, 6), int)))
    drawing = read_drawing(tmp_path / "objects.tif")
    assert (drawing.layers, len(drawing.objects)) == (("Objects",), 100)
    Image.fromarray(np.random.default_rng(0).integers(0, 255, (40, 40), np.uint8)).save(tmp_path / "picture.png")
    with pytest.raises(OutlineError, match="shades"):
        read_drawing(tmp_path / "picture.png")


def test_a_large_mask_is_read_from_its_pyramid_or_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MOST_MASK_PIXELS", 1000)
    with tifffile.TiffWriter(tmp_path / "pyramid.tif") as tiff:
        tiff.write(label_mask(), subifds=1)
        tiff.write(label_mask()[::2, ::2], subfiletype=1)
    assert read_drawing(tmp_path / "pyramid.tif").extent_px == (30, 20)
    Image.fromarray(label_mask()).save(tmp_path / "flat.png")
    with pytest.raises(OutlineError, match="million pixels"):
        read_drawing(tmp_path / "flat.png")
