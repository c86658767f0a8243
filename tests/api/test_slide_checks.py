"""Confirming scales, correcting masks, and noticing copies and files that moved."""

import io
import os
import shutil

import numpy as np
import pytest
from PIL import Image

from slidesage.simulation.slide_files import write_slide
from tests.support.jobs import attempts
from tests.support.scenes import write_contradictory, write_faint_and_inked
from tests.support.slides import block_of_tissue, glass


def write_blocks(folder, **scales):
    folder.mkdir(exist_ok=True)
    for seed, (name, mpp) in enumerate(scales.items()):
        write_slide(folder / f"{name}.tiff", block_of_tissue(512, seed), mpp)


def imported(api, folder):
    cohort = api.new_cohort()
    api.post(f"/cohorts/{cohort}/slides", paths=[str(folder)])
    return cohort, {name: slide["id"] for name, slide in api.checked_slides(cohort).items()}


def flags(api, cohort):
    names = {slide["id"]: name for name, slide in api.checked_slides(cohort).items()}
    return {names[flag["slide_id"]]: flag["kind"] for flag in api.get(f"/cohorts/{cohort}/slides/flags")}


def left_out(api, cohort, patients):
    table = "patient,months,died\n" + "".join(f"{patient},1,1\n" for patient in patients)
    preview = api.post(f"/cohorts/{cohort}/analyses/preview", outcome_set_id=api.add_outcomes(cohort, table.encode()))
    return (
        {one["name"]: one["reason"] for one in preview["counts"][f"{kind}_left_out"]} for kind in ("patients", "slides")
    )


def test_slides_without_a_scale_are_shown_but_held_until_one_is_given_in_bulk_or_from_a_table(api, inbox):
    write_blocks(inbox, a=None, b=None, c=None, d=None, stated=0.5)
    cohort, ids = imported(api, inbox)
    api.request("GET", f"/slides/{ids['a']}/tiles/9/0/0")
    assert list(left_out(api, cohort, ids))[1] == dict.fromkeys("abcd", "The file does not state its scale.")

    api.request("PUT", f"/cohorts/{cohort}/slides/scale", json={"slide_ids": [ids["a"], ids["b"]], "mpp": 0.4})
    api.checked_slides(cohort)
    table, path = (
        b"file,mpp\na.tiff,1\nc.tiff,0.25\nd.tiff,72\nstated.tiff,1\n",
        f"/cohorts/{cohort}/slides/scale-table",
    )
    preview = api.request("POST", path, params={"name": "scans.csv"}, content=table).json()
    assert [(row["slide"], row["mpp"]) for row in preview["rows"]] == [("c", 0.25), ("d", None)]
    assert api.checked_slides(cohort)["c"]["status"] == "needs_scale"
    columns = {name: preview[name] for name in ("id_column", "scale_column")}
    api.request("POST", path, params={"name": "scans.csv", "save": True, **columns}, content=table)
    assert {name: (slide["mpp"], slide["scale_source"]) for name, slide in api.checked_slides(cohort).items()} == {
        "a": (0.4, "Typed in"),
        "b": (0.4, "Typed in"),
        "c": (0.25, "From the column 'mpp' of scans.csv"),
        "d": (None, None),
        "stated": (0.5, "Stated in the file"),
    }


def test_a_file_that_contradicts_itself_offers_both_values_and_an_outlier_is_flagged(api, inbox):
    write_blocks(inbox, **dict.fromkeys("abcd", 0.5))
    write_contradictory(inbox / "odd.svs")
    cohort, ids = imported(api, inbox)
    odd = api.get(f"/slides/{ids['odd']}")
    assert (odd["status"], odd["stated_mpp"]) == ("needs_scale", {"pixel_size": 0.25, "objective": 0.5})
    assert "0.25 µm/px but also 20×" in odd["problem"]
    both = {"slide_ids": [ids["odd"], ids["a"]], "mpp": "objective"}
    assert "was read from 'a'" in api.refusal("PUT", f"/cohorts/{cohort}/slides/scale", 422, json=both)
    for field, mpp, flagged in [("pixel_size", 0.25, {"odd": "unusual_scale"}), ("objective", 0.5, {})]:
        api.put(f"/slides/{ids['odd']}/scale", mpp=field)
        assert (api.checked_slides(cohort)["odd"]["mpp"], flags(api, cohort)) == (mpp, flagged)


def test_sensitivity_is_the_cohorts_unless_a_slide_has_its_own(api, inbox):
    def tissue_mm2():
        return [slide["tissue_mm2"] for slide in api.checked_slides(cohort).values()]

    def set_own(settings):
        api.request("PUT", f"/cohorts/{cohort}/slides/tissue", json={"slide_ids": [ids["a"]], "settings": settings})

    for name in "ab":
        write_faint_and_inked(inbox / f"{name}.tiff")
    cohort, ids = imported(api, inbox)
    slide = api.get(f"/slides/{ids['a']}")
    assert slide["ink_mm2"] == pytest.approx(0.36, rel=0.25)
    mask = np.asarray(Image.open(io.BytesIO(api.request("GET", slide["mask_url"]).content)).convert("RGBA"))[..., 3]
    assert mask[70, [30, 70, 220]].tolist() == [255, 0, 0]

    disc_and_pen, usual, raised = (pytest.approx(mm2, abs=0.06) for mm2 in (0.61 + 0.12, 0.35, 0.35 + 0.58))
    set_own({"keep_ink": True})
    api.request("PUT", f"/cohorts/{cohort}/tissue", json={"sensitivity": 2})
    assert tissue_mm2() == [disc_and_pen, raised]
    set_own(None)
    write_faint_and_inked(inbox / "later.tiff")
    api.post(f"/cohorts/{cohort}/slides", paths=[str(inbox)])
    assert (slide["tissue_mm2"], tissue_mm2()) == (usual, [raised] * 3)


