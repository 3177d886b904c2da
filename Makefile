# Each target sets up what it needs in .venv. PYTHON must be 3.11 or later.
PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/uv pip install --quiet --python $(BIN)/python

.PHONY: demo test test-slow test-wheel lint

demo: .venv/.run
	$(BIN)/ctrlsimp examples/notice.txt --copy 0.6 --no-split

test: .venv/.dev
	$(BIN)/pytest

test-slow: .venv/.dev
	$(BIN)/pytest -m slow

# Without the extras, dependencies resolve to other versions than the tests see.
test-wheel: | $(BIN)/uv
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python .venv-wheel
	$(BIN)/uv pip install --quiet --python .venv-wheel --reinstall-package ctrlsimp .
	.venv-wheel/bin/ctrlsimp examples/notice.txt | grep "about two weeks"

lint: .venv/.dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

$(BIN)/uv:
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check uv

.venv/.run: pyproject.toml | $(BIN)/uv
	$(INSTALL) --editable .
	touch $@

.venv/.dev: pyproject.toml | $(BIN)/uv
	$(INSTALL) --editable ".[bench,ray,dev]"
	touch $@ .venv/.run
