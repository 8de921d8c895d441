PYTHON ?= python3
BIN := .venv/bin
export PATH := $(CURDIR)/$(BIN):$(PATH)

.PHONY: reproduce test lint benchmark docs lock

reproduce: .venv/run.installed
	$(BIN)/snakemake --cores all $(ARGS)

test: .venv/test.installed
	$(BIN)/pytest -n 2 --dist loadgroup $(ARGS)

lint: .venv/dev.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/snakefmt --check Snakefile workflow
	$(BIN)/snakemake --lint

benchmark: .venv/dev.installed
	$(BIN)/python benchmarks/run.py $(ARGS)

.venv/run.installed: envs/run.txt pyproject.toml
	$(PYTHON) -c 'import sys; sys.exit("Python 3.11 or later is needed" if sys.version_info < (3, 11) else 0)'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --no-deps -r envs/run.txt
	$(BIN)/python -m pip install --quiet --no-deps --no-build-isolation --editable .
	touch $@

.venv/%.installed: envs/%.txt .venv/run.installed
	$(BIN)/python -m pip install --quiet --no-deps -r $<
	touch $@

# Needs uv. The larger set is solved first, so that all three agree.
COMPILE := uv pip compile --quiet pyproject.toml --universal --python-version 3.11 --no-header --no-annotate
lock:
	$(COMPILE) --all-extras --group build --group test --group lint --group peers -o envs/dev.txt
	$(COMPILE) --extra notebooks --group build --group test -c envs/dev.txt -o envs/test.txt
	$(COMPILE) --group build -c envs/dev.txt -o envs/run.txt
