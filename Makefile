# `make run` and `make test` each set up all that they need, in .venv and node_modules.
PYTHON ?= python3
BIN = .venv/bin
# The tests start Python often, so it must keep its bytecode.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test test-all image-test lint benchmark docs tour requirements programs kernels

run: .venv/installed
	$(BIN)/lvqdash serve $(ARGS)

test: .venv/installed-test node_modules/installed
	node --require ./tests/scripts/oldest-node.cjs --test --test-reporter=dot tests/scripts/*.test.js
	$(MAKE) --no-print-directory -j 2 programs kernels
	$(BIN)/python -m pytest -n 2 --dist worksteal $(ALL) $(ARGS)

test-all:
	$(MAKE) --no-print-directory test ALL=--all

image-test: programs
	$(BIN)/python -m tests.deployment.image $(ARGS)

lint: .venv/installed-lint node_modules/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	node_modules/.bin/biome ci --error-on-warnings .
	node_modules/.bin/tsc

benchmark: programs
	$(BIN)/python -m benchmarks $(ARGS)

docs: .venv/installed
	$(BIN)/python docs/generate.py

tour: programs
	$(BIN)/python -m docs.tour

requirements: .venv/installed-lint
	$(BIN)/uv pip compile pyproject.toml --universal --python-version 3.11 --no-annotate --quiet \
		--custom-compile-command "make requirements" -o requirements.txt

programs: .venv/installed-test
	$(BIN)/python tests/programs.py $(ALL)

kernels: .venv/installed
	$(BIN)/python -c "from lvqdash.web.app import create_app; create_app()"

# Node checks the scripts. Installing and running the dashboard need none.
node_modules/installed: package.json package-lock.json | .venv/installed
	$(BIN)/python tests/programs.py --node
	npm ci --silent
	touch $@

.venv/installed: pyproject.toml requirements.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "lvqdash needs Python 3.11 or later: try make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv
	@echo "Installing into .venv; this takes a minute, once."
	$(BIN)/pip install --quiet -r requirements.txt -e .
	touch $@

.venv/installed-%: .venv/installed
	$(BIN)/pip install --quiet -r requirements.txt -e ".[$*]"
	touch $@
