PYTHON ?= python3
VENV := .venv

# Snakemake gives Python's path to a shell unquoted. So if this folder's path holds a space or the
# like, the environment in it is made and used through a link whose path is plain.
ifneq ($(shell pwd -P | grep '[^[:alnum:]_./-]'),)
LINKS ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/conformal-shift
ifneq ($(words $(LINKS)),1)
$(error Set LINKS to a folder of yours with no space in its path)
endif
LINK := $(LINKS)/$(firstword $(shell pwd -P | cksum))
VENV := $(LINK)/.venv
endif

BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet --no-deps --no-compile
# On all cores, and not for the libraries' own tests, which would take nearly half of the time and space.
BYTECODE := $(BIN)/python -m compileall -qq -j 0 -x /tests/ $(VENV)/lib src || true
export PATH := $(abspath $(BIN)):$(PATH)

.PHONY: reproduce test lint notebooks benchmark docs lock

reproduce: .venv/run.installed
	$(BIN)/python -m snakemake --cores all $(ARGS)

test: .venv/test.installed
	$(BIN)/pytest -n 2 --dist loadgroup $(ARGS)

lint: .venv/dev.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo
	$(BIN)/snakefmt --check Snakefile workflow
	$(BIN)/snakemake --lint
	$(BIN)/python docs/refresh.py --check
	$(BIN)/mkdocs build --strict

notebooks: .venv/test.installed
	$(BIN)/jupytext --to ipynb --set-kernel python3 notebooks/*.py notebooks/solutions/*.py
	$(BIN)/jupyter execute --inplace notebooks/*.ipynb notebooks/solutions/*.ipynb

docs: .venv/dev.installed
	$(BIN)/python docs/refresh.py $(ARGS)
	$(BIN)/mkdocs build --strict

benchmark: .venv/dev.installed
	$(BIN)/python benchmarks/run.py $(ARGS)

.venv/run.installed: envs/run.txt pyproject.toml | $(LINK)
	$(PYTHON) -c 'import sys; sys.exit("Python 3.11 or later is needed" if sys.version_info < (3, 11) else 0)'
	$(PYTHON) -m venv $(VENV)
	$(INSTALL) -r envs/run.txt
	$(INSTALL) --no-build-isolation --editable .
	$(BYTECODE)
	touch $@

.venv/%.installed: envs/%.txt .venv/run.installed
	$(INSTALL) -r $<
	$(BYTECODE)
	touch $@

$(LINK):
	mkdir -p $(@D)
	ln -sfn "$$(pwd -P)" $@

# Needs uv. The larger set is solved first, so that all three agree.
COMPILE := uv pip compile --quiet pyproject.toml --universal --python-version 3.11 --no-header --no-annotate
lock:
	$(COMPILE) --all-extras --group build --group test --group lint --group peers -o envs/dev.txt
	$(COMPILE) --extra notebooks --group build --group test -c envs/dev.txt -o envs/test.txt
	$(COMPILE) --group build -c envs/dev.txt -o envs/run.txt
	printf '%s\n' '# Written by `make lock`.' 'channels: [conda-forge]' 'dependencies:' \
		'  - python=3.11' '  - pip' '  - pip:' >envs/conda.yaml
	sed 's/.*/      - "&"/' envs/run.txt >>envs/conda.yaml
