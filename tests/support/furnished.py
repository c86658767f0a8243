"""A cohort with one of everything, and the values that make each route's address lead to it."""

import numpy as np
from PIL import Image

from slidesage.slides.reader import Box, Slide
from tests.support import morphometry
from tests.support.regions import draw, square

SECRET = "Confidential"
"""In the name of all that is the maker's alone."""


def furnish(api, inbox, biopsies, encoder):
    """Gives the parameters by name. One that has a slash holds for the paths that start with what precedes it."""
    cohort = morphometry.cohort_of(api, inbox, biopsies)
    api.request("PATCH", f"/cohorts/{cohort}", json={"name": SECRET})
    outline_file = morphometry.outline(api, cohort, biopsies)["files"][0]["id"]
    outcomes = morphometry.add_follow_up(api, cohort, biopsies)
    slide = api.checked_slides(cohort)["BX-001"]["id"]
    region = draw(api, slide, square(100, 100, 300))["id"]
    morphometry.finished(api, measurement := f"/cohorts/{cohort}/measurement")
    measured = api.request("GET", f"{measurement}/downloads/slides.csv").content
    overlay = api.get(f"/cohorts/{cohort}/slides/{slide}/outlines")
    fusion = morphometry.new_fusion(api, cohort, outcomes, horizon=48, embeddings=[{"encoder": str(encoder)}])
    morphometry.finished(api, fusion)

    Image.fromarray(Slide(biopsies / "slides/BX-001.tiff").read(Box(0, 0, 224, 224), 224, 224)).save(inbox / "a.png")
    concept = api.add_concept(cohort, "scarring", [inbox / "a.png"])
    analysis = api.start_analysis(cohort, outcomes, encoder=str(encoder), quick=True, example_concepts=[concept])
    patch = api.first_concept(analysis)["gallery"][0]
    spot = {"slide_id": slide, "x_px": 300, "y_px": 300}
    tried = api.post(f"/analyses/{analysis}/tries", name="marked", marks={"examples": [spot]})["id"]

    np.save(inbox / "BX-001.npy", np.random.default_rng(0).normal(size=(5, 8)).astype(np.float32))
    features = api.import_features(cohort, inbox / "BX-001.npy")
    segmenter = api.request("POST", "/segmenters/upload", params={"name": f"{SECRET}.safetensors"}, content=b"no")
    model = api.post(f"/analyses/{analysis}/model")["id"]
    api.checked_model()
    binned = api.post(f"/cohorts/{cohort}/concepts", name=SECRET)["id"]
    api.request("DELETE", f"/concepts/{binned}")
    return spot | {
        "cohort_id": cohort,
        "encoder": str(encoder),
        "on_slide_id": slide,
        "upload_id": api.begin_upload(cohort, "late.svs", 1000).json()["id"],
        "/tables/table_id": api.get(f"/cohorts/{cohort}/tables")[0]["id"],
        "/handcrafted-tables/table_id": morphometry.import_table(api, cohort, measured)["id"],
        "/feature-files/file_id": features["files"][0]["id"],
        "/outline-files/file_id": outline_file,
        "feature_set_id": features["id"],
        "outcome_set_id": outcomes,
        "concept_id": concept,
        "image": api.get(f"/cohorts/{cohort}/concepts")[0]["images"][0],
        "analysis_id": analysis,
        "try_id": tried,
        "region_id": region,
        "fusion_id": fusion.rpartition("/")[2],
        "model_id": model,
        "segmenter_id": segmenter.json()["id"],
        "study_id": api.post("/studies", name=SECRET, analyses=[analysis])["id"],
        "dictionary_id": api.post("/dictionaries", name=SECRET, terms=["fibrosis"])["id"],
        "entry_id": api.get("/bin")[0]["id"],
        "token_id": api.get("/account/tokens")[0]["id"],
        "user_id": api.me["id"],
        "key": overlay["key"],
        "objects": overlay["objects"],
        "feature": overlay["measures"][0]["name"],
        "side_px": patch["side_px"],
        "since": "2020-01-01T00:00:00Z",
        "/analyses/{analysis_id}/concept/name": "scarring",
        "/analyses/{analysis_id}/downloads/name": "predictions.csv",
        "/fusions/name": "predictions.csv",
        "/studies/name": "report.html",
        "name": "slides.csv",
        **dict.fromkeys(("level", "column", "row", "position", "sample", "embedding", "dimension"), 0),
    }


def value_of(values, path, name):
    """None for a parameter that nothing here answers to."""
    own = (
        value for key, value in values.items() if key.endswith(f"/{name}") and path.startswith(key[: -len(name) - 1])
    )
    return next(own, values.get(name))
