PYTHON ?= python3
BIN := .venv/bin
ESLINT := eslint@10.17.0 @eslint/js@10.0.1 globals@17.16.0

.PHONY: demo test lint bench

demo: .venv/installed
	mkdir -p build/demo
	$(BIN)/cueline -C build/demo render $(CURDIR)/examples/last-ferry.fountain -o $(CURDIR)/build/last-ferry.mp4

test: .venv/installed-dev
	$(BIN)/pytest -n auto --dist worksteal

lint: .venv/installed-dev build/eslint/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	build/eslint/node_modules/.bin/eslint .

bench: .venv/installed-dev
	$(BIN)/pip install --quiet -r benchmarks/requirements.txt
	# MoviePy needs an older Pillow than Cueline does.
	$(PYTHON) -m venv build/moviepy
	build/moviepy/bin/pip install --quiet moviepy==2.2.1
	$(BIN)/python -m benchmarks

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/installed-dev: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@ .venv/installed

build/eslint/installed: Makefile
	npm install --prefix build/eslint --no-save --no-package-lock --no-audit --no-fund --ignore-scripts $(ESLINT)
	touch $@
