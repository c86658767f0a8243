"""The REST API of morphometry, as a program would use it."""

import csv
import io
import shutil

from slidesage.simulation.biopsies import MAPPING


def rows(content):
    return list(csv.DictReader(io.StringIO(content.decode())))


def cohort_of(api, inbox, biopsies, slides=None):
    """A cohort with the first few biopsies or with all, and without their outlines."""
    for path in sorted((biopsies / "slides").iterdir())[:slides]:
        shutil.copy(path, inbox)
    api.post(f"/cohorts/{(cohort := api.new_cohort())}/slides", paths=[str(inbox)])
    api.checked_slides(cohort)
    return cohort


def upload_outlines(api, cohort, name, content):
    api.request("POST", f"/cohorts/{cohort}/outlines/upload", params={"name": name}, content=content)


def checked_outlines(api, cohort):
    """Files are read first, and fitted to their slides once someone has looked."""
    for _ in range(2):
        api.wait_for(lambda: api.get(f"/cohorts/{cohort}/outlines"))
    found = api.get(f"/cohorts/{cohort}/outlines")
    assert not any(file["checking"] for file in found["files"])
    return found


def outline(api, cohort, biopsies, slides=None):
    for path in sorted((biopsies / "outlines").iterdir())[:slides]:
        upload_outlines(api, cohort, path.name, path.read_bytes())
    return checked_outlines(api, cohort)


def finished(api, run):
    """Start a measurement or a fusion study, by its path, and give its results."""
    api.post(f"{run}/start")
    api.wait_for(lambda: api.get(run)["state"] != "running")
    assert api.get(run)["state"] == "done", api.get(run)["error"]
    return api.get(f"{run}/results")


def download(api, run, name, **query):
    return rows(api.request("GET", f"{run}/downloads/{name}", params=query).content)


def import_table(api, cohort, content):
    table = api.post(f"/cohorts/{cohort}/handcrafted-tables", name="Imported")["id"]
    api.request("POST", f"/handcrafted-tables/{table}/files", params={"name": "table.csv"}, content=content)
    api.wait_for(lambda: api.get(f"/cohorts/{cohort}/handcrafted-tables")[-1]["status"] != "checking")
    return api.get(f"/cohorts/{cohort}/handcrafted-tables")[-1]


def new_fusion(api, cohort, outcome_set=None, **settings):
    fusion = api.post(f"/cohorts/{cohort}/fusions", name="Fusion", outcome_set_id=outcome_set, settings=settings)
    return f"/fusions/{fusion['id']}"


def add_follow_up(api, cohort, biopsies):
    return api.add_outcomes(cohort, (biopsies / "outcomes.csv").read_bytes(), MAPPING)
