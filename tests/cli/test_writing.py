from slidesage_cli.writing import write_files


def test_only_files_of_an_earlier_run_are_removed_or_replaced(tmp_path):
    for name in ("covariates.csv", "inputs.csv"):
        (tmp_path / name).write_text("mine")
    for run, names in enumerate((["inputs.csv", "concepts.csv", "shortcuts.csv"], ["inputs.csv", "shortcuts.csv"])):
        write_files(tmp_path, dict.fromkeys(names, str(run).encode), "run", {"concepts.csv"})
    found = {path.name: path.read_text() for path in tmp_path.glob("*.csv")}
    assert found == {"covariates.csv": "mine", "inputs.csv": "mine", "shortcuts.csv": "1"}


def test_the_model_that_is_applied_is_not_removed_as_an_earlier_result(tmp_path):
    write_files(tmp_path, {"model.zip": b"weights".strip}, "run", set())
    write_files(tmp_path, {}, "run", set(), spared=tmp_path / "model.zip")
    assert (tmp_path / "model.zip").read_bytes() == b"weights"
