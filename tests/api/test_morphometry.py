import json

import pytest

from slidesage.morphometry.measuring import measure_slide
from slidesage.outlines.storage import load_outlines
from slidesage.slides.reader import Slide
from slidesage_backend.artifacts.morphometry_steps import FindOutlines
from slidesage_backend.jobs.tables import Job
from tests.support import regions
from tests.support.morphometry import (
    checked_outlines,
    cohort_of,
    download,
    finished,
    outline,
    upload_outlines,
)


def geojson(**layers):
    """A polygon for each list of corners."""
    features = [
        {
            "type": "Feature",
            "geometry": {"type": "Polygon", "coordinates": [[*corners, corners[0]]]},
            "properties": {"name": f"{layer} {number}", "classification": {"name": layer}},
        }
        for layer, polygons in layers.items()
        for number, corners in enumerate(polygons, 1)
    ]
    return json.dumps({"type": "FeatureCollection", "features": features}).encode()


def square(x, y, side=80):
    return [(x, y), (x + side, y), (x + side, y + side), (x, y + side)]


def test_what_is_measured_is_the_librarys_and_goes_out_of_date(api, site, inbox, biopsies):
    cohort = cohort_of(api, inbox, biopsies, 3)
    outline(api, cohort, biopsies, 2)
    run = f"/cohorts/{cohort}/measurement"

    results = finished(api, run)

    outlines = load_outlines(biopsies / "outlines/BX-002.geojson")
    expected = measure_slide(Slide(biopsies / "slides/BX-002.tiff"), 0.5, outlines)
    nuclei = expected.of("tubules")[:, expected.features.index("nuclei_count")]
    row = download(api, run, "slides.csv")[1]
    assert (float(row["tubules.nuclei_count"]), int(row["tubules.count"])) == pytest.approx(
        (nuclei.mean(), len(nuclei))
    )
    assert [row["slide"] for row in download(api, run, "objects.csv")].count("BX-002") == len(outlines.objects)
    assert (results["features"], results["left_out"]) == (288, [{"name": "BX-003", "reason": "It has no outlines."}])

    upload_outlines(api, cohort, "BX-003.geojson", (biopsies / "outlines/BX-003.geojson").read_bytes())
    assert "still being checked" in api.refusal("POST", f"{run}/start", 409)
    checked_outlines(api, cohort)
    assert api.get(run)["out_of_date"]
    api.post(f"{run}/start")
    assert api.post(f"{run}/cancel")["state"] == "cancelled"
    assert len(finished(api, run)["slides"]) == 3
    assert len(list(site.root.glob("artifacts/objects-*"))) == 3

    api.put(run, definition="lab")
    finished(api, run)
    assert {row["definition"] for row in download(api, run, "objects.csv")} == {"lab"}
    lab_thresholds = {"thresholds": {"nuclei": 200, "pas": 50, "lumen": 0}}
    assert "standard definition" in api.refusal("PUT", run, 422, json=lab_thresholds)
    api.request("DELETE", f"/cohorts/{cohort}")
    api.request("DELETE", "/bin")
    assert list(site.root.glob("artifacts/*")) == list(site.root.glob("cohorts/*")) == []


def test_bad_outlines_are_named_and_stop_nothing(api, inbox, biopsies):
    cohort, bow_tie = cohort_of(api, inbox, biopsies, 4), [(300, 300), (400, 400), (400, 300), (300, 400)]
    files = {
        "BX-001.geojson": geojson(Ducts=[square(100, 100), bow_tie, square(5000, 5000)], Pen=[square(200, 500)]),
        "BX-002_large.geojson": geojson(Ducts=[square(800 + 50 * n, 900, 160) for n in range(10)]),
        "BX-003.xml": b"<Annotations><Annotation",
        "BX-004.geojson": geojson(Ducts=[square(100, 100)]),
        "BX-004 copy.geojson": geojson(Ducts=[square(100, 100)]),
        "nobody.geojson": geojson(Stray=[square(100, 100)]),
    }
    for name, content in files.items():
        upload_outlines(api, cohort, name, content)
    api.request("PATCH", f"/cohorts/{cohort}/layers", json={"classes": {"Ducts": "Tubules", "Pen": None}})

    found = {file["name"]: file for file in checked_outlines(api, cohort)["files"]}

    assert found["BX-001.geojson"]["fitted"]["counts"]["tubules"] == 2
    assert all(name in " ".join(found["BX-001.geojson"]["fitted"]["notes"]) for name in ("Ducts 2", "Ducts 3"))
    assert "'BX-003.xml' cannot be read" in found["BX-003.xml"]["problem"]
    assert "Keep one of the files" in found["BX-004.geojson"]["problem"]
    assert "No slide has the name" in found["nobody.geojson"]["problem"]
    run = f"/cohorts/{cohort}/measurement"
    assert sorted(one["name"] for one in finished(api, run)["left_out"]) == ["BX-002", "BX-003", "BX-004"]
    (row,) = download(api, run, "slides.csv")
    assert "stray.count" not in row
    assert (row["arteries.count"], row["arteries.object_area_um2"], row["percent_globally_sclerotic"]) == ("0", "", "")

    api.request("PUT", f"/outline-files/{found['BX-002_large.geojson']['id']}/scale", json={"scale": 0.5})
    api.request("DELETE", f"/outline-files/{found['BX-004 copy.geojson']['id']}")
    assert [slide["name"] for slide in finished(api, run)["slides"]] == ["BX-001", "BX-002", "BX-004"]
    assert float(download(api, run, "slides.csv")[1]["tubules.object_area_um2"]) == pytest.approx(40**2, rel=0.03)


