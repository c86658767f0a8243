import shutil
import sqlite3
from datetime import timedelta
from unittest.mock import Mock

import pytest
from sqlalchemy import select, update

from slidesage.errors import SlideSageError
from slidesage.files import content_hash
from slidesage_backend.backups import store
from slidesage_backend.backups.restoring import restore_backup
from slidesage_backend.backups.taking import take_backup
from slidesage_backend.bin.emptying import tidy_up
from slidesage_backend.bin.tables import BinEntry
from slidesage_backend.database import now
from slidesage_backend.jobs.tables import Job
from slidesage_backend.migrate import migrate
from slidesage_cli.opening import open_site
from tests.support.everything import shown
from tests.support.in_process import api_of
from tests.support.server import slidesage


def files_of(site):
    return {
        path.relative_to(site.root): content_hash([path]) for path in site.root.glob("*/**/[!.]*") if path.is_file()
    }


@pytest.mark.parametrize("way", [["sqlite"], ["postgres", "postgres", "sqlite"]], ids="-".join)
def test_a_restored_backup_gives_identical_results_and_maps(api, filled, new_site, tmp_path, way):
    api.request("DELETE", filled.things["dictionary"])
    before, site = shown(api, filled.things), api.site
    for step, database in enumerate(way):
        backup = take_backup(site, tmp_path / f"backups-{step}")
        restore_backup(site := new_site(database), backup.path)
        with api_of(site) as restored:
            assert shown(restored, filled.things) == before
            assert [entry["names"] for entry in restored.get("/bin")] == [["Mine"]]
        assert (files_of(site), backup.lost) == (files_of(api.site), [])


def test_a_backup_is_of_one_moment_whatever_happens_meanwhile(api, filled, new_site, tmp_path):
    cohort, rounds = filled.things["cohort"], []
    api.send(unfinished := api.begin_upload(cohort[-36:], "half.svs", 8).headers["Location"], 0, b"half")

    def meanwhile(done):
        rounds.extend([done] if done == 0 else [])
        if rounds == [0] and done > 0.2:
            rounds.append("changed")
            api.request("DELETE", filled.things["analysis"])
            api.request("DELETE", "/bin")
            api.upload(cohort[-36:], next(filled.slides.iterdir()), "late.tiff")
            api.checked_slides(cohort[-36:])

    backup = take_backup(api.site, tmp_path / "backups", progress=meanwhile)
    assert (rounds, backup.lost) == ([0, "changed", 0], [])
    restore_backup(site := new_site("sqlite"), backup.path)
    with api_of(site) as restored:
        assert shown(restored, filled.things) == shown(api, filled.things)
        restored.request("HEAD", unfinished, 404)


def test_files_are_copied_once_and_no_secret_is(api, filled, tmp_path):
    colleague, backups = api.as_person("Colleague"), tmp_path / "backups"
    with sqlite3.connect(api.site.root / "slidesage.sqlite") as db:
        ((digest,),) = db.execute("SELECT digest FROM credential")
    first, second = take_backup(api.site, backups), take_backup(api.site, backups)
    assert first.copied_bytes > second.copied_bytes == 0
    stored = b"".join(path.read_bytes() for path in backups.rglob("*") if path.is_file())
    assert not any(secret.encode() in stored for secret in (api.token, colleague.token, digest))

    for path in (filled.things["cohort"], filled.things["model"], "/bin"):
        api.request("DELETE", path)
    slidesage("backup", backups, "--keep", 1, "--data-dir", api.site.root)
    assert (len(store.backups_in(backups)), list(backups.glob("files/*/*"))) == (1, [])


