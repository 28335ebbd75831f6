PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint browser benchmarks

run: .venv/run.installed
	$(BIN)/python -m core

test: .venv/tests.installed browser
	$(BIN)/python -m pytest

lint: .venv/tests.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

benchmarks: .venv/benchmarks.installed browser
	$(BIN)/python -m benchmarks

# The system's Chromium where there is or can be one, else Playwright's own.
browser: .venv/tests.installed
	@command -v chromium || command -v chromium-browser \
		|| { [ "$$(id -u)" = 0 ] && apt-get update -qq && apt-get install -y -qq chromium; } \
		|| $(BIN)/playwright install --with-deps chromium

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/run.installed: requirements.txt | $(BIN)/python
	$(BIN)/pip install -r $<
	touch $@

.venv/%.installed: %/requirements.txt requirements.txt | $(BIN)/python
	$(BIN)/pip install --quiet -r $<
	touch $@
