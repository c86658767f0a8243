"""The same shapes in each format of outlines, whole and damaged."""

import json
from contextlib import suppress

import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from slidesage.errors import OutlineError
from slidesage.outlines import limits, reading
from slidesage.outlines.fitting import fit_to_slide
from slidesage.outlines.placing import Frame
from slidesage.outlines.reading import read_drawing
from tests.morphometry.test_outline_files import HOLE, SQUARE, aperio, feature, region
from tests.support.properties import SEEDED, damaged


def asap(rings):
    def annotation(ring):
        points = "".join(f'<Coordinate Order="{n}" X="{x}" Y="{y}"/>' for n, (x, y) in enumerate(ring))
        return f'<Annotation Type="Polygon" PartOfGroup="a"><Coordinates>{points}</Coordinates></Annotation>'

    return f"<ASAP_Annotations><Annotations>{''.join(map(annotation, rings))}</Annotations></ASAP_Annotations>"


WRITERS = {
    "aperio": lambda rings: aperio("".join(region(ring, Id=n) for n, ring in enumerate(rings))),
    "asap": asap,
    "dsa": lambda rings: json.dumps({"elements": [{"type": "polyline", "points": ring} for ring in rings]}),
    "qupath": lambda rings: json.dumps([feature(None, [ring]) for ring in rings]),
}


@st.composite
def stars(draw):
    """Rings that never cross themselves, with their centres 300 px apart."""
    rings = []
    for number in range(draw(st.integers(1, 3))):
        radii = np.array(draw(st.lists(st.floats(5, 140), min_size=3, max_size=12)))
        turn = np.linspace(0, 2 * np.pi, len(radii), endpoint=False) * draw(st.sampled_from([1, -1]))
        rings.append(np.transpose([100 + 300 * number + radii * np.cos(turn), 100 + radii * np.sin(turn)]).tolist())
    return rings


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("outlines") / "outlines"

    def read(content):
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_drawing(path)

    return read


@SEEDED
@given(stars(), st.sampled_from([0.5, 1, 2]))
def test_every_format_gives_the_same_shapes_scaled_and_cut_to_the_slide(read, rings, scale):
    slide, shapes = shapely.box(0, 0, 2000, 400), list(map(shapely.Polygon, rings))
    for write in WRITERS.values():
        drawing = read(write(rings))
        assert ([outline.shape for outline in drawing.objects], drawing.notes) == (shapes, ())
    fitted = fit_to_slide(drawing, {"Tubule": "tubules"}, Frame(2000, 400, None), scale).objects
    wanted = [(shapely.transform(shape, lambda points: points * scale) & slide).area for shape in shapes]
    assert [outline.shape.area for outline in fitted] == pytest.approx(wanted)


@SEEDED
@given(st.sets(st.tuples(st.integers(1, 8), st.integers(1, 8)), max_size=12))
def test_each_hole_is_cut_from_the_outline_around_it(read, cells):
    holes = [region(shapely.box(x, y, x + 1, y + 1).exterior.coords, NegativeROA=1) for x, y in sorted(cells)]
    drawing = read(aperio("".join([*holes, region(shapely.box(0, 0, 10, 10).exterior.coords)])))
    assert ([outline.shape.area for outline in drawing.objects], drawing.notes) == ([100 - len(cells)], ())


@SEEDED
@given(st.lists(st.integers(0, 3), min_size=12, max_size=12).filter(any))
def test_a_mask_gives_each_label_its_area(tmp_path_factory, cells):
    mask, path = np.kron(np.reshape(cells, (3, 4)), np.ones((20, 20))), tmp_path_factory.getbasetemp() / "mask.png"
    Image.fromarray(mask.astype(np.uint8)).save(path)
    objects = read_drawing(path).objects
    for label in range(1, 4):
        area = sum(outline.shape.area for outline in objects if outline.label == f"Label {label}")
        assert area == pytest.approx((mask == label).sum(), rel=0.01)


@pytest.mark.parametrize("format", WRITERS)
@SEEDED
@given(data=st.data())
def test_a_damaged_file_gives_valid_shapes_or_a_sentence(read, format, data):
    content = data.draw(damaged(WRITERS[format]([SQUARE, HOLE]).encode()))
    with suppress(OutlineError):
        assert all(outline.shape.is_valid and outline.shape.area > 0 for outline in read(content).objects)


@pytest.mark.parametrize("format", WRITERS)
@pytest.mark.parametrize(("limit", "holds"), [("MOST_OUTLINES", 3), ("MOST_VERTICES", 120)])
def test_too_much_is_refused_before_it_is_parsed(read, monkeypatch, format, limit, holds):
    rings = [shapely.Point(x, 50).buffer(20, quad_segs=10).exterior.coords[:-1] for x in (50, 100, 150)]
    monkeypatch.setattr(limits, limit, holds)
    assert len(read(WRITERS[format](rings)).objects) == 3
    monkeypatch.setattr(limits, limit, holds - 1)
    monkeypatch.setattr(reading, "FORMATS", ())
    with pytest.raises(OutlineError, match="It has over"):
        read(WRITERS[format](rings * 3))


def test_an_unknown_kind_of_shape_is_not_called_a_point(read):
    (note,) = read(json.dumps({"elements": [{"type": "blob", "points": SQUARE}]})).notes
    assert note.startswith("Left out as kinds of shape that the format does not have")
