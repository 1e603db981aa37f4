PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test run-libraries test-tools

demo: run-libraries .venv/.run
	$(BIN)/tacbatch render examples -o tactile

test: run-libraries test-tools .venv/.test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	$(BIN)/pytest -q

run-libraries:
	@sh requirements/system.sh run

test-tools:
	@sh requirements/system.sh test

.venv/.run: requirements/run.txt pyproject.toml | run-libraries
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet -r requirements/run.txt
	$(BIN)/pip install --quiet --no-deps --no-build-isolation --editable .
	touch $@

.venv/.test: requirements/test.txt .venv/.run
	$(BIN)/pip install --quiet -r requirements/run.txt -r requirements/test.txt
	touch $@
