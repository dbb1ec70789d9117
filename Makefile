PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt

.PHONY: demo test lint lock bench client

demo: .venv/.installed
	$(BIN)/remediate audit sample_skills
	$(BIN)/remediate diff sample_skills

# INSTALL_TESTS=1 adds the tests that need the package index.
test: .venv/.installed-dev
	$(BIN)/pytest -n auto

lint: .venv/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# Keeps the pins that still fit. `make lock ARGS=--upgrade` takes the newest versions.
lock: .venv/.installed-dev
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --extra dev --extra verify \
		--no-annotate --custom-compile-command 'make lock' -o constraints.txt pyproject.toml $(ARGS)

# The real client, for `remediate verify` and its tests: a 160 MB download.
client: .venv/.installed-verify

# make bench CORPUS=FOLDER adds the rows that need a folder of real repositories.
bench: .venv/.installed-bench
	$(BIN)/python benchmarks/speed.py $(CORPUS)

.venv/.installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(INSTALL) -e .
	touch $@

.PRECIOUS: .venv/.installed-%
.venv/.installed-%: .venv/.installed
	$(INSTALL) -e '.[$*]'
	touch $@
