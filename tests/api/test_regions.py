"""Regions: saving them, and what they mean for an analysis."""

import uuid

import numpy as np
import pytest
from shapely.geometry import shape

from slidesage.errors import OutlineError
from slidesage.simulation.slide_files import write_slide
from slidesage_backend.outlines.service import outlines_of
from slidesage_backend.regions.limits import limits_of, shapes_of_limit
from slidesage_backend.regions.tables import Region
from tests.support.morphometry import checked_outlines, download, finished, upload_outlines
from tests.support.regions import draw, geojson, square
from tests.support.slides import block_of_tissue


@pytest.fixture
def cohort(api, inbox):
    write_slide(inbox / "one.tiff", block_of_tissue(), 0.5)
    api.post(f"/cohorts/{(cohort := api.new_cohort())}/slides", paths=[str(inbox)])
    return cohort


@pytest.fixture
def slide(api, cohort):
    return api.checked_slides(cohort)["one"]["id"]


def test_saving_again_creates_nothing_twice_and_a_bad_batch_changes_nothing(api, slide):
    path, first = f"/slides/{slide}/regions", {"id": str(uuid.uuid4()), "polygons": square(10, 10, 100)}
    second = {"id": str(uuid.uuid4()), "polygons": [[[[0, 0], [100, 100], [100, 0], [0, 100]]]]}
    for label in ("a", "b"):
        api.request("PATCH", path, json={"put": [first | {"label": label}, second]})
    saved = api.get(path)
    assert [(one["label"], one["area_px2"]) for one in saved] == [("b", 10_000), ("", 5_000)]
    assert saved[0]["perimeter_px"] == 400

    for bad, cause in [
        ({"polygons": square(5000, 10, 100)}, "outside the slide"),
        ({"polygons": [[[[0, 0], [5, 5], [9, 9]]]]}, "encloses no area"),
        ({"polygons": [[[[0, n] for n in range(50_001)]]]}, "50,000 vertices"),
        ({"polygons": [[*square(10, 10, 100)[0], []]]}, "each ring three vertices"),
        ({"role": "outline"}, "needs a class"),
    ]:
        assert cause in api.refusal("PATCH", path, 422, json={"put": [first | bad], "delete": [second["id"]]})
    assert api.get(path) == saved
    for _ in range(2):
        api.request("PATCH", path, json={"delete": [first["id"]]})
    assert api.get(path) == saved[1:]


def test_limits_come_from_drawn_regions_and_from_layers_with_their_corrections(api, site, cohort, slide):
    tumours = square(300, 300, 100), square(500, 300, 50)
    upload_outlines(api, cohort, "one.geojson", geojson(*(("Tumor", t) for t in tumours), ("Pen", square(0, 0, 30))))
    checked_outlines(api, cohort)
    api.request("PATCH", f"/cohorts/{cohort}/layers", json={"classes": {"Pen": None}})

    def limit(**choice):
        with site.reading() as db:
            return limits_of(db, uuid.UUID(cohort), **choice).get(uuid.UUID(slide))

    def areas(**choice):
        with site.reading() as db:
            scan = outlines_of(db, uuid.UUID(cohort)).scans[uuid.UUID(slide)]
        return [shape and shape.area for shape in vars(shapes_of_limit(site, limit(**choice), scan)).values()]

    assert limit(drawn=True) is None
    assert areas(drawn=True, include=["tumor"], exclude=["Pen"]) == [12_500, 900]
    region = draw(api, slide, square(600, 600, 20), role="exclude")
    assert areas(drawn=True) == [None, 400]
    assert areas(drawn=False, include=["Tumor"]) == [12_500, None]
    before = limit(drawn=True)
    draw(api, slide, region["polygons"], id=region["id"], role="exclude", comment="A fold")
    assert limit(drawn=True) == before

    original = {"structure": "tumor", "polygons": tumours[1]}
    draw(api, slide, tumours[1], role="outline", structure="stroma", replaces=original)
    assert areas(drawn=False, include=["Tumor"], exclude=["stroma"]) == [10_000, 2_500]
    with pytest.raises(OutlineError, match="layer or class 'Tumour'"):
        limit(drawn=False, include=["Tumour"])


def test_measurements_use_corrections_and_go_out_of_date(api, cohort, slide):
    run, shapes = f"/cohorts/{cohort}/measurement", [square(300 + 120 * n, 300, 60 + 10 * n) for n in range(3)]
    drawn = draw(api, slide, square(300, 600, 40), role="outline", structure="Arteries")
    assert finished(api, run)["slides"][0]["outlines"]["counts"]["arteries"] == 1

    def measured(order):
        upload_outlines(api, cohort, "one.geojson", geojson(*(("tubules", shapes[n]) for n in order)))
        checked_outlines(api, cohort)
        assert api.get(run)["out_of_date"]
        finished(api, run)
        return sorted((row["class"], float(row["object_area_um2"])) for row in download(api, run, "objects.csv"))

    draw(api, slide, shapes[0], role="rejected", structure="tubules")
    original = {"structure": "tubules", "polygons": shapes[1]}
    redrawn = draw(api, slide, square(420, 300, 20), role="outline", structure="arteries", replaces=original)
    assert measured([0, 1, 2]) == measured([2, 0, 1]) == [("arteries", 100), ("arteries", 400), ("tubules", 1600)]

    shown = api.get(f"/cohorts/{cohort}/slides/{slide}/outlines")
    assert api.get(f"/slides/{slide}/outlines/{shown['key']}/superseded") == [1, 2]
    assert next(one for one in shown["measures"] if one["name"] == "object_area_um2")["usual"] == pytest.approx(
        np.percentile([100, 400, 1600], (1, 99))
    )
    outline = {"role": "outline", "structure": "arteries"}
    draw(api, slide, drawn["polygons"], id=drawn["id"], label="Named", **outline)
    assert not api.get(run)["out_of_date"]
    draw(api, slide, square(300, 600, 50), id=drawn["id"], **outline)
    assert api.get(run)["out_of_date"]
    assert api.get(
        f"/slides/{slide}/measured/{shown['objects']}", feature="object_area_um2", outlines=shown["key"]
    ) == {
        "outlines": [1600, None, None],
        "regions": {drawn["id"]: None, redrawn["id"]: 100},
    }

    exported = api.get(f"/slides/{slide}/regions/geojson", outlines=shown["key"])["features"]
    assert sorted(shape(feature["geometry"]).area for feature in exported) == [400, 2500, 6400]


def test_anothers_regions_do_not_exist(api, site, cohort, slide, inbox):
    region = draw(api, slide, square(0, 0, 10))
    api = api.as_person("Other")
    for path in (f"/slides/{slide}/regions", f"/slides/{slide}/regions/geojson", f"/slides/{slide}/measured/x"):
        api.request("GET", path, 404, params={"feature": "object_area_um2"})
    api.request("PATCH", f"/slides/{slide}/regions", 404, json={"delete": [region["id"]]})

    api.post(f"/cohorts/{(own := api.new_cohort())}/slides", paths=[str(inbox)])
    path, taken = f"/slides/{api.checked_slides(own)['one']['id']}/regions", {"id": region["id"]}
    api.request("PATCH", path, 409, json={"put": [taken | {"polygons": square(0, 0, 5)}]})
    api.request("PATCH", path, json={"delete": [region["id"]]})
    with site.reading() as db:
        assert db.get(Region, uuid.UUID(region["id"])).polygons == region["polygons"]
