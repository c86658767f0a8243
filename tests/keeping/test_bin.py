import os
import re
from datetime import timedelta
from unittest.mock import Mock

import pytest
from sqlalchemy import event, func, select, update

from slidesage.simulation.slide_files import write_slide
from slidesage_backend.audit.tables import AuditEntry
from slidesage_backend.bin.emptying import delete_for_good, tidy_up
from slidesage_backend.bin.tables import BinEntry
from slidesage_backend.database import now
from slidesage_backend.tables import METADATA
from slidesage_cli.opening import open_site
from tests.support.everything import shown
from tests.support.in_process import api_of
from tests.support.slides import block_of_tissue


def restore(api, entry, status=None):
    return api.request("POST", f"/bin/{entry['id']}/restore", status)


def timeless(answers):
    """A restored slide counts as changed, so that an open list takes it up."""
    return {path: (status, re.sub(rb'"changed_at":"[^"]*"', b"", body)) for path, (status, body) in answers.items()}


def test_each_kind_vanishes_outlasts_a_clean_up_and_comes_back_whole(api, filled):
    things = filled.things
    before = shown(api, things)
    assert {status for status, _ in before.values()} == {200}

    api.request("DELETE", things["cohort"])
    gone = shown(api, things)
    assert {path for path, (status, _) in gone.items() if status != 404} == {
        *("/cohorts", "/models", "/studies", "/dictionaries", things["study"])
    }
    assert api.get("/cohorts") == api.get(things["study"])["members"] == []
    restore(api, api.get("/bin")[0])

    for kind, path in list(things.items())[1:]:
        api.request("DELETE", path)
        api.request("DELETE", path, 404)
        assert api.get("/bin")[0]["kind"] == kind
        if kind == "slide":
            assert api.get(things["analysis"])["out_of_date"]
            assert api.get(things["cohort"])["slides"] == len(api.get(f"{things['cohort']}/slides")) == 25
    listed = b"".join(body for status, body in shown(api, things).values() if status == 200).decode()
    still_measured = things["slide"]
    assert [path for path in things.values() if path[-36:] in listed] == [things["cohort"], still_measured]

    api.request("DELETE", f"/cohorts/{api.new_cohort()}")
    api.request("DELETE", f"/bin/{api.get('/bin')[0]['id']}")
    entries = {entry["kind"]: entry for entry in api.get("/bin")}
    assert "needs the outcome 'Survival'" in restore(api, entries["analysis"], 409).text
    assert "in the bin needs it" in api.refusal("DELETE", f"/bin/{entries['outcome']['id']}", 409)
    for entry in entries.values():
        restore(api, entry)
    api.wait_for(lambda: api.get(f"{things['cohort']}/outlines"))
    assert timeless(shown(api, things)) == timeless(before)
    assert api.get("/bin") == []


def test_what_has_had_its_days_is_deleted_with_every_file_and_row(api, filled):
    site, things = api.site, filled.things
    for kind in ("outline file", "example concept", "model", "study", "cohort"):
        api.request("DELETE", things[kind])
    assert [entry["kind"] for entry in api.get("/bin")] == ["cohort", "study", "model"]

    for days, left in ((29.9, 3), (30.1, 0)):
        with site.writing() as db:
            db.execute(update(BinEntry).values(created_at=now() - timedelta(days=days)))
        tidy_up(site)
        assert len(api.get("/bin")) == left
    assert [path for path in site.root.glob("*/**/*") if path.is_file()] == []
    with site.reading() as db:
        used = {name for name, table in METADATA.tables.items() if db.scalar(select(func.count()).select_from(table))}
    assert used <= {"user", "audit_entry", "dictionary", "worker"}
    assert len(list(filled.slides.iterdir())) == 26


def test_emptying_takes_as_many_statements_for_many_entries_as_for_one(tmp_path):
    counts = []
    with api_of(open_site(data_dir=tmp_path)) as api:
        event.listen(api.site.database.engine, "before_cursor_execute", counting := Mock())
        for entries in (1, 12):
            for number in range(entries):
                api.request("DELETE", f"/cohorts/{api.new_cohort(str(number))}")
            counting.reset_mock()
            delete_for_good(api.site, None, lambda db: db.scalars(select(BinEntry)).all())
            counts.append(counting.call_count)
        with api.site.reading() as db:
            noted = db.scalars(select(AuditEntry.name).filter_by(what="delete cohort for good")).all()
    assert (counts[0], sorted(map(int, noted))) == (counts[1], [0, *range(12)])


def test_editors_bin_and_restore_and_only_owners_delete_for_good(api, tmp_path):
    write_slide(tmp_path / "a.tiff", block_of_tissue(512), 0.5)
    cohort = api.new_cohort()
    editor, viewer, outsider = map(api.as_person, ("Editor", "Viewer", "Outsider"))
    for person, role in ((editor, "editor"), (viewer, "viewer")):
        api.share(cohort, person, role)
    editor.request("DELETE", f"/cohorts/{cohort}/slides/{api.upload(cohort, tmp_path / 'a.tiff')}")

    (entry,) = editor.get("/bin")
    assert (entry["names"], entry["deleted_by"], entry["can_delete"]) == (["a"], "Editor", False)
    assert viewer.get("/bin") == outsider.get("/bin") == []
    for person, status in ((viewer, 403), (outsider, 404)):
        restore(person, entry, status)
    editor.request("DELETE", f"/bin/{entry['id']}", 403)
    editor.request("DELETE", "/bin")
    restore(editor, entry)
    assert api.checked_slides(cohort)["a"]["status"] == "ok"

    api.request("DELETE", f"/cohorts/{cohort}")
    assert editor.get("/bin") == []
    restore(editor, api.get("/bin")[0], 404)


@pytest.mark.parametrize("path", ["/cohorts/{}/concepts", "/dictionaries"])
def test_a_name_can_be_used_again_while_its_holder_is_in_the_bin(api, path):
    path, more = path.format(api.new_cohort()), {"terms": ["fat"]} if path == "/dictionaries" else {}
    api.request("DELETE", f"/{path.rpartition('/')[2]}/{api.post(path, name='Fat', **more)['id']}")
    api.post(path, name="Fat", **more)
    assert [one["name"] for one in api.get(path)].count("Fat") == 1
    if more:
        assert api.get("/bin") == []
    else:
        assert "another example concept called 'Fat'" in restore(api, api.get("/bin")[0], 409).text


def test_only_an_upload_that_has_stood_unfinished_for_a_month_is_deleted(tmp_path):
    with api_of(open_site(data_dir=tmp_path)) as api:
        cohort, ids = api.new_cohort(), {}
        for name, size, days in (("abandoned", 9, 31), ("paused", 9, 29), ("whole", 4, 31)):
            begun = api.begin_upload(cohort, f"{name}.svs", size)
            api.send(begun.headers["Location"], 0, b"part")
            ids[name], then = begun.json()["id"], (now() - timedelta(days=days)).timestamp()
            os.utime(tmp_path / "uploads" / ids[name] / "upload.svs", (then, then))
        tidy_up(api.site)
        assert {path.name for path in tmp_path.glob("uploads/*")} == {ids["paused"], ids["whole"]}
        api.request("HEAD", f"/uploads/{ids['abandoned']}", 404)
