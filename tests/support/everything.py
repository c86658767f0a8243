"""A small installation with something of every kind in it, and what its API shows."""

import numpy as np

from slidesage.simulation.slide_files import write_slide
from tests.support.morphometry import checked_outlines, finished, import_table, new_fusion, upload_outlines
from tests.support.slides import block_of_tissue

PATIENTS = [f"MRN-{number}" for number in range(70100, 70126)]
OUTLINE = b"""{"type": "FeatureCollection", "features": [{"type": "Feature",
    "properties": {"classification": {"name": "tubules"}},
    "geometry": {"type": "Polygon", "coordinates": [[[90, 90], [190, 90], [190, 190], [90, 190], [90, 90]]]}}]}"""
REGION = {
    "id": "7b1e8c1e-0f0e-4d0a-9c55-3b0f6f1d2a11",
    "kind": "polygon",
    "role": "note",
    "label": "Margin",
    "polygons": [[[[10, 10], [90, 10], [90, 90]]]],
}


def write_slides(folder):
    folder.mkdir()
    for seed, patient in enumerate(PATIENTS):
        write_slide(folder / f"{patient}_scan.tiff", block_of_tissue(512, seed=seed), 0.5)


def fill(api, slides, encoder):
    """The first two slides are uploaded, and the others read in place. Gives the path of each thing."""
    cohort, random = api.new_cohort("Everything"), np.random.default_rng(0)
    first, second, *others = sorted(slides.iterdir())
    slide, other = api.upload(cohort, first), api.upload(cohort, second)
    api.post(f"/cohorts/{cohort}/slides", paths=list(map(str, others)))
    rows = [
        f"{name},{n + 3},{int(n % 3 > 0)},{'' if n != 5 else f'twin of {PATIENTS[0]}'}"
        for n, name in enumerate(PATIENTS)
    ]
    outcome_set = api.add_outcomes(cohort, "\n".join(["patient,months,died,note", *rows]).encode())
    analysis = api.start_analysis(cohort, outcome_set, encoder=str(encoder), patch_px=128, terms=["tumour"], quick=True)
    api.results(analysis)
    model = api.post(f"/analyses/{analysis}/model")["id"]
    marks = [{"slide_id": one, "x_px": 256, "y_px": 256} for one in (slide, other)]
    api.post(f"/analyses/{analysis}/tries", name="Marked", marks={"examples": marks})
    api.request("PATCH", f"/slides/{slide}/regions", json={"put": [REGION]})
    upload_outlines(api, cohort, f"{first.stem}.geojson", OUTLINE)
    (outlines,) = checked_outlines(api, cohort)["files"]
    finished(api, f"/cohorts/{cohort}/measurement")
    rows = [f"{name}_scan,{random.normal()},{random.normal()}" for name in PATIENTS]
    table = import_table(api, cohort, "\n".join(["slide,area,shade", *rows]).encode())["id"]
    feature_set = api.post(f"/cohorts/{cohort}/feature-sets", name="Features")["id"]
    np.save(features := slides.parent / f"{first.stem}.npy", random.normal(size=(4, 8)).astype(np.float32))
    file = api.upload(cohort, features, feature_set=feature_set)
    api.checked_features(cohort)
    return {
        "cohort": f"/cohorts/{cohort}",
        "slide": f"/cohorts/{cohort}/slides/{slide}",
        "analysis": f"/analyses/{analysis}",
        "study": f"/studies/{api.post('/studies', name='Study', analyses=[analysis])['id']}",
        "model": f"/models/{model}",
        "outline file": f"/outline-files/{outlines['id']}",
        "fusion study": new_fusion(api, cohort, outcome_set, table=table),
        "handcrafted table": f"/handcrafted-tables/{table}",
        "feature file": f"/feature-files/{file}",
        "feature set": f"/feature-sets/{feature_set}",
        "example concept": f"/concepts/{api.add_concept(cohort, 'Pale', [second])}",
        "dictionary": f"/dictionaries/{api.post('/dictionaries', name='Mine', terms=['fat'])['id']}",
        "outcome": f"/outcome-sets/{outcome_set}",
        "table": f"/tables/{api.get(f'/cohorts/{cohort}/tables')[0]['id']}",
    }


def shown(api, things):
    """By path, the status and body of the lists, results, maps and pictures."""
    cohort, analysis, slide = things["cohort"], things["analysis"], things["slide"].rpartition("/")[2]
    of_cohort = "slides", "analyses", "tables", "outcome-sets", "feature-sets", "concepts", "outlines", "fusions"
    paths = [
        *("/cohorts", "/models", "/studies", "/dictionaries", things["study"], things["table"]),
        *(f"{cohort}/{part}" for part in (*of_cohort, "handcrafted-tables", "measurement", "measurement/results")),
        *(f"/slides/{slide}{part}" for part in ("", "/regions", "/mask", "/thumbnail", "/tiles/9/0/0")),
        *(f"{analysis}/{part}" for part in ("results", "downloads/predictions.csv", "downloads/concepts.csv")),
        *(f"{analysis}/slides/{slide}/map?layer={layer}" for layer in ("attention", "contribution")),
    ]
    answers = (api.http.get(f"/api/v1{path}", headers={"Authorization": f"Bearer {api.token}"}) for path in paths)
    return {path: (answer.status_code, answer.content) for path, answer in zip(paths, answers, strict=True)}
