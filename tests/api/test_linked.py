"""What links charts and galleries to patients, in a cohort whose every name is markup."""

import csv
from dataclasses import replace

from slidesage.simulation.cohort import MAPPING

MARKUP = "<a href=x>"


def test_marks_and_galleries_are_of_the_right_patients_and_labels_stay_text(api, cohort_files, tiles, quick):
    rows = csv.DictReader((cohort_files / "outcomes.csv").read_text().splitlines())
    lines = (f"{MARKUP}{n},{r['patient']},{r['months']},{r['died']},{MARKUP}{n % 2}\n" for n, r in enumerate(rows))
    table = f"patient,slide,months,died,{MARKUP}lab\n{''.join(lines)}".encode()
    cohort, _ = api.import_cohort(cohort_files)
    outcomes = api.add_outcomes(cohort, table, replace(MAPPING, slide="slide"))
    analysis = api.start_analysis(cohort, outcomes, **quick | {"terms": [tiles.adverse, f"{MARKUP}term"]})
    results, root = api.results(analysis), f"/analyses/{analysis}"

    check_the_curves(results["outcome_chart"], results["patients"])
    check_the_gallery(api, root, results["patients"], tiles.adverse)

    api.request("PUT", f"{root}/questions", json={"site": f"{MARKUP}lab", "subgroups": f"{MARKUP}lab"})
    panels = [panel for part in ("trust", "reliance", "clinic") for panel in api.get(f"{root}/{part}")["panels"]]
    panels += [api.get(f"{root}/concept", name=f"{MARKUP}term")["scatter_chart"], results["profile_chart"]]
    panels.append(api.get(f"{root}/patients/0")["scores_chart"])
    charts = [panel for panel in panels if "data" in panel]
    drawn = [str([chart["layout"], *(trace | {"customdata": None} for trace in chart["data"])]) for chart in charts]
    assert not any(MARKUP in one for one in drawn)
    assert sum("&lt;a href=x&gt;" in one for one in drawn) >= 7


def check_the_curves(chart, patients):
    for name, members in chart["groups"].items():
        assert members == [i for i, one in enumerate(patients) if f"{one['risk_group']} risk" == name.lower()]
    for curve, ends in zip(chart["data"][::3], chart["data"][2::3], strict=True):
        assert ends["x"] == [patients[i]["time"] for i in chart["groups"][curve["customdata"][0]]]
        assert set(zip(ends["x"], ends["y"], strict=True)) <= set(zip(curve["x"], curve["y"], strict=True))


def check_the_gallery(api, root, patients, concept):
    whole, names = api.get(f"{root}/concept", name=concept)["gallery"], [one["patient"] for one in patients]
    chosen = [patch["patient"] for patch in whole[:2]]
    spot = {part: whole[0][part] for part in ("slide_id", "x_px", "y_px")}
    api.request("PUT", f"{root}/verdicts", json=spot | {"concept": concept, "right": True})

    gallery = api.post(f"{root}/gallery", concept=concept, patients=list(map(names.index, chosen)))
    assert {patch["patient"] for patch in gallery} == set(chosen)
    assert len({patch["image_url"] for patch in gallery}) == len(gallery) > 2
    assert gallery[0] == whole[0] | {"right": True}

    def best_score(patient):
        return max(api.get(f"{root}/slides/{patient['slides'][0]['id']}/map", concept=concept)["values"])

    poorest = patients.index(min(patients, key=best_score))
    assert api.post(f"{root}/gallery", concept=concept, patients=[poorest]) == []
    assert "patient" in api.refusal("POST", f"{root}/gallery", 404, json={"concept": concept, "patients": [40]})
