# Each target installs what it needs into .venv. PYTHON names the interpreter, and ARGS is passed on to the command.
PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/uv pip install --quiet --compile-bytecode --python $(BIN)/python
PIN := $(BIN)/uv pip compile --quiet --universal --python-version 3.11 --generate-hashes --no-annotate \
	--custom-compile-command 'make pin'
# Followed by the number of workers. They keep their bytecode, since rewriting the assertions takes seconds.
PYTEST := PYTHONDONTWRITEBYTECODE= $(BIN)/pytest --dist worksteal --numprocesses
QUICK := $(addprefix tests/,log rules record bots arena/test_results.py luck/test_evidence.py table tournament house throttle test_doc_paths.py test_names.py \
	$(addprefix audit/test_,cheating.py shares.py tampering.py tournament.py verdicts.py) \
	simulation/test_corners.py 'simulation/test_seeds.py::test_every_promise_is_kept_on_ten_seeds[0]')
# Node.js from the machine if it is there, else from conda-forge.
WITH_NODE := command -v npm >/dev/null || PATH="$$($(BIN)/python -m infra.programs nodejs=22):$$PATH";

.PHONY: help run quick test lint types up bench soak pin

help: ## This list
	@awk -F ':.*## ' '/^[a-z]+:.*## / { printf "make %-6s %s\n", $$1, $$2 }' Makefile

run: .venv/run.installed ## Serve on SQLite, with bot games to watch; LAN=1 serves the local network
	$(BIN)/meldhall serve --demo $(if $(filter-out 0,$(LAN)),--lan) $(ARGS)

quick: .venv/dev.installed ## The tests of the pure code, in under a minute and with no server or browser
	@$(WITH_NODE) npm test
	MELDHALL_TEST_SERVERS=none $(PYTEST) 2 $(QUICK) $(ARGS)

test: .venv/dev.installed node_modules/.package-lock.json ## All but the long tests, on private Postgres and RabbitMQ servers
	@command -v chromium-headless-shell >/dev/null || command -v chromium >/dev/null || \
		$(BIN)/playwright install --only-shell chromium
	@$(BIN)/python -m meldhall.bots.warm_up & $(WITH_NODE) npm test && wait $$!  # compiles the gin engine once for all
	@$(BIN)/python -m compileall -q shared services  # the tests start hundreds of processes
	@$(WITH_NODE) $(PYTEST) 4 $(ARGS)  # two to a core, since they often wait for servers and timers

lint: .venv/dev.installed node_modules/.package-lock.json ## Linters, types and import rules
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	@$(WITH_NODE) npm run --silent types -- --check || { echo "The API has changed: run 'make types'" >&2; exit 1; }
	@$(WITH_NODE) npm run lint

types: .venv/dev.installed node_modules/.package-lock.json ## Write the web app's types from the OpenAPI document
	@$(WITH_NODE) npm run types

up: .venv/dev.installed ## The full stack: Docker Compose where there is an engine, else private local servers
	@if $(BIN)/python -m infra.engine; then exec docker compose up --build $(ARGS); \
	else exec $(BIN)/python -m infra.up $(ARGS); fi

bench: .venv/dev.installed ## The benchmarks
	@$(WITH_NODE) $(BIN)/python -m tests.bench $(ARGS)

soak: .venv/dev.installed node_modules/.package-lock.json ## The long fault runs; without ARGS, also the gateway's and the client's tests on plain ASGI
	$(BIN)/pytest -m soak $(ARGS)
	$(if $(ARGS),,MELDHALL_TEST_PLAIN_ASGI=1 $(PYTEST) 2 -m "" tests/gateway tests/client)

pin: .venv/installer.installed ## Write requirements/ from pyproject.toml; ARGS=--upgrade takes newer versions
	$(PIN) $(ARGS) --group installer --output-file requirements/installer.txt
	$(PIN) $(ARGS) pyproject.toml --all-extras --group dev --constraint requirements/installer.txt --output-file requirements/dev.txt
	$(PIN) $(ARGS) pyproject.toml --constraint requirements/dev.txt --output-file requirements/run.txt

.venv/installer.installed: requirements/installer.txt
	$(PYTHON) -I infra/bootstrap.py
	@touch $@

.venv/%.installed: requirements/%.txt pyproject.toml .venv/installer.installed
	$(INSTALL) --require-hashes --requirement $<
	$(INSTALL) --no-deps --no-build-isolation --editable .
	@touch $@

node_modules/.package-lock.json: package-lock.json | .venv/dev.installed
	@$(WITH_NODE) npm ci --no-audit --no-fund
