PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt

.PHONY: demo test lint bench client

demo: .venv/.installed
	$(BIN)/remediate audit sample_skills
	$(BIN)/remediate diff sample_skills

test: .venv/.installed-dev
	$(BIN)/pytest -n auto

lint: .venv/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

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
