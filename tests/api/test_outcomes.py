import numpy as np

from slidesage.outcomes.filters import RowFilter
from slidesage.outcomes.mapping import ColumnMapping, HandMatch
from slidesage_backend.outcomes.service import mapping_of
from slidesage_backend.outcomes.tables import OutcomeSet

CODINGS = {
    "event": ("1", "0"),
    "status": ("2", "1"),
    "vital_status": ("Dead", "Alive"),
    "OS_STATUS": ("1:DECEASED", "0:LIVING"),
    "censorship": ("0", "1"),
}


def test_one_cohort_in_five_event_codings_gives_identical_results(api, inbox):
    random = np.random.default_rng(0)
    died = {f"{number:03}": number % 3 > 0 for number in range(1, 31)}
    for patient in died:
        np.save(inbox / f"{'misnamed' if patient == '030' else patient}.npy", random.normal(size=(4, 8)))
    cohort = api.new_cohort()
    features = api.import_features(cohort, inbox)["id"]

    found = []
    for column, (yes, no) in CODINGS.items():
        rows = [f"{patient},A,{int(patient)},{yes if dead else no}\n" for patient, dead in died.items()]
        table = f"id,site,months,{column}\n{''.join(rows)}other,B,1,{yes}\n".encode()
        chosen = {"where": (RowFilter("site", ("A",)),), "by_hand": (HandMatch("misnamed", "030"),)}
        outcomes = api.add_outcomes(cohort, table, ColumnMapping("id", "months", column, (yes,), **chosen))
        analysis = api.start_analysis(cohort, outcomes, features=features, quick=True)
        results = api.results(analysis)
        found.append((results["counts"], results["performance"], api.table(analysis, "predictions")))

    assert all(one == found[0] for one in found)
    counts, _, predictions = found[0]
    assert {row["patient"]: row["event"] == "1" for row in predictions} == died
    assert counts["patients_left_out"] == [{"name": "other", "reason": "Outside the rows chosen by 'site'."}]


def test_a_mapping_stored_without_the_newer_fields_still_loads():
    stored = {"patient": "id", "time": "t", "event": "e", "event_values": ["1"], "slide": None, "label": None}
    assert mapping_of(OutcomeSet(mapping=stored)) == ColumnMapping("id", "t", "e", ("1",))


def test_real_exports_are_suggested_and_previewed_as_they_come(api, data):
    cohort = api.new_cohort()
    for name, expected in {"gdc_clinical.tsv": (587, 348), "cbioportal_data_clinical_patient.txt": (372, 131)}.items():
        table = api.upload_table(cohort, (data / "tables" / name).read_bytes())
        mapping = {part: column for part, column in table["suggestion"].items() if part != "endpoints"}
        (event,) = (column for column in table["columns"] if column["name"] == mapping["event"])
        mapping["event_values"] = event["suggested_event_values"]
        preview = api.post(f"/cohorts/{cohort}/outcome-sets/preview", table_id=table["id"], mapping=mapping)
        assert (len(preview["patients"]), preview["table_events"]) == expected
