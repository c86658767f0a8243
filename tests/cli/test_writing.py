from slidesage_cli.writing import write_files


def test_only_files_of_an_earlier_run_are_removed_or_replaced(tmp_path):
    for name in ("covariates.csv", "inputs.csv"):
        (tmp_path / name).write_text("mine")
    for run, names in enumerate((["inputs.csv", "concepts.csv", "shortcuts.csv"], ["inputs.csv", "shortcuts.csv"])):
        write_files(tmp_path, dict.fromkeys(names, str(run).encode), "run", {"concepts.csv"})
    found = {path.name: path.read_text() for path in tmp_path.glob("*.csv")}
    assert found == {"covariates.csv": "mine", "inputs.csv": "mine", "shortcuts.csv": "1"}
