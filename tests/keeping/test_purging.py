import io
import uuid
from dataclasses import replace

import pytest
from openpyxl import Workbook
from openpyxl.comments import Comment
from sqlalchemy import select

from slidesage.files import content_hash
from slidesage.outcomes.erasing import erase_rows
from slidesage.outcomes.mapping import HandMatch
from slidesage.outcomes.tables import read_table
from slidesage.simulation.cohort import MAPPING
from slidesage_backend.audit.tables import AuditEntry
from slidesage_backend.backups.restoring import restore_backup
from slidesage_backend.backups.snapshots import write_snapshot
from slidesage_backend.backups.taking import take_backup
from tests.support.everything import PATIENTS, REGION
from tests.support.in_process import api_of
from tests.support.jobs import attempts
from tests.support.morphometry import import_table


def holding(site, *texts):
    """The files that hold any of these, among them those of Postgres's tables."""
    files = {str(path): path.read_bytes() for path in site.root.rglob("*") if path.is_file()}
    if site.settings.database_url:
        with site.reading() as db:
            sql = db.connection().exec_driver_sql
            sql("CHECKPOINT")
            folder = "'base/' || (SELECT oid FROM pg_database WHERE datname = current_database()) || '/'"
            # Postgres removes files of its own, such as a cache after a vacuum, between the listing and the reading.
            content = f"coalesce(pg_read_binary_file({folder} || f, 0, {10**8}, true), '')"
            files |= dict(sql(f"SELECT f, {content} FROM pg_ls_dir({folder}) f").all())
    wanted = [text.encode(code) for text in texts for code in ("utf-8", "utf-16-le", "utf-32-le")]
    return [name for name, content in files.items() if any(text in content or text in name.encode() for text in wanted)]


def purge(api, cohort, patient):
    preview = api.post(f"{cohort}/purges/preview", patient=patient)
    assert api.post(f"{cohort}/purges", patient=patient, key=preview["key"]) == preview
    return preview


@pytest.mark.parametrize("database", ["sqlite", "postgres"])
def test_no_byte_is_left_of_a_purged_patient_and_the_rest_runs_again(api, filled, new_site, tmp_path, database):
    things, (uploaded, *_, in_place) = filled.things, PATIENTS
    cohort, hashes = things["cohort"], {path: content_hash([path]) for path in filled.slides.iterdir()}
    restore_backup(site := new_site(database), take_backup(api.site, tmp_path / "backups").path)
    write_snapshot(site.database, site.root / "before-upgrades/schema-0003.sqlite")
    with api_of(site) as api:
        api.begin_upload(cohort[-36:], f"{uploaded}_second.svs", 99)
        api.request("POST", f"{cohort}/concepts", headers={"Idempotency-Key": "k"}, json={"name": "Pale"})
        api.request("PATCH", cohort, json={"name": f"All with {uploaded}"})
        for kind in ("outline file", "model"):
            api.request("DELETE", things[kind])
        signs = [uploaded, in_place, *(hashes[filled.slides / f"{name}_scan.tiff"] for name in (uploaded, in_place))]
        assert all(holding(site, sign) for sign in signs)

        gone = purge(api, cohort, uploaded.lower())
        assert (gone["slides"], gone["regions"], gone["left_in_place"]) == ([f"{uploaded}_scan"], 1, [])
        assert gone["files"] == [f"{uploaded}_scan", f"{uploaded}_scan.geojson", f"{uploaded}_second.svs"]
        assert (gone["tables"], gone["results"]) == (["table.csv: 1 row"] * 2, ["Analysis", "The measurement"])
        assert gone["trained"] == ["Analysis (Everything)"]
        assert purge(api, cohort, in_place)["left_in_place"] == [str(filled.slides / f"{in_place}_scan.tiff")]
        assert holding(site, *signs) == api.get("/bin") == []
        assert {path.name.rpartition("-")[0] for path in site.root.glob("artifacts/*")} == {
            "survey",
            "encoder",
            "features",
        }
        assert hashes == {path: content_hash([path]) for path in filled.slides.iterdir()}

        analysis = api.get(things["analysis"])
        assert (analysis["state"], analysis["result_key"]) == ("new", None)
        assert "a patient was purged" in analysis["error"]
        assert api.get(f"{things['study']}/results")["arms"] == []
        if database == "sqlite":
            api.post(f"{things['analysis']}/start")
            results = api.results(analysis["id"])
            assert (results["counts"]["patients"], attempts(site, "features")) == (24, 24)
            assert [one["name"] for one in results["tries"]] == ["Marked"]
            assert api.get(f"{cohort}/handcrafted-tables")[0]["rows"] == 24
            assert holding(site, *signs) == []


