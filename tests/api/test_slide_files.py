"""Slides' files as they reach the server: in archives, in folders, and with what must not be shown."""

import io
import logging

import numpy as np
import pytest
from PIL import Image

from tests.support.sites import new_site
from tests.support.slide_formats import (
    SECRET,
    scene,
    swapping_profile,
    write_dicom,
    write_mrxs,
    write_svs,
    write_vms,
    write_zip,
)
from tests.support.slides import PINK, block_of_tissue

SCENE = scene()


@pytest.fixture
def site(tmp_path, inbox):
    return new_site(tmp_path / "data", slide_folders=[inbox])


@pytest.fixture
def scans(inbox):
    """Three slides of many files, one that lacks a part, a plain picture, and a thumbnail."""
    folder = inbox / "scans"
    write_mrxs(folder / "a.1.mrxs", SCENE)
    write_mrxs(folder / "short.mrxs", SCENE[:512])
    (folder / "short" / "Data0001.dat").unlink()
    write_vms(folder / "b" / "b.vms", SCENE)
    write_dicom(folder / "c", SCENE)
    Image.fromarray(SCENE).save(folder / "d.png", compress_level=1)
    Image.fromarray(SCENE[:9, :9]).save(folder / "b_thumbnail.jpg")
    return folder


def picture(api, path, **query):
    return np.asarray(Image.open(io.BytesIO(api.request("GET", path, params=query).content)), int)


def assert_are_the_scans(api, slides):
    assert "it lacks 'short/Data0001.dat'" in slides.pop("short")["problem"]
    assert {name: slide["width_px"] for name, slide in slides.items()} == dict.fromkeys(["a.1", "b", "c", "d"], 1024)
    for slide in slides.values():
        assert np.abs(picture(api, f"/slides/{slide['id']}/tiles/10/1/1") - SCENE[512:, 512:]).mean() < 2


def test_a_zip_becomes_its_slides_and_leaves_nothing_behind_them(api, site, scans, tmp_path):
    upload = api.upload(cohort := api.new_cohort(), write_zip(tmp_path / "scans.zip", scans))
    assert api.get(f"/uploads/{upload}/archive")["waiting"]
    slides = api.checked_slides(cohort)
    assert list(api.get(f"/uploads/{upload}/archive")["passed_over"]) == ["scans/b_thumbnail.jpg"]
    assert list(site.root.rglob("*.zip")) == list(site.root.rglob("b_thumbnail.jpg")) == []
    assert_are_the_scans(api, dict(slides))

    api.request("DELETE", f"/cohorts/{cohort}/slides/{upload}")
    api.request("DELETE", "/bin")
    assert picture(api, f"/slides/{slides['d']['id']}/tiles/9/0/0").shape == (384, 512, 3)
    api.request("POST", f"/cohorts/{cohort}/slides/remove", json={"slide_ids": ids_of(api, cohort)})
    api.request("DELETE", "/bin")
    assert [*site.root.glob("uploads/*"), *site.root.glob("pyramids/*")] == []


def ids_of(api, cohort):
    return [slide["id"] for slide in api.get(f"/cohorts/{cohort}/slides")]


def test_a_folder_on_the_server_gives_each_slide_once(api, scans):
    assert len(api.get("/folders", path=str(scans / "c"))["files"]) == 1
    api.post(f"/cohorts/{(cohort := api.new_cohort())}/slides", paths=[str(scans), str(scans / "c" / "label.dcm")])
    assert_are_the_scans(api, api.checked_slides(cohort))
    assert list(api.post("/folders/passed-over", paths=[str(scans)])) == [str(scans / "b_thumbnail.jpg")]


def test_a_bad_file_between_good_ones_fails_alone_and_can_be_tried_again(api, inbox, tmp_path):
    first, middle, last = (write_svs(inbox / f"{n}.svs", block_of_tissue(512, n)) for n in range(3))
    middle.write_bytes((whole := middle.read_bytes())[:9000])
    (tmp_path / "3.zip").write_bytes(b"PK\3\4 and no more")
    api.post(f"/cohorts/{(cohort := api.new_cohort())}/slides", paths=list(map(str, (first, middle, last))))
    api.upload(cohort, tmp_path / "3.zip")
    slides = api.checked_slides(cohort)
    assert [slide["status"] for slide in slides.values()] == ["ok", "unreadable", "ok", "unreadable"]
    assert "is cut short" in api.refusal("GET", f"/slides/{slides['1']['id']}/tiles/0/0/0", 422)
    assert "archive is cut short" in slides["3"]["problem"]

    middle.write_bytes(whole)
    api.post(f"/slides/{slides['1']['id']}/check")
    assert api.checked_slides(cohort)["1"]["status"] == "ok"


def test_every_picture_has_the_profiles_colours_and_nothing_names_the_patient(api, site, inbox, caplog, capfd):
    caplog.set_level(logging.DEBUG)
    path = write_svs(inbox / "a.svs", block_of_tissue(), iccprofile=swapping_profile())
    (inbox / "b.svs").write_bytes(path.read_bytes()[:-3000])
    api.post(f"/cohorts/{(cohort := api.new_cohort())}/slides", paths=[str(inbox)])
    slides = api.checked_slides(cohort)
    slide = f"/slides/{slides['a']['id']}"

    pictures = [picture(api, f"{slide}/tiles/{level}/0/0") for level in (6, 7, 8, 9)]
    pictures += [picture(api, f"{slide}/thumbnail"), picture(api, f"{slide}/square", x_px=0, y_px=0, side_px=1024)]
    for shown in pictures:
        middle = slice(len(shown) * 3 // 8, len(shown) * 5 // 8)
        assert shown[middle, middle].mean(axis=(0, 1)) == pytest.approx(PINK[::-1], abs=4)
        assert (shown[..., 1] - shown[..., 0]).max() < 100, "The label and the macro image are green"

    said = str([slides, api.get(slide), api.get(f"/cohorts/{cohort}/slides/flags"), caplog.text, capfd.readouterr()])
    assert SECRET.encode() in path.read_bytes()
    assert SECRET not in said
    assert [file for file in site.root.rglob("*") if file.is_file() and SECRET.encode() in file.read_bytes()] == []
