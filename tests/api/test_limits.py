"""Analyses that are limited to areas, or by a concept."""

import io
import json
import shutil
import zipfile

import h5py
import numpy as np
import pytest

from slidesage.mil import sweep, training
from tests.api.test_imported_features import as_clam, cohort_with, rewrite
from tests.support.jobs import attempts
from tests.support.regions import draw, geojson, square

NAMES = [f"SIM-{number:03}" for number in range(1, 15)]


@pytest.fixture
def few(inbox, cohort_files, embedded):
    """`slides/`, `features/` and `outcomes.csv` of about as few patients as can be trained on."""
    for part, source, suffix in (("slides", cohort_files / "slides", "tiff"), ("features", embedded, "h5")):
        (inbox / part).mkdir()
        for name in NAMES:
            shutil.copy(source / f"{name}.{suffix}", inbox / part)
    rows = "".join(f"{name},{months},1\n" for months, name in enumerate(NAMES, 1))
    (inbox / "outcomes.csv").write_text(f"patient,months,died\n{rows}")
    return inbox


@pytest.fixture
def trained_on(monkeypatch):
    """Each patient's features, as the latest training was given them. What it learns is of no interest."""
    monkeypatch.setattr(training, "MOST_EPOCHS", 1)
    seen, original = [], sweep.sweep

    def watched(bags, *arguments, **named):
        seen[:] = [bags[patient] for patient in range(len(bags))]
        return original(bags, *arguments, **named)

    monkeypatch.setattr(sweep, "sweep", watched)
    return seen


def stored(embedded, name):
    with h5py.File(embedded / f"{name}.h5") as file:
        return file["features"][:], file["coords"][:]


def layer(api, analysis, slide, **which):
    found = api.get(f"/analyses/{analysis}/slides/{slide}/map", **which)
    return dict(zip(zip(found["x_px"], found["y_px"], strict=True), found["values"], strict=True))


def previewed(api, analysis, slide, **limit):
    found = api.post(f"/analyses/{analysis}/slides/{slide}/limit", **{"drawn": "honoured"} | limit)
    kept = np.array(found["in_areas"])
    if concept := limit.get("concept"):
        cut = found["percentiles"][concept["value"]] if concept.get("scale") == "percentile" else concept["value"]
        scores = np.array(found["scores"], float)
        kept &= scores < cut if concept.get("keep") == "below" else scores >= cut
    return set(map(tuple, np.transpose([found["x_px"], found["y_px"]])[kept].tolist()))


def slides_in(results):
    return {slide["name"]: slide["id"] for patient in results["patients"] for slide in patient["slides"]}


def left_out(results):
    return {entry["name"]: entry["reason"] for entry in results["counts"]["slides_left_out"]}