def test_another_cohort_keeps_the_same_file_and_its_features_under_its_own_name(api, filled, tiny_clip):
    other, cohort, patient = api.new_cohort("Other"), filled.things["cohort"], PATIENTS[0]
    first, *rest = sorted(filled.slides.iterdir())
    api.upload(other, first, "Renamed.tiff")
    api.post(f"/cohorts/{other}/slides", paths=list(map(str, rest[:3])))
    api.checked_slides(other)
    model = api.request("GET", f"{filled.things['analysis']}/downloads/model.zip").content
    outsider = api.as_person("Outsider")
    outsider.request("POST", "/models/upload", params={"name": "theirs.zip"}, content=model)
    settings = {"encoder": str(tiny_clip), "patch_px": 128, "terms": [], "model": filled.things["model"][-36:]}
    api.results(applied := api.start_analysis(other, None, **settings))

    complete = REGION | {"id": str(uuid.uuid4()), "role": "complete"}
    api.request("PATCH", f"/slides/{filled.things['slide'][-36:]}/regions", json={"put": [complete]})
    api.post(f"{cohort}/segmenters", name="Still training")

    gone = purge(api, cohort, patient)
    assert gone["trained"] == ["Analysis (Everything)", "Still training"]
    assert "Analysis, in Other" in gone["results"]
    assert "also in 'Other'" in gone["notes"][0]
    assert "Choose another" in api.get(f"/analyses/{applied}")["error"]
    assert len(outsider.get("/models")) == 1
    assert holding(api.site, patient) == []
    preview = api.post(
        f"/cohorts/{other}/analyses/preview",
        settings=settings | {"model": None},
        outcome_set_id=api.add_outcomes(other, b"patient,months,died\nRenamed,1,1\n"),
    )
    assert (preview["counts"]["slides"], preview["estimate"]["slides_to_embed"]) == (1, 0)


def test_short_ids_take_nothing_of_anybody_elses(api, tmp_path):
    cohort = api.new_cohort()
    for name in ("7", "7_b", "70", "7_2", "7_2_a", "loose"):
        api.send(api.begin_upload(cohort, f"{name}.svs", 1).headers["Location"], 0, b"x")
    table = b"patient,months,died,age\n7,1,1,70\n70,7,0,7\n7_2,7,1,7\n"
    api.add_outcomes(cohort, table, replace(MAPPING, by_hand=(HandMatch("loose", "7"),)))
    api.upload_table(cohort, workbook([["case", "age"], [70, 7], [7, 70]]))
    import_table(api, cohort, b"object,slide,area\n7,70,1\n8,70,7\n7,7_b,2\n9,7_b,3\n")
    path = f"/cohorts/{cohort}"
    assert api.post(f"{path}/purges/preview", patient="700")["alike"] == ["70"]
    api.share(cohort, editor := api.as_person("Editor"), "editor")
    editor.request("POST", f"{path}/purges", 403, json={"patient": "7"})
    assert "has changed" in api.refusal("POST", f"{path}/purges", 409, json={"patient": "7", "key": "old"})

    assert purge(api, path, "7")["slides"] == ["7", "7_b", "loose"]
    assert [slide["name"] for slide in api.get(f"{path}/slides")] == ["70", "7_2", "7_2_a"]
    stored = [read_table(file.read_bytes()) for file in api.site.cohort(uuid.UUID(cohort)).glob("*/*")]
    assert sorted([",".join(cells) for _, cells in table.rows] for table in stored) == [
        ["7,70,1", "8,70,7"],
        ["70,7"],
        ["70,7,0,7", "7_2,7,1,7"],
    ]
    assert api.get(f"{path}/outcome-sets")[0]["mapping"]["by_hand"] == []


def test_a_slide_is_purged_whose_number_is_also_another_patients(api):
    cohort = api.new_cohort()
    for name in "123":
        api.send(api.begin_upload(cohort, f"{name}.svs", 1).headers["Location"], 0, b"x")
    api.add_outcomes(cohort, b"patient,months,died,slide\n1,5,1,2\n2,6,0,3\n3,7,1,1\n", replace(MAPPING, slide="slide"))
    assert purge(api, f"/cohorts/{cohort}", "1")["slides"] == ["2"]
    assert [slide["name"] for slide in api.get(f"/cohorts/{cohort}/slides")] == ["1", "3"]


def test_a_purge_does_not_rewrite_the_log_of_who_was_let_in(api):
    api.share(cohort := api.new_cohort(), api.as_person("Colleague"), "viewer")
    purge(api, f"/cohorts/{cohort}", "Colleague")
    with api.site.reading() as db:
        assert "Colleague" in db.scalars(select(AuditEntry.name)).all()


def workbook(rows):
    book = Workbook()
    for sheet in (book.active, book.create_sheet("Hidden")):
        for row in rows:
            sheet.append(row)
    sheet.sheet_state, sheet["B1"].comment = "hidden", Comment("Ask about P-2", "")
    book.save(content := io.BytesIO())
    return content.getvalue()


ROWS = [["Follow-up"], [], ["id", "months", "note"], ["007", 1.5, "a;b"], ["P-2", 2, ""], ["Müller", 3, 'say "x"']]


@pytest.mark.parametrize(
    "content",
    [
        'Follow-up\r\n\r\nid;months;note\r\n="007";1,5;"a;b"\r\nP-2;2;\r\nMüller;3;x\r\n'.encode("cp1252"),
        "id\tmonths\nP-2\t1\n007\t1.5\nMüller\t3\n".encode("utf-16"),
        '"id" "months"\n"1" "007" 1.5\n"2" "P-2" 2\n"3" "Müller" 3\n'.encode(),
        workbook(ROWS),
    ],
    ids=["excel-csv", "utf-16", "r", "workbook"],
)
def test_a_table_without_a_row_reads_as_it_did(content):
    def theirs(table):
        return [number for number, cells in table.rows if "P-2" in cells]

    before, erased = read_table(content), erase_rows(content, theirs, str)
    assert erase_rows(erased.content, theirs, str) is None
    for sheet in before.sheets or [None]:
        after = read_table(erased.content, sheet)
        assert (after.columns, after.points_are_decimal) == (before.columns, before.points_are_decimal)
        assert [cells for _, cells in after.rows] == [cells for _, cells in before.rows if "P-2" not in cells]
    assert b"comments" not in erased.content
