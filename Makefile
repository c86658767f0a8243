PYTHON ?= python3
BIN := .venv/bin
FRONTEND := $(shell find frontend -name node_modules -prune -o -type f -print)
OPENAPI := $(BIN)/python -c 'import json; from slidesage_backend.app import api; print(json.dumps(api().openapi()))'

.PHONY: run test benchmark lint lint-python client constraints

run: .venv/built
	$(BIN)/slidesage serve $(ARGS)

test: .venv/built
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses 2 --dist worksteal $(ARGS)

benchmark: .venv/built
	$(BIN)/python -m benchmarks $(ARGS)

lint: lint-python
	cd frontend && npm run check

lint-python: .venv/built
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(OPENAPI) | (cd frontend && npm run generate -- --check)

client: .venv/built
	$(OPENAPI) | (cd frontend && npm run generate)

constraints:
	$(BIN)/pip freeze --exclude-editable --exclude setuptools > constraints.txt

# Installing the package also compiles the frontend into it.
.venv/built: pyproject.toml constraints.txt hatch_build.py $(FRONTEND)
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("SlideSage needs Python 3.11 or later: make PYTHON=python3.11")'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --constraint constraints.txt --editable '.[dev]'
	touch $@