def test_a_blank_slide_and_one_file_under_two_patients_are_left_out_with_their_patients(api, inbox):
    write_blocks(inbox, P1=0.5, P2=0.5)
    write_slide(inbox / "P4.tiff", glass(512, 512), 0.5)
    shutil.copy(inbox / "P1.tiff", inbox / "P1_copy.tiff")
    cohort, ids = imported(api, inbox)
    ids["P3"] = api.upload(cohort, inbox / "P2.tiff", "P3.tiff")
    assert flags(api, cohort) == dict.fromkeys(["P1", "P1_copy", "P2", "P3"], "copy")
    patients, slides = left_out(api, cohort, ["P1", "P2", "P3", "P4"])
    assert (sorted(patients), sorted(slides)) == (["P2", "P3", "P4"], ["P1_copy", "P2", "P3", "P4"])
    assert slides["P4"] == "No tissue was found on the slide."
    assert flags(api, cohort) == {"P1": "copy", "P1_copy": "copy", "P2": "other_patient", "P3": "other_patient"}
    api.request("POST", f"/cohorts/{cohort}/slides/remove", json={"slide_ids": [ids["P1_copy"], ids["P3"]]})
    assert flags(api, cohort) == {}


def test_a_slide_is_pointed_only_to_its_own_bytes(api, inbox):
    def point_to(path, status=200):
        body = {"slide_ids": [ids["a"]], "paths": [str(path)]}
        return api.request("POST", f"/cohorts/{cohort}/slides/relink", status, json=body).json()

    write_blocks(inbox / "old", a=0.5)
    cohort, ids = imported(api, inbox)
    moved = (inbox / "old/a.tiff").rename(inbox / "renamed.tiff")
    assert flags(api, cohort) == {"a": "missing"}
    assert "no longer where" in api.refusal("GET", f"/slides/{ids['a']}/tiles/9/0/0", 422)
    (inbox / "a.tiff").write_bytes(moved.read_bytes() + b"!")
    assert "their sizes differ" in point_to(inbox / "a.tiff", 422)["detail"]
    (inbox / "a.tiff").write_bytes(altered := moved.read_bytes()[:-9] + bytes(9))
    point_to(inbox / "a.tiff")
    assert flags(api, cohort) == {"a": "missing"}
    assert "holds another slide" in api.get(f"/cohorts/{cohort}/slides/flags")[0]["text"]
    point_to(inbox)
    assert flags(api, cohort) == {}
    api.request("GET", f"/slides/{ids['a']}/tiles/9/0/0")

    was = moved.stat()
    moved.write_bytes(altered)
    assert flags(api, cohort) == {"a": "changed"}
    os.utime(moved, ns=(was.st_atime_ns, was.st_mtime_ns))
    api.upload(cohort, moved, "b.tiff")
    api.post(f"/slides/{ids['a']}/check")
    assert flags(api, cohort) == {"a": "copy", "b": "copy"}


def test_a_cohort_that_moves_keeps_its_results_and_another_mask_dates_them(api, site, inbox, cohort_files, quick):
    cohort, outcome_set = api.import_cohort(shutil.copytree(cohort_files, inbox / "old"))
    analysis = api.start_analysis(cohort, outcome_set, **quick)
    patch = api.first_concept(analysis)["gallery"][0]
    ids = [slide["id"] for slide in api.checked_slides(cohort).values()]
    (inbox / "old").rename(inbox / "new")
    assert set(flags(api, cohort).values()) == {"missing"}

    assert api.post(f"/cohorts/{cohort}/slides/relink", slide_ids=ids, paths=[str(inbox)]) == {"not_found": []}
    assert flags(api, cohort) == {}
    where = {"x_px": patch["x_px"], "y_px": patch["y_px"], "side_px": 64}
    api.request("GET", f"/analyses/{analysis}/slides/{patch['slide_id']}/patch", params=where)
    os.utime(inbox / "new/slides/SIM-001.tiff")
    assert flags(api, cohort) == {"SIM-001": "changed"}
    api.request("POST", f"/cohorts/{cohort}/slides/check", json={"slide_ids": ids[:2]})
    assert (flags(api, cohort), api.get(f"/analyses/{analysis}")["out_of_date"]) == ({}, False)

    api.request("PUT", f"/cohorts/{cohort}/slides/tissue", json={"slide_ids": ids[5:6], "settings": {"sensitivity": 1}})
    api.checked_slides(cohort)
    assert api.get(f"/analyses/{analysis}")["out_of_date"]
    preview = api.post(f"/cohorts/{cohort}/analyses/preview", outcome_set_id=outcome_set, settings=quick)
    assert preview["estimate"]["slides_to_embed"] == 1

    os.utime(inbox / "new/slides/SIM-002.tiff")
    api.post(f"/slides/{ids[1]}/check")
    api.request("DELETE", f"/analyses/{analysis}")
    api.request("DELETE", "/bin")
    assert attempts(site, "features") == 40