def test_damage_and_interruption_restore_nothing_and_can_be_made_good(api, filled, new_site, tmp_path, monkeypatch):
    backup, site = take_backup(api.site, backups := tmp_path / "backups").path, new_site("sqlite")
    damaged = max(backups.glob("files/*/*"))
    damaged.write_bytes(damaged.read_bytes()[::-1])
    assert len(store.damaged_in(backup, bool)) >= 1
    with pytest.raises(SlideSageError, match="is damaged or missing"):
        restore_backup(site, backup)
    take_backup(api.site, backups, verify=True)
    assert store.damaged_in(backup, bool) == []

    with monkeypatch.context() as patch:
        patch.setattr(shutil, "rmtree", Mock(side_effect=[*[None] * 20, KeyboardInterrupt]))
        with pytest.raises(KeyboardInterrupt):
            restore_backup(site, backup)
    assert len(list(site.root.glob("artifacts/*"))) == 20
    with site.reading() as db:
        assert db.scalar(select(Job)) is None
    restore_backup(site, backup)
    assert files_of(site) == files_of(api.site)
    with pytest.raises(SlideSageError, match="overwrites nothing"):
        restore_backup(site, backup)

    shutil.rmtree(lost := next(site.root.glob("artifacts/profile-*")))
    assert take_backup(site, backups, keep=1).lost == [f"artifacts/{lost.name}"]
    assert store.damaged_in(backup, bool) == []


def test_an_old_backup_gives_back_what_has_since_left_the_bin(new_site, tmp_path):
    with api_of(site := open_site(data_dir=tmp_path / "data")) as api:
        api.request("DELETE", f"/cohorts/{api.new_cohort('Wanted')}")
    with site.writing() as db:
        db.execute(update(BinEntry).values(created_at=now() - timedelta(days=40)))
    restore_backup(restored := new_site("sqlite"), take_backup(site, tmp_path / "backups").path)
    tidy_up(restored)
    with api_of(restored) as api:
        assert [entry["names"] for entry in api.get("/bin")] == [["Wanted"]]


def test_a_backup_is_merged_again_once_what_it_brought_is_deleted(tmp_path):
    with api_of(site := open_site(data_dir=tmp_path / "laptop")) as api:
        dictionary = api.post("/dictionaries", name="Mine", terms=["fat"])["id"]
        paths = [f"/cohorts/{api.new_cohort()}", f"/dictionaries/{dictionary}", "/bin"]
    backup = take_backup(site, tmp_path / "backups").path
    with api_of(open_site(data_dir=tmp_path / "other")) as api:
        for _ in range(2):
            restore_backup(api.site, backup, merge=True)
            assert [one["name"] for one in api.get("/dictionaries") if one["id"] == dictionary] == ["Mine"]
            for path in paths:
                api.request("DELETE", path)


def test_a_backup_of_a_newer_version_is_refused(api, new_site, tmp_path):
    backup = take_backup(api.site, tmp_path / "backups")
    with sqlite3.connect(database := backup.path / "database.sqlite") as db:
        db.execute("UPDATE alembic_version SET version_num = '9999'")
    backup.manifest.database_sha256 = content_hash([database])
    (backup.path / "manifest.json").write_text(backup.manifest.model_dump_json())
    with pytest.raises(SlideSageError, match="newer SlideSage"):
        restore_backup(new_site("sqlite"), backup.path)


def test_a_laptop_is_merged_into_a_server_in_use_and_its_slides_followed(api, filled, new_site, tmp_path):
    things, backup = filled.things, take_backup(api.site, tmp_path / "backups").path
    moved = {filled.slides: shutil.copytree(filled.slides, tmp_path / "lab")}
    migrate(site := new_site("postgres"))
    with api_of(site) as admin:
        theirs, ann = admin.new_cohort("Theirs"), admin.as_person("Ann")
        with pytest.raises(SlideSageError, match="Say whose it will be"):
            restore_backup(site, backup, merge=True)
        done = restore_backup(site, backup, merge=True, owner="ann@example.org", moved=moved)
        assert (done.followed, done.astray) == (24, [])
        ann.wait_for(lambda: ann.get(f"{things['cohort']}/slides/flags") == [])
        assert [cohort["id"] for cohort in admin.get("/cohorts")] == [theirs]
        assert not ann.get(things["analysis"])["out_of_date"]
        before, after = shown(api, things), shown(ann, things)
        assert {path for path in before if before[path] != after[path]} == {f"{things['cohort']}/slides"}
        with pytest.raises(SlideSageError, match="of that backup already"):
            restore_backup(site, backup, merge=True, owner="ann@example.org")
