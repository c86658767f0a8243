import csv
import json
import shutil
import subprocess
import sys

import h5py
import pytest
from huggingface_hub import constants

from tests.support.server import free_port, slidesage
from tests.support.slides import write_bad_slides


def rows(path):
    return list(csv.DictReader(path.read_text().splitlines()))


def refusal(*arguments, **how):
    finished = slidesage(*arguments, check=False, **how)
    assert finished.returncode != 0
    assert "Traceback" not in finished.stderr
    return finished.stderr


def test_run_writes_its_files_resumes_and_opens_in_the_server(cohort_files, tiles, tiny_clip, tmp_path, start_server):
    (terms := tmp_path / "terms.txt").write_text(f"{tiles.adverse}\n{tiles.favourable}\n")
    out = tmp_path / "out"
    command = ["run", cohort_files / "slides", "--outcomes", cohort_files / "outcomes.csv", "--out", out]
    command += ["--encoder", tiny_clip, "--patch-px", tiles.side_px, "--quick"]
    slidesage(*command, "--concepts", terms, own_process=True)
    summary = json.loads((out / "summary.json").read_text())
    events = sum(row["died"] == "1" for row in rows(cohort_files / "outcomes.csv"))
    assert (summary["patients"], summary["events"], len(summary["c_index"]["folds"])) == (40, events, 5)
    assert summary["better_than_chance"] == (summary["c_index"]["p"] < 0.05)
    assert [row["concept"] for row in rows(out / "concepts.csv")] == [tiles.favourable, tiles.adverse]
    assert list(rows(out / "concepts.csv")[0])[:6] == ["concept", "r", "ci_low", "ci_high", "p", "q"]

    def computed():
        return {
            path: path.stat().st_mtime_ns
            for kind in ("features", "model")
            for path in out.glob(f".slidesage/*/{kind}-*/*")
        }

    before = computed()
    slidesage(*command, "--concepts", cohort_files / "concepts")
    assert (computed(), len(before) > 40) == (before, True)
    assert {row["concept"] for row in rows(out / "concepts.csv")} == set(tiles.kinds)

    api = start_server("--no-workers", data_dir=(out.rename(tmp_path / "moved") / ".slidesage")).api
    (cohort,) = api.get("/cohorts")
    (analysis,) = api.get(f"/cohorts/{cohort['id']}/analyses")
    results = api.results(analysis["id"])
    assert (results["performance"]["mean"], analysis["out_of_date"]) == (summary["c_index"]["mean"], False)
    slide = results["patients"][0]["slides"][0]["id"]
    assert sum(api.get(f"/analyses/{analysis['id']}/slides/{slide}/map")["values"]) == pytest.approx(1)
    api.request("GET", f"/slides/{slide}/tiles/8/0/0")


def test_a_vision_only_run_gives_the_model_and_says_how_to_get_concepts(cohort_files, tmp_path):
    slides = shutil.copytree(cohort_files / "slides", tmp_path / "slides")
    write_bad_slides(slides)
    (table := tmp_path / "t.csv").write_bytes(
        (cohort_files / "outcomes.csv").read_bytes() + b"unscaled,5,1\nblank,6,1\n"
    )
    out = tmp_path / "out"
    options = "--encoder", "resnet18", "--patch-px", 448, "--quick"
    finished = slidesage("run", slides, "--outcomes", table, "--out", out, *options)
    assert "--concepts FOLDER" in finished.stderr
    assert "unscaled: The file does not state its scale." in finished.stderr
    promised = {"report.html", "summary.json", "predictions.csv", "model.zip"}
    assert {path.name for path in out.iterdir()} & {*promised, "concepts.csv"} == promised
    assert len(rows(out / "predictions.csv")) == 40


@pytest.mark.parametrize(
    ("header", "options", "message"),
    [
        ("patient,months,died", ["--time", "days"], "no column 'days'. Choose among 'patient', 'months', 'died'"),
        ("patient,months,censorship", [], "Pass --event-value"),
        ("patient,a,died", [], "Pass --time"),
        ("patient,months,died", ["--encoder", "nonesuch"], "There is no encoder 'nonesuch'"),
        ("patient,months,died", ["--encoder", "resnet18", "--device", "cuda:99"], "'cuda:99' is not available"),
    ],
)
def test_run_refuses_with_a_sentence(cohort_files, tmp_path, header, options, message):
    (table := tmp_path / "t.csv").write_text(
        (cohort_files / "outcomes.csv").read_text().replace("patient,months,died", header)
    )
    assert message in refusal("run", cohort_files / "slides", "--outcomes", table, "--out", tmp_path / "out", *options)


def test_unavailable_weights_are_named_before_any_slide_is_read(cohort_files, tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HOME", str(tmp_path / "empty"))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    command = "run", cohort_files / "slides", "--outcomes", cohort_files / "outcomes.csv", "--out", tmp_path
    assert "is not on this machine" in refusal(*command, own_process=True)
    assert not (tmp_path / ".slidesage/artifacts").exists()


def test_embed_goes_on_past_bad_slides_and_redoes_nothing(cohort_files, tiny_clip, tmp_path):
    write_bad_slides(tmp_path / "bad")
    out = tmp_path / "out"
    command = "embed", tmp_path / "bad", cohort_files / "slides/SIM-001.tiff", "--encoder", tiny_clip, "--out", out
    assert "3 slides of 4 could not be embedded" in refusal(*command)
    written_at = (out / "SIM-001.h5").stat().st_mtime_ns
    assert "2 slides of 4" in refusal(*command, "--mpp", 0.25)
    assert (out / "SIM-001.h5").stat().st_mtime_ns == written_at
    assert "pass --overwrite" in refusal(*command, "--patch-px", 128)
    assert {path.name for path in out.iterdir()} == {"SIM-001.h5", "unscaled.h5"}
    with h5py.File(out / "unscaled.h5") as file:
        assert (file["features"].shape[1], file["coords"].attrs["patch_size_level0"]) == (64, 512)


def test_the_demo_says_that_it_is_simulated(tmp_path):
    assert "simulated" in slidesage("demo", "--out", tmp_path, "--patients", 25).stdout
    summary = json.loads((tmp_path / "summary.json").read_text())
    assert (summary["simulated"], summary["patients"], len(rows(tmp_path / "concepts.csv"))) == (True, 25, 5)
    assert "This cohort is simulated" in (tmp_path / "report.html").read_text()


def test_doctor_passes_here_and_fails_without_its_broker(monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    assert "reads a known pattern rightly" in slidesage("doctor").stdout
    monkeypatch.setenv("SLIDESAGE_BROKER_URL", f"redis://127.0.0.1:{free_port()}")
    finished = slidesage("doctor", check=False)
    assert (finished.returncode, "FAIL  Broker" in finished.stdout) == (1, True)


@pytest.mark.skipif(sys.platform != "linux", reason="how a missing screen shows differs by platform")
def test_serve_without_a_screen_prints_the_link_and_the_tunnel(start_server, monkeypatch):
    monkeypatch.delenv("DISPLAY", raising=False)
    monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)
    server = start_server("--no-workers")
    assert f"ssh -N -L {server.port}:127.0.0.1:{server.port} " in server.log.read_text()
    assert "cannot listen" in refusal("serve", "--port", server.port, own_process=True)


def test_the_server_starts_without_torch_or_other_slow_imports():
    code = "import sys, slidesage_cli.serve, slidesage_worker.runner; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"torch", "pandas", "sklearn", "scipy.sparse", "scipy.linalg"} & set(loaded)
