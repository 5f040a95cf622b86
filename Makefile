# `make` builds dist/tenterhook and dist/plugin. docs/building.md describes every target.

RELEASE_URL ?=
PYTEST_FLAGS ?=
BENCH_FLAGS ?=

BIN := dist/env/bin
ENV := dist/env/.ready
HOSTS := tests/node_modules/.package-lock.json
# Folders too, so that deleting a file counts as a change.
SOURCES := $(shell find src build -name __pycache__ -prune -o -name '.*' -prune -o -print)

.PHONY: all env test lint format demo bench lock release portable clean FORCE
.PHONY: test-release test-portable test-elsewhere lint-scripts

all: dist/tenterhook
	$(BIN)/python -m build.plugin_folder

env: $(ENV)

$(ENV): requirements.lock pyproject.toml
	@command -v python3 >/dev/null || { echo "build: install python3 first" >&2; exit 1; }
	python3 -m build.environment
	@touch $@

# Rewritten only when the address changes, which then causes a rebuild.
dist/work/release-url: FORCE
	@mkdir -p $(@D)
	@echo '$(RELEASE_URL)' | cmp -s - $@ || echo '$(RELEASE_URL)' > $@

dist/tenterhook: $(ENV) $(SOURCES) dist/work/release-url
	$(BIN)/python -m build.binary --output $@ --release-url '$(RELEASE_URL)'

$(HOSTS): tests/package-lock.json
	@command -v npm >/dev/null || { echo "build: the tests need Node.js and npm" >&2; exit 1; }
	cd tests && npm ci --ignore-scripts --no-audit --no-fund

test: all $(HOSTS)
	$(BIN)/pytest --numprocesses auto $(PYTEST_FLAGS)

lint: $(ENV)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy

format: $(ENV)
	$(BIN)/ruff check --fix-only
	$(BIN)/ruff format

demo: all
	@$(BIN)/python -m build.demo

bench: all
	$(BIN)/python -m bench $(BENCH_FLAGS)

lock: $(ENV)
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --generate-hashes --no-header \
		--no-annotate pyproject.toml build/requirements.in --output-file requirements.lock

release: dist/tenterhook
	$(BIN)/python -m build.release --release-url '$(RELEASE_URL)'

portable: $(ENV)
	$(BIN)/python -m build.binary --portable --output dist/portable/tenterhook \
		--release-url '$(RELEASE_URL)'

# Slow checks, which `make test` leaves out.
test-release: release
	$(BIN)/pytest tests/build/check_release.py $(PYTEST_FLAGS)

test-portable: portable
	$(BIN)/pytest tests/build/check_portable.py $(PYTEST_FLAGS)

test-elsewhere: dist/tenterhook
	$(BIN)/pytest tests/build/check_elsewhere.py $(PYTEST_FLAGS)

lint-scripts:
	actionlint .github/workflows/*.yml
	shellcheck install.sh

clean:
	rm -rf dist
