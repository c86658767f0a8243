import hashlib
import io
import os
from types import SimpleNamespace

from PIL import Image

from slidesage.simulation.slide_files import write_slide
from tests.support.slides import block_of_tissue, write_bad_slides


def test_an_upload_resumes_from_what_the_server_has(api, site, tmp_path):
    write_slide(tmp_path / "a.tiff", block_of_tissue(), 0.5)
    content, cohort = (tmp_path / "a.tiff").read_bytes(), api.new_cohort()
    location = api.begin_upload(cohort, "../Müller.1.tiff", len(content)).headers["Location"]
    api.send(location, 0, content[:1000])
    api.send(location, 0, content[:1000], 409)
    api.send(location, 1000, content[1000:] + b"more", 413)
    assert api.request("HEAD", location).headers["Upload-Offset"] == "1000"
    assert api.get(f"/cohorts/{cohort}/slides") == []

    api.send(location, 1000, content[1000:])
    api.send(location, len(content), b"")
    assert [(name, slide["status"]) for name, slide in api.checked_slides(cohort).items()] == [("../Müller.1", "ok")]
    (stored,) = site.root.glob("uploads/*/upload.tiff")
    assert hashlib.sha256(stored.read_bytes()).digest() == hashlib.sha256(content).digest()


def test_an_upload_that_cannot_work_is_refused_before_its_bytes(api, monkeypatch):
    cohort = api.new_cohort()
    assert "is not a slide" in api.begin_upload(cohort, "notes.docx", 10, 422).json()["detail"]
    assert "limit of 100 GB" in api.begin_upload(cohort, "huge.svs", 2**60, 413).json()["detail"]
    monkeypatch.setattr("shutil.disk_usage", lambda path: SimpleNamespace(free=10**9))
    assert "no room" in api.begin_upload(cohort, "large.svs", 2 * 10**9, 507).json()["detail"]


def test_bad_slides_say_why_and_a_scale_can_be_typed_in(api, inbox):
    cohort = api.new_cohort()
    api.post(f"/cohorts/{cohort}/slides", paths=[str(path) for path in write_bad_slides(inbox)])
    slides = api.checked_slides(cohort)
    states = {name: slide["status"] for name, slide in slides.items()}
    assert states == {"unreadable": "unreadable", "unscaled": "needs_scale", "blank": "no_tissue"}

    unscaled = slides["unscaled"]
    tile = api.request("GET", f"/slides/{unscaled['id']}/tiles/10/1/1").content
    assert Image.open(io.BytesIO(tile)).size == (512, 512)
    api.request("PUT", f"/slides/{unscaled['id']}/scale", 422, json={"mpp": 40})
    assert api.put(f"/slides/{unscaled['id']}/scale", mpp=0.25)["status"] == "checking"
    typed = api.checked_slides(cohort)["unscaled"]
    assert (typed["status"], typed["magnification"], typed["scale_typed"]) == ("ok", 40, True)


def test_importing_again_adds_nothing(api, inbox):
    write_slide(inbox / "a.tiff", block_of_tissue(), 0.5)
    cohort = api.new_cohort()
    for _ in range(2):
        api.post(f"/cohorts/{cohort}/slides", paths=[str(inbox), str(inbox / "a.tiff")])
    assert api.get(f"/cohorts/{cohort}")["slides"] == 1


def test_a_file_that_changed_in_place_is_not_shown_as_the_old_one(api, inbox):
    write_slide(inbox / "a.tiff", block_of_tissue(), 0.5)
    cohort = api.new_cohort()
    (slide,) = api.post(f"/cohorts/{cohort}/slides", paths=[str(inbox)])
    api.checked_slides(cohort)
    write_slide(inbox / "a.tiff", block_of_tissue(2048), 0.5)
    assert "has changed since it was added" in api.refusal("GET", f"/slides/{slide['id']}/tiles/0/0/0", 422)
    api.post(f"/slides/{slide['id']}/check")
    assert api.checked_slides(cohort)["a"]["width_px"] == 2048
    api.request("GET", f"/slides/{slide['id']}/tiles/11/3/3")


def test_deleting_removes_all_that_was_stored_and_nothing_imported_in_place(api, site, inbox):
    write_slide(inbox / "a.tiff", block_of_tissue(), 0.5)
    cohort, other = api.new_cohort(), api.new_cohort()
    api.upload(cohort, inbox / "a.tiff", "uploaded.tiff")
    api.add_outcomes(cohort, b"patient,months,died\na,1,1\n")
    for one in (cohort, other):
        api.post(f"/cohorts/{one}/slides", paths=[str(inbox)])
    api.checked_slides(cohort)

    api.request("DELETE", f"/cohorts/{cohort}")
    api.request("DELETE", "/bin")
    api.request("GET", api.checked_slides(other)["a"]["thumbnail_url"])
    api.request("DELETE", f"/cohorts/{other}")
    api.request("DELETE", "/bin")
    assert [path for path in site.root.glob("*/**/*") if path.is_file()] == []
    assert [path.name for path in inbox.iterdir()] == ["a.tiff"]


def test_deleting_spares_what_else_lies_in_the_data_folder(api, site):
    theirs = [
        site.root / folder / "thesis.txt" for folder in ("bin", "scratch", "uploads", "cohorts/TCGA", "artifacts")
    ]
    for path in theirs:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch()
    api.request("DELETE", f"/cohorts/{api.new_cohort()}")
    api.request("DELETE", "/bin")
    assert all(path.exists() for path in theirs)


def test_a_name_in_an_old_encoding_is_named_and_breaks_no_listing(api, inbox):
    (inbox / os.fsdecode(b"M\xfcller.svs")).touch()
    assert api.get("/folders", path=str(inbox))["files"] == []
    assert "not in UTF-8" in api.refusal(
        "POST", f"/cohorts/{api.new_cohort()}/slides", 422, json={"paths": [str(inbox)]}
    )