def test_a_measurement_keeps_the_outlines_that_it_started_with(api, inbox, biopsies):
    cohort = cohort_of(api, inbox, biopsies, 1)
    (file,) = outline(api, cohort, biopsies, 1)["files"]
    api.post(f"{(run := f'/cohorts/{cohort}/measurement')}/start")

    api.request("DELETE", f"/outline-files/{file['id']}")
    api.request("DELETE", "/bin")

    api.wait_for(lambda: api.get(run)["state"] == "done")
    assert api.get(run)["out_of_date"]


def test_a_preview_follows_the_thresholds(api, inbox, biopsies):
    cohort = cohort_of(api, inbox, biopsies, 2)
    first, second = outline(api, cohort, biopsies, 2)["files"]
    key = first["fitted"]["key"]
    sample = f"/slides/{first['slide_id']}/outlines/{key}/samples/{first['fitted']['samples'].index('tubules')}"

    def picture(**how):
        return api.request("GET", f"{sample}/picture", params=how).content

    usual, strict = (api.get(f"{sample}/values", **how) for how in ({}, {"nuclei": 1.5}))
    assert usual["nuclei_count"] > strict["nuclei_count"] == 0
    assert strict["nuclei_mean_red"] is None
    assert len({picture(), picture(nuclei=1.5), picture(show="stain"), picture(show="pas_max_distance_um")}) == 4
    api.request("GET", f"/slides/{second['slide_id']}/outlines/{key}", 404)
    assert [len(definition["features"]) for definition in api.get("/definitions")] == [72, 72]


def test_a_segmenter_is_trained_saved_and_applied_to_the_rest(api, site, inbox, biopsies):
    cohort = cohort_of(api, inbox, biopsies, 5)
    outline(api, cohort, biopsies, 3)
    training, run = {"name": "Kidney", "quick": True, "steps": 2}, f"/cohorts/{cohort}/measurement"
    api.request("PATCH", f"/cohorts/{cohort}/layers", json={"classes": {"complete": None}})
    checked_outlines(api, cohort)
    assert "No region is marked complete" in api.refusal("POST", f"/cohorts/{cohort}/segmenters", 422, json=training)
    api.request("PATCH", f"/cohorts/{cohort}/layers", json={"classes": {"complete": "complete"}})
    upload_outlines(api, cohort, "BX-004.geojson", geojson(tubules=[square(100, 100)]))
    given = [file["fitted"]["counts"] for file in checked_outlines(api, cohort)["files"]]

    last = api.checked_slides(cohort)["BX-005"]["id"]
    regions.draw(api, last, regions.square(100, 100, 80), role="outline", structure="tubules")

    trained = api.post(f"/cohorts/{cohort}/segmenters", **training)["id"]
    api.wait_for(lambda: api.get("/segmenters")[0]["status"] == "ok")
    for content in (api.request("GET", f"/segmenters/{trained}/file").content, b"something else"):
        api.request("POST", "/segmenters/upload", params={"name": "copy.safetensors"}, content=content)
    api.wait_for(lambda: api.get("/segmenters")[-1]["status"] == "refused")

    original, copy, _ = api.get("/segmenters")
    assert sorted(original["trained_on"] + original["held_out"]) == ["BX-001", "BX-002", "BX-003", "BX-005"]
    assert "It also learnt from 1 correction outside the complete regions." in original["notes"]
    assert (len(original["held_out"]), copy["scores"]) == (1, original["scores"])
    api.request("DELETE", f"/segmenters/{trained}")
    api.request("DELETE", "/bin")
    api.put(run, segmenter=copy["id"])
    slides = finished(api, run)["slides"]
    kinds = [api.get(f"/cohorts/{cohort}/slides/{s['id']}/outlines")["key"].startswith("predicted") for s in slides]
    assert kinds == [True, True, True, False, True]
    drawn = [sum(slide["outlines"]["counts"].values()) - slide["outlines"]["predicted"] for slide in slides]
    assert drawn == [*(sum(counts.values()) for counts in given), 1]
    assert "is measured with this segmenter" in api.refusal("DELETE", f"/segmenters/{copy['id']}", 409)

    shared, ann = api.new_cohort(), api.as_person("Ann")
    api.share(shared, ann, "editor")
    ann.upload(shared, inbox / "BX-005.tiff")
    ann.checked_slides(shared)
    api.put(f"/cohorts/{shared}/measurement", segmenter=copy["id"])
    finished(ann, f"/cohorts/{shared}/measurement")
    with site.reading() as db:
        assert db.query(Job).filter_by(kind=FindOutlines.kind).count() == 5, "Its speed would tell of the other cohort."


def test_outlines_in_a_folder_of_the_servers_are_read_in_place_and_never_removed(api, inbox, biopsies):
    cohort = cohort_of(api, inbox, biopsies, 1)
    path, outlines = inbox / "BX-001.geojson", f"/cohorts/{cohort}/outlines"
    assert "No outlines" in api.refusal("POST", outlines, 422, json={"paths": [str(inbox)]})  # The slide is no mask.
    api.request("POST", outlines, 403, json={"paths": [str(biopsies)]})
    for tubules in (1, 2):
        path.write_bytes(geojson(tubules=[square(100 * n, 100) for n in range(1, tubules + 1)]))
        api.request("POST", outlines, json={"paths": [str(inbox)]})
        (file,) = checked_outlines(api, cohort)["files"]
        assert file["fitted"]["counts"]["tubules"] == tubules
    api.request("DELETE", f"/outline-files/{file['id']}")
    api.request("DELETE", "/bin")
    assert path.exists()
