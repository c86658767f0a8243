import gzip
import json
import subprocess
import sys
import zipfile

import numpy as np
import pytest
from PIL import Image
from typer.testing import CliRunner

from slidesage.simulation.slide_files import write_slide
from slidesage_cli.main import app
from tests.support.slides import block_of_tissue


def inspected(path, *options):
    finished = CliRunner().invoke(app, ["inspect", str(path), "--json", *options])
    found = json.loads(finished.stdout)
    assert bool(finished.exit_code) == (found["kind"] != "slide" and found["status"] != "ok")
    return found


@pytest.mark.parametrize(
    ("path", "options", "expected"),
    [
        ("tables/cbioportal_data_clinical_patient.txt", "", {"patients": 372, "events": 131, "usable_patients": 371}),
        ("tables/gdc_clinical.tsv", "", {"rows": 1174, "patients": 587, "events": 349}),
        ("tables/mcat_ucec.csv", "", {"patients": 480, "events": None, "status": "needs_option"}),
        ("tables/mcat_ucec.csv", "--event-value 0", {"rows": 539, "patients": 480, "events": 75}),
        ("kirc/outcomes.csv", "--event DSS", {"patients": 494, "events": 107, "usable_patients": 487}),
    ],
)
def test_real_tables(data, path, options, expected):
    found = inspected(data / path, *options.split())
    assert {name: found[name] for name in expected} == expected


def test_the_real_workbook_whole_and_filtered(data):
    whole = inspected(path := data / "tables/tcga_cdr.xlsx")
    assert (len(whole["sheets"]), whole["patients"], "'OS.time'" in whole["read_as"]) == (9, 11_160, True)
    kidney = inspected(path, "--where", "type=KIRC", "--time", "DSS.time")
    assert (kidney["patients"], kidney["events"]) == (537, 110)


def test_the_gdc_patients_who_are_not_reported_are_left_out(data):
    reasons = inspected(data / "tables/gdc_clinical.tsv")["left_out"].values()
    assert sum(reason.startswith("The event is missing") for reason in reasons) == 2


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("slides/CMU-1-Small-Region.svs", {"width": 2220, "height": 2967, "mpp": 0.499, "status": "ok"}),
        ("slides/tcga-cr-7395-01a-01-ts1.svs", {"width": 4443, "height": 3567, "mpp": None, "status": "needs_scale"}),
        ("slides/dicom", {"kind": "slide", "width": 50, "height": 50, "mpp": pytest.approx(0.499)}),
        ("clam/*.h5", {"kind": "features", "dimensions": 1024}),
        ("annotations/aperio_xml/*.xml", {"kind": "annotations", "objects": 11}),
        ("annotations/dsa_json/*.json", {"kind": "annotations", "objects": 11}),
    ],
)
def test_real_files_of_other_kinds(data, path, expected):
    found = inspected(next(data.glob(path)))
    assert {name: found[name] for name in expected} == expected


def test_ids_are_text_and_what_does_not_match_is_listed_in_both_directions(tmp_path):
    (table := tmp_path / "t.csv").write_text("id,time,event\n007,1,1\n7,2,0\n1e5,3,1\nNA,4,0\n1,5,1\n2,6,1\n")
    for name in ("007.npy", "7_b.npy", "1e5.npy", "NA.npy", "10.npy", "100000.npy", "scan.npy", "contours/007.jpg"):
        (file := tmp_path / "features" / name).parent.mkdir(exist_ok=True)
        file.touch()
    found = inspected(table, "--against", str(tmp_path / "features"), "--match", "scan.npy=2")
    assert found["matches"] == {"007": "007", "7_b": "7", "1e5": "1e5", "NA": "NA", "scan": "2"}
    assert (list(found["slides_left_out"]), found["without_slide"]) == (["10", "100000"], ["1"])


def test_each_kind_is_told_and_read(tmp_path):
    write_slide(tmp_path / "a.1.tiff", pixels := block_of_tissue(), 0.5)
    Image.fromarray(np.kron(np.diag([1, 0, 1]), np.ones((9, 9))).astype(np.uint8)).save(tmp_path / "labels.png")
    (tmp_path / "cut.svs").write_bytes(b"II*\0 cut short")
    (tmp_path / "cut.h5").write_bytes(b"cut short")
    np.save(tmp_path / "a.npy", np.ones((5, 8)))
    square = {"type": "Polygon", "coordinates": [[[0, 0], [9, 0], [9, 9], [0, 9], [0, 0]]]}
    (tmp_path / "a.geojson").write_text(json.dumps([{"type": "Feature", "geometry": square, "properties": {}}]))
    (tmp_path / "clinical.dat").write_text("id,time,event\na,3,1\nb,4,0\n")
    (tmp_path / "survival.tsv.gz").write_bytes(gzip.compress(b"id\ttime\tevent\n"))
    with zipfile.ZipFile(tmp_path / "packed.zip", "w") as archive:
        archive.write(tmp_path / "a.1.tiff", "a.tiff")
    height, width = pixels.shape[:2]
    for name, expected in {
        "a.1.tiff": {"kind": "slide", "status": "ok", "width": width, "height": height, "mpp": pytest.approx(0.5)},
        "cut.svs": {"kind": "slide", "status": "unreadable", "width": None},
        "packed.zip": {"kind": "slide", "status": "ok", "width": width},
        "survival.tsv.gz": {"kind": "table", "status": "unreadable", "patients": None},
        "a.npy": {"kind": "features", "patches": 5, "dimensions": 8},
        "cut.h5": {"kind": "features", "status": "unreadable", "patches": None},
        "a.geojson": {"kind": "annotations", "objects": 1},
        "labels.png": {"kind": "annotations", "objects": 2},
        "clinical.dat": {"kind": "table", "patients": 2, "events": 1},
    }.items():
        found = inspected(tmp_path / name)
        assert {key: found[key] for key in expected} == expected, name


def test_an_unclear_table_is_an_error_that_names_the_option_and_nothing_heavy_is_loaded(tmp_path):
    (table := tmp_path / "t.csv").write_text("id,time,status\na,3,1\nb,4,2\n")
    command = [sys.executable, "-X", "importtime", "-m", "slidesage_cli", "inspect", table]
    finished = subprocess.run(command, capture_output=True, text=True, check=False)
    *imports, error = finished.stderr.splitlines()
    assert (finished.returncode, error.endswith("Pass --event-value.")) == (1, True)
    assert "patients          2" in finished.stdout
    assert not {"torch", "sqlalchemy", "pandas"} & {line.split()[-1] for line in imports}
