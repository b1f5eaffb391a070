PYTHON ?= python3
PORT ?= 8000
BIN := .venv/bin
# The checks load Django's settings, which need a key and a folder.
SCRATCH := HARBOR_SECRET_KEY=only-for-checks HARBOR_DATA_DIR=build/checks

.PHONY: demo install test test-postgres faults check evaluate bench screenshots train tools postgres

demo: .venv/runnable
	$(BIN)/python manage.py demo --port $(PORT)

install: .venv/installed
	$(BIN)/python -m guards fetch-model

test: install tools
	$(BIN)/pytest

NOT_ABOUT_THE_DATABASE := --ignore-glob='*/test_proxy.py' --ignore-glob='*/test_real_clients.py' --ignore-glob='*/test_id_tokens.py'
test-postgres: install tools postgres
	$(BIN)/python -m tests.support.postgres $(BIN)/pytest tests/harborconsole $(NOT_ABOUT_THE_DATABASE)

faults: install tools postgres
	$(BIN)/python -m tests.benchmarks.faults

check: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(SCRATCH) $(BIN)/mypy
	$(BIN)/djlint templates --lint --check
	$(BIN)/lint-imports
	$(SCRATCH) $(BIN)/python manage.py makemigrations --check --dry-run

evaluate: install
	$(BIN)/python -m tests.accuracy.evaluate

BENCHMARKS ?= guard gateway billing pages studio load
bench: install .venv-rivals/installed
	set -e; for name in $(BENCHMARKS); do $(BIN)/python -m tests.benchmarks.$$name; done

screenshots: install tools
	$(BIN)/python -m tests.browser.screenshots

train: .venv-train/installed
	.venv-train/bin/python -m training.train $(TRAINING)
	.venv-train/bin/python -m training.export

tools: .venv/provider/installed
	sh tests/support/install-tools.sh chromium clamd initdb nginx redis-server

postgres:
	sh tests/support/install-tools.sh initdb

.venv/runnable: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[model]'
	touch $@

.venv/installed: .venv/runnable
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev]'
	touch $@

# Apart, as the last release of this provider for Python 3.11 needs an older Authlib than the console's.
.venv/provider/installed:
	$(PYTHON) -m venv .venv/provider
	.venv/provider/bin/pip install --quiet oidc-provider-mock==0.3.4 authlib==1.6.12
	touch $@

.venv-rivals/installed:
	$(PYTHON) -m venv .venv-rivals
	.venv-rivals/bin/pip install --quiet guardrails-ai nemoguardrails
	touch $@

.venv-train/installed:
	$(PYTHON) -m venv .venv-train
	.venv-train/bin/pip install --quiet --constraint constraints.txt torch==2.13.0 --editable '.[training]'
	touch $@