def test_the_model_sees_only_the_patches_that_drawn_areas_keep_and_nothing_is_embedded_again(
    api, site, few, embedded, quick, tiles, trained_on
):
    cohort, outcome_set = api.import_cohort(few)
    analysis = api.start_analysis(cohort, outcome_set, **quick)
    slides, side = slides_in(api.results(analysis)), tiles.side_px
    unlimited = api.get(f"/analyses/{analysis}")["result_key"]
    draw(api, slides["SIM-001"], square(0, 0, 500), role="note")
    assert not api.get(f"/analyses/{analysis}")["out_of_date"]

    edge, far = 3 * side, 100 * side
    draw(api, slides["SIM-001"], square(edge + 0.7 * side, -side, far), role="exclude")
    draw(api, slides["SIM-002"], square(-side, edge + 0.7 * side, far), role="include")
    draw(api, slides["SIM-003"], square(-side, -side, far), role="exclude")
    assert api.get(f"/analyses/{analysis}")["out_of_date"]
    preview = previewed(api, analysis, slides["SIM-001"])
    api.post(f"/analyses/{analysis}/start")
    results = api.results(analysis)

    rules = {"SIM-001": lambda corners: corners[:, 0] < edge, "SIM-002": lambda corners: corners[:, 1] > edge}
    kept, total = {}, 0
    for (name, slide), bag in zip(slides_in(results).items(), trained_on, strict=True):
        features, corners = stored(embedded, name)
        rows = rules[name](corners) if name in rules else slice(None)
        assert bag == pytest.approx(features[rows], abs=1e-4)
        kept[slide], total = set(map(tuple, corners[rows].tolist())), total + len(corners)
    assert preview == kept[slides["SIM-001"]]
    for slide in map(slides.get, rules):
        assert 0 < len(kept[slide]) < 16
        assert (
            set(layer(api, analysis, slide, concept=tiles.adverse)) == set(layer(api, analysis, slide)) == kept[slide]
        )
        assert sum(layer(api, analysis, slide).values()) == pytest.approx(1)
    x_px, y_px = min(kept[slides["SIM-001"]])
    marks = [{"slide_id": slides["SIM-001"], "x_px": x_px + 5, "y_px": y_px + 5}]
    nearest, page = api.post(f"/analyses/{analysis}/nearest", examples=marks), f"/analyses/{analysis}/patients/0"
    shown = [*api.first_concept(analysis)["gallery"], *nearest["nearest"], *api.get(page)["raising"]]
    assert all((patch["x_px"], patch["y_px"]) in kept[patch["slide_id"]] for patch in shown)
    assert left_out(results) == {"SIM-003": "None of its patches is left by the areas to include and exclude."}
    assert (attempts(site, "features"), attempts(site, "kept-in-areas")) == (14, 3)
    for subset in site.root.glob("artifacts/kept-*/features.h5"):
        with h5py.File(subset) as file:
            assert set(file) == {"rows", "coords"}

    count = f"{sum(map(len, kept.values()))} of {total}"
    assert count in results["notes"][0]
    assert any("on only 1 slide," in note for note in results["notes"])
    assert count in api.get(f"/analyses/{analysis}/record")["methods"]
    assert results["notes"][0] in api.download(analysis, "report.html").text
    exported = api.download(analysis, "model.zip").content
    with zipfile.ZipFile(io.BytesIO(exported)) as archive:
        assert "the areas drawn to exclude" in json.loads(archive.read("model.json"))["limited_to"]

    api.request("POST", "/models/upload", params={"name": "limited.zip"}, content=exported)
    frozen = quick | {"model": api.checked_model()["id"], "limit": {"drawn": "required"}}
    applied = api.results(one_slide := api.start_analysis(cohort, None, **frozen))
    assert set(layer(api, one_slide, slides["SIM-002"])) == kept[slides["SIM-002"]]
    assert list(left_out(applied).values()) == ["It has no area to include, and the analysis is limited to those."] * 13
    assert any(note.startswith("The model was trained only on patches that") for note in applied["notes"])

    ignoring = quick | {"limit": {"drawn": "ignored"}}
    api.results(whole := api.start_analysis(cohort, outcome_set, **ignoring))
    assert api.get(f"/analyses/{whole}")["result_key"] == unlimited


def test_one_threshold_holds_for_the_cohort_as_it_was_previewed(api, site, few, cohort_files, quick, tiles, trained_on):
    cohort, outcome_set, feature_set = cohort_with(
        api, few, embedded_in := rewrite(few / "features", few / "clam", as_clam)
    )
    api.put(f"/feature-sets/{feature_set['id']}", name="Features", encoder=quick["encoder"])
    api.post(f"/cohorts/{cohort}/slides", paths=[str(few / "slides")])
    examples = api.add_concept(cohort, "dead", sorted((cohort_files / "concepts" / tiles.adverse).iterdir())[:4])
    settings = quick | {"features": feature_set["id"], "example_concepts": [examples]}
    slides = slides_in(api.results(whole := api.start_analysis(cohort, outcome_set, **settings)))
    scores = {name: layer(api, whole, slide, concept=tiles.adverse) for name, slide in slides.items()}
    threshold = sorted(max(own.values()) for own in scores.values())[2] - 1e-4

    limit = {"concept": {"name": tiles.adverse, "value": threshold}}
    results = api.results(limited := api.start_analysis(cohort, outcome_set, **settings, limit=limit))
    for name, bag in zip(slides_in(results), trained_on, strict=True):
        features, _ = stored(embedded_in, name)
        np.testing.assert_array_equal(bag, features[np.array([*scores[name].values()]) >= threshold])
    emptied = [name for name, own in scores.items() if max(own.values()) < threshold]
    assert left_out(results) == dict.fromkeys(emptied, "None of its patches scores above the limit's threshold.")
    assert len(emptied) == 2
    assert previewed(api, limited, slides[emptied[0]], **limit) == set()

    gallery = api.get(f"/analyses/{whole}/concept", name=tiles.favourable)["gallery"][:3]
    marks = {"examples": [{"slide_id": p["slide_id"], "x_px": p["x_px"] + 5, "y_px": p["y_px"] + 5} for p in gallery]}
    api.post(f"/analyses/{whole}/tries", name="marked", marks=marks)
    api.post(f"/analyses/{whole}/model", name="Whole")
    settings["model"] = api.checked_model()["id"]
    for concept in ({"name": "dead", "source": "examples"}, {"name": "marked", "source": "marks", "marks": marks}):
        limit = {"concept": concept | {"keep": "below", "scale": "percentile", "value": 70}}
        results = api.results(limited := api.start_analysis(cohort, outcome_set, **settings, limit=limit))
        assert results["settings"]["patches_kept"] / results["settings"]["patches"] == pytest.approx(0.7, abs=0.03)
        for slide in list(slides_in(results).values())[:3]:
            kept = set(layer(api, limited, slide))
            assert kept == previewed(api, whole, slide, **limit) == previewed(api, limited, slide, **limit)
    assert attempts(site, "features") == 0

    unknown = settings | {"limit": {"concept": {"name": "fat", "source": "examples", "value": 0}}}
    preview = api.post(f"/cohorts/{cohort}/analyses/preview", outcome_set_id=outcome_set, settings=unknown)
    assert "'fat', which is not among the example concepts" in preview["problem"]


