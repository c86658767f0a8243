"""What a study makes of cohorts that differ. `tests/browser/test_study.py` follows one from end to end."""

from slidesage.outcomes.mapping import ColumnMapping


def test_a_class_never_shares_a_scale_with_survival_and_a_bad_cohort_starts_nothing(api, cohort_files, quick):
    cohort, survival = api.import_cohort(cohort_files)
    table = (cohort_files / "outcomes.csv").read_bytes()
    label = api.add_outcomes(cohort, table, ColumnMapping("patient", label="stage"))
    too_few = api.add_outcomes(cohort, b"\n".join(table.splitlines()[:8]))
    design = {"encoders": [quick["encoder"]], "text_only": False, "settings": quick}

    refused = {"name": "S", "design": design | {"outcome_sets": [survival, too_few]}}
    assert "In 'Cohort': A model needs at least 10 events" in api.refusal("POST", "/studies", 422, json=refused)
    assert api.get(f"/cohorts/{cohort}/analyses") == []

    study = api.post("/studies", name="S", design=design | {"outcome_sets": [survival, label]})
    api.wait_for(lambda: not api.get(f"/studies/{study['id']}")["running"])
    results = api.get(f"/studies/{study['id']}/results")
    ends = {arm["name"]: arm["heatmap"]["data"][0]["colorbar"]["ticktext"][-1] for arm in results["arms"]}
    assert ends == {"tiny-clip": "favourable", "tiny-clip, predicting III": "III"}
    assert results["performance"]["rows"][-1] == ["Average", "", "", ""]

    assert results["out_of_date"] == []
    changed = api.get(f"/analyses/{study['members'][0]['id']}")
    api.put(f"/analyses/{changed['id']}", name="A", outcome_set_id=survival, settings=changed["settings"] | {"seed": 9})
    assert api.get(f"/studies/{study['id']}/results")["out_of_date"] == [changed["id"]]

    api.request("DELETE", f"/analyses/{changed['id']}")
    assert len(api.get(f"/studies/{study['id']}/results")["arms"]) == 1
    api.request("DELETE", f"/studies/{study['id']}")
    assert [analysis["state"] for analysis in api.get(f"/cohorts/{cohort}/analyses")] == ["done"]
