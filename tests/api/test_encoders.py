import shutil
import stat
import uuid

import pytest
import torch

from slidesage.simulation.slide_files import write_slide
from slidesage.slides import hest
from slidesage_backend.artifacts.steps import PrepareEncoder
from slidesage_backend.jobs import service as jobs
from tests.encoders.mock_hub import TOKEN
from tests.support.slides import block_of_tissue


def encoder(api, name):
    return next(one for one in api.get("/encoders")["encoders"] if one["name"] == name)


def test_keep_is_the_default_and_a_lighter_one_is_recommended_without_a_gpu(api):
    listed = api.get("/encoders")
    assert (listed["default"], listed["recommended"]) == ("keep", "keep" if listed["has_gpu"] else "quiltnet")
    assert encoder(api, "resnet18")["trained_on_histology"] is False
    assert encoder(api, "keep")["patches_per_second"] < encoder(api, "quiltnet")["patches_per_second"]


def test_an_unavailable_default_is_named_with_what_can_be_had(api, cohort_files, tiny_clip, hub):
    cohort, outcome_set = api.import_cohort(cohort_files)
    problem = api.post(f"/cohorts/{cohort}/analyses/preview", outcome_set_id=outcome_set)["problem"]
    assert problem.startswith("KEEP is not on this machine")
    assert "On this machine: 'tiny-clip'" in problem


def test_the_token_is_kept_from_others_and_never_shown(api, site):
    api.request("PUT", "/encoders/token", json={"token": "hf_secret_secret"})
    listed = api.request("GET", "/encoders")
    assert (listed.json()["has_token"], "hf_secret" in listed.text) == (True, False)
    assert stat.S_IMODE((site.settings.models_dir / ".hub-token").stat().st_mode) == 0o600
    api.request("DELETE", "/encoders/token")
    assert not api.get("/encoders")["has_token"]


def test_a_folder_is_linked_and_checked(api, site, inbox, tiny_clip):
    folder = shutil.copytree(tiny_clip, inbox / "from-a-stick")
    wrong = {"path": str(folder), "name": "uni"}
    assert "lacks 'pytorch_model.bin'" in api.refusal("POST", "/encoders/folder", 422, json=wrong)
    name = api.post("/encoders/folder", path=str(folder))["name"]
    try:
        api.wait_for(lambda: encoder(api, name)["installation"]["state"] == "done")
    finally:
        (site.settings.models_dir / "from-a-stick").unlink()


def test_hest_is_refused_where_it_cannot_be_had_and_masks_stay(api, inbox, hub):
    write_slide(inbox / "a.tiff", block_of_tissue(), 0.5)
    cohort = api.new_cohort()
    api.post(f"/cohorts/{cohort}/slides", paths=[str(inbox)])
    assert "HEST" in api.refusal("PUT", f"/cohorts/{cohort}/segmenter", 422, json={"segmenter": "hest"})
    assert (api.get(f"/cohorts/{cohort}")["segmenter"], api.checked_slides(cohort)["a"]["status"]) == ("colour", "ok")


def test_hest_takes_over_one_cohorts_masks(api, inbox, monkeypatch):
    write_slide(inbox / "a.tiff", block_of_tissue(), 0.5)
    cohort, other = api.new_cohort(), api.new_cohort()
    for one in (cohort, other):
        api.post(f"/cohorts/{one}/slides", paths=[str(inbox)])

    def all_is_tissue(pixels):
        return {"out": torch.stack([torch.zeros_like(pixels[:, 0]), torch.ones_like(pixels[:, 0])], dim=1)}

    monkeypatch.setattr(hest, "_load", lambda folder, device: all_is_tissue)
    (weights := inbox / "deeplabv3_seg_v4.ckpt").write_bytes(b"weights")
    monkeypatch.setattr("slidesage.encoders.weights.installed_at", lambda spec, models_dir: weights.parent)
    api.request("PUT", f"/cohorts/{cohort}/segmenter", json={"segmenter": "hest"})
    areas = [api.checked_slides(one)["a"]["tissue_mm2"] for one in (cohort, other)]
    assert areas == pytest.approx([0.512**2, 0.256**2], rel=0.1)


def test_members_go_on_using_an_unlisted_encoder_that_their_cohort_has_used(api, site, hub, tiny_clip):
    hub.publish(name := "lab/other-clip", tiny_clip)
    ann, ben = api.as_person("Ann"), api.as_person("Ben")
    cohorts = [ann.new_cohort(), ben.new_cohort()]
    with site.writing() as db:
        jobs.request(db, PrepareEncoder(request=uuid.uuid4(), encoder=name), uuid.UUID(cohorts[0])).state = "done"
    for person, cohort, status in zip((ann, ben), cohorts, (201, 403), strict=True):
        person.request("POST", f"/cohorts/{cohort}/feature-sets", status, json={"name": "Theirs", "encoder": name})


def test_a_gated_download_uses_the_stored_token_and_can_be_cancelled(api, hub, tiny_clip):
    hub.publish(name := "lab/private-clip", tiny_clip)
    hub.gated.add(name)
    named = {"name": name}
    assert "gated" in api.refusal("POST", "/encoders/download", 422, json=named)
    api.request("PUT", "/encoders/token", json={"token": TOKEN})
    ann, ben = api.as_person("Ann"), api.as_person("Ben")
    try:
        hub.requests.clear()
        assert "Ask an administrator" in ann.refusal("POST", "/encoders/download", 403, json=named)
        ann.request("POST", f"/cohorts/{ann.new_cohort()}/analyses/preview", 403, json={"settings": {"encoder": name}})
        assert hub.requests == []

        api.post("/encoders/download", name=name)
        api.request("POST", "/encoders/cancel", json=named)
        api.wait_for(lambda: not encoder(api, name)["installed"])
        for canceller in (ann, api):
            ann.post("/encoders/download", name=name)
            assert [encoder(one, name)["installation"]["can_cancel"] for one in (ann, ben, api)] == [True, False, True]
            ben.request("POST", "/encoders/cancel", 403, json=named)
            canceller.request("POST", "/encoders/cancel", json=named)
            assert encoder(ben, name)["installation"]["state"] == "cancelled"
        ann.post("/encoders/download", name=name)
        api.wait_for(lambda: encoder(api, name)["installed"])
        assert encoder(api, name)["gated"] is None
    finally:
        api.request("DELETE", "/encoders/token")
