PYTHON ?= python3
BIN := .venv/bin
NODE_BIN := web/node_modules/.bin
# Many tests start a Python, which takes most of a second if it has to compile every module again.
PYTEST := PYTHONDONTWRITEBYTECODE= PYTHONPYCACHEPREFIX="$(CURDIR)/.cache/bytecode" $(BIN)/pytest

.PHONY: serve quick test thorough test-web lint format docs assets conformance browsers hosts walk bench dist

serve: assets
	$(BIN)/statelab serve

quick: lint test-web assets
	$(PYTEST) -n 2 --dist worksteal --ignore tests/browser -m "not browser and not thorough"

# Browser tests often wait, so two cores keep three of them busy.
test: lint test-web assets
	$(BIN)/python -m tests.browser.chromium
	$(PYTEST) -n 3 --dist worksteal -m "not thorough"

# What `make test` has no time for.
thorough: assets
	$(BIN)/python -m tests.browser.chromium
	$(PYTEST) -n 3 --dist worksteal -m thorough

# The TypeScript's own tests, which need no browser.
test-web: web/node_modules/ready
	rm -rf .cache/test-web
	$(NODE_BIN)/esbuild web/tests/*.test.js --bundle --platform=node --log-level=warning \
		--sourcemap=inline --outdir=.cache/test-web --out-extension:.js=.cjs
	node --enable-source-maps --test --test-reporter=dot .cache/test-web/*.cjs

lint: .venv/ready web/node_modules/ready
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python -m bundler.typescript
	$(NODE_BIN)/biome check --error-on-warnings
	$(NODE_BIN)/tsc --project web

format: .venv/ready web/node_modules/ready
	$(BIN)/ruff check --fix-only --quiet
	$(BIN)/ruff format --quiet
	$(NODE_BIN)/biome check --write

docs: .venv/ready
	$(BIN)/python docs/generate.py

# The player and the browser's Python. Only what changed is built again.
assets: .venv/ready web/node_modules/ready
	$(BIN)/python -m bundler

conformance:
	$(MAKE) -C tests/conformance PYTHON=$(PYTHON)

browsers: assets
	$(MAKE) -C tests/other_browsers

hosts: assets
	$(BIN)/python -m tests.browser.chromium
	$(MAKE) -C tests/other_hosts

# Each seed walks every lab page and its embed.
SEEDS ?= 2 3 4 5
STOPS ?= 60
walk: assets
	$(BIN)/python -m tests.browser.chromium
	STATELAB_WALK_SEEDS="$(SEEDS)" STATELAB_WALK_STOPS=$(STOPS) $(BIN)/pytest -n 2 tests/browser/test_random_walk.py

bench: assets
	$(BIN)/python -m tests.browser.chromium
	$(BIN)/pip install --quiet --group bench
	$(BIN)/python -m bench

dist: assets
	$(BIN)/python -m bundler.dist

.venv/ready: pyproject.toml | web/node_modules/ready
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "statelab needs Python 3.11 or later. Name one with PYTHON=...")'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet "pip>=25.1"
	$(BIN)/pip install --quiet --no-compile --group dev --editable .
	touch $@

web/node_modules/ready: web/package-lock.json
	@command -v npm >/dev/null || { echo "statelab needs Node 20 or later to build its site."; exit 1; }
	cd web && npm ci
	touch $@