def test_imported_outlines_limit_a_first_look_and_a_second_encoders_patches_follow(
    api, few, embedded, quick, tiles, trained_on
):
    cohort, outcome_set, feature_set = cohort_with(api, few, rewrite(few / "features", few / "clam", as_clam))
    names, side = NAMES, tiles.side_px
    api.post(f"/cohorts/{cohort}/slides", paths=[str(few / f"slides/{name}.tiff") for name in names[1:]])
    tumour, pen = square(0, 0, 5 * side), square(3.2 * side, 3.2 * side, side / 2)
    for name in names[2:]:
        content = geojson(("Tumor", tumour), ("Pen", pen))
        api.request("POST", f"/cohorts/{cohort}/outlines/upload", params={"name": f"{name}.geojson"}, content=content)
    limit = {"include": ["Tumor"], "exclude": ["Pen"]}
    settings = quick | {"features": feature_set["id"], "concept_encoder": quick["encoder"], "limit": limit}
    results = api.results(analysis := api.start_analysis(cohort, outcome_set, **settings))

    def inside(corners):
        return (corners < 5 * side).all(axis=1) & (corners != 3 * side).any(axis=1)

    assert (set(left_out(results)), "no area to include" in left_out(results)["SIM-002"]) == (set(names[:2]), True)
    for name, bag in zip(names[2:], trained_on, strict=True):
        features, corners = stored(embedded, name)
        np.testing.assert_array_equal(bag, features[inside(corners)])
    slide = slides_in(results)["SIM-003"]
    assert 0 < np.max([*layer(api, analysis, slide, concept=tiles.adverse)]) < 5 * side

    api.post(f"/analyses/{analysis}/model", name="Tumour")
    frozen = quick | {"model": api.checked_model()["id"], "limit": limit, "first_look": 8}
    api.results(first_look := api.start_analysis(cohort, outcome_set, **frozen))
    sampled = api.post(f"/analyses/{first_look}/slides/{slide}/limit", **limit)
    corners = np.transpose([sampled["x_px"], sampled["y_px"]])
    assert (len(corners), [*map(list, layer(api, first_look, slide))]) == (8, corners[inside(corners)].tolist())

    moved = geojson(("Tumor", square(0, 0, 4 * side)))
    api.request("POST", f"/cohorts/{cohort}/outlines/upload", params={"name": "SIM-003.geojson"}, content=moved)
    api.wait_for(lambda: api.get(f"/analyses/{analysis}")["out_of_date"])
    draft = {"outcome_set_id": outcome_set, "settings": quick | {"limit": {"include": ["Tumour"]}}}
    assert "'Tumour'" in api.refusal("POST", f"/cohorts/{cohort}/analyses/preview", 422, json=draft)
