# `make train` and `make test` set everything up first. They need Python 3.11+ and a JDK 17+.
PYTHON ?= python3
VENV ?= .venv
SCRIPTS := $(if $(filter Windows_NT,$(OS)),Scripts,bin)
BIN := $(VENV)/$(SCRIPTS)
JAR := gym_microrts/engine.jar
KERNEL_TESTS := $(patsubst %,tests/grid/test_grid_%.py,rules forks trace drawing conformance env specialiser)
RECIPE ?= quickstart

.PHONY: train test test-trainers test-oldest-numba lint docs reference bench figures schema setup

train: $(VENV)/has-train
	$(BIN)/gridarena train $(RECIPE) $(ARGS)

test: setup
	$(BIN)/python -m pytest -n auto --maxprocesses 4 --dist worksteal $(ARGS)

# TorchRL, RLlib, Tianshou and Minari are no dependencies of ours, so they get their own environment.
test-trainers: .tools/trainers/ready
	.tools/trainers/$(SCRIPTS)/python -m pytest tests/trainers $(ARGS)

# The kernel extends Numba's internals, so both ends of the range are tested. `make test` has the newest.
test-oldest-numba: .tools/oldest-numba/ready
	NUMBA_CACHE_DIR=.tools/oldest-numba/cache .tools/oldest-numba/$(SCRIPTS)/python -m pytest $(KERNEL_TESTS) -k "not live" $(ARGS)

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	javac --release 17 -encoding UTF-8 -Xlint:all -Werror -sourcepath java/signatures -d build/lint $(shell find java/src -name '*.java')

# A broken link or an undocumented public name is a warning, and fails the build.
docs: setup
	$(BIN)/sphinx-build --quiet --fail-on-warning --fresh-env --conf-dir docs . build/site

reference: setup
	$(BIN)/python tools/make_reference.py

bench: $(VENV)/has-train
	$(BIN)/gridarena install microrts
	$(BIN)/python benchmarks/measure.py microrts-speed --mode print $(ARGS)

figures: setup
	$(BIN)/gridarena install microrts
	$(BIN)/gridarena install griddly
	$(BIN)/python benchmarks/measure.py $(ARGS)

schema: setup
	$(BIN)/python -m griddly_lite._language.schema > griddly_lite/gdy.schema.json

setup: $(VENV)/has-dev

$(VENV)/has-train: EXTRAS := train
$(VENV)/has-dev: EXTRAS := train,sb3,video,dev
# The jar comes first, so that a missing JDK is reported before any download.
$(VENV)/has-train $(VENV)/has-dev: pyproject.toml constraints.txt | $(JAR)
	@$(PYTHON) -c 'import sys; sys.version_info < (3, 11) and sys.exit("gridarena needs Python 3.11 or newer. Name one like this: make PYTHON=python3.12")'
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install -c constraints.txt -e '.[$(EXTRAS)]'
	touch $(VENV)/has-train $@

.tools/trainers/ready: tests/trainers/requirements.txt
.tools/trainers/ready: PACKAGES := -r tests/trainers/requirements.txt -e .
.tools/oldest-numba/ready: PACKAGES := numba==0.61.2 pytest hypothesis -e .
.tools/trainers/ready .tools/oldest-numba/ready: pyproject.toml | $(JAR)
	$(PYTHON) -m venv $(@D)
	$(@D)/$(SCRIPTS)/python -m pip install $(PACKAGES)
	touch $@

$(JAR): $(shell find java/src -name '*.java')
	$(PYTHON) java/build_jar.py
