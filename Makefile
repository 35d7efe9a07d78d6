PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
OUT ?= runs/papers
PAPERS := pile pressuremeter bevameter tbm swcc
PYTHON_VERSION := $(shell cat .python-version)
# An empty CONSTRAINTS installs the newest release of every library.
CONSTRAINTS ?= constraints.txt
INSTALL := $(BIN)/python -m pip install --quiet --compile $(addprefix --constraint ,$(CONSTRAINTS))
CHECK_VERSION := import sys; sys.version_info >= tuple(map(int, "$(PYTHON_VERSION)".split("."))) \
	or sys.exit("geoexp needs Python $(PYTHON_VERSION) or later, and $(PYTHON) is %d.%d. \
	Name another with: make PYTHON=python$(PYTHON_VERSION)" % sys.version_info[:2])

.PHONY: run test lint reproduce reproduce-quick bench

run: $(VENV)/.installed
	$(BIN)/geoexp case=pile model=gapso_bpnn

test: $(VENV)/.installed-dev
	$(BIN)/pytest -n auto --dist worksteal

lint: $(VENV)/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

reproduce: $(VENV)/.installed
	for paper in $(PAPERS); do $(BIN)/geoexp -m experiment=$${paper}_paper out=$(OUT)/$$paper || exit; done

# A net's training amplifies a processor's rounding, so its tolerance is wider.
reproduce-quick: $(VENV)/.installed
	$(BIN)/geoexp reproduce tests/saved/studies/others 'only=[r2,mae,accuracy]' tolerance=0.005
	$(BIN)/geoexp reproduce tests/saved/studies/nets 'only=[r2,accuracy]' tolerance=0.04

bench: $(VENV)/.installed-bench
	$(BIN)/python -m scripts.bench $(PARTS)

# An environment of an older Python is replaced.
$(VENV)/.python-$(PYTHON_VERSION):
	@$(PYTHON) -c '$(CHECK_VERSION)'
	@$(BIN)/python -c '$(CHECK_VERSION)' 2>/dev/null || $(PYTHON) -m venv $(if $(wildcard $(VENV)/pyvenv.cfg),--clear) $(VENV)
	touch $@

$(VENV)/.installed-dev: EXTRA = [dev]
$(VENV)/.installed $(VENV)/.installed-dev: $(VENV)/.python-$(PYTHON_VERSION) pyproject.toml constraints.txt
	$(INSTALL) --editable '.$(EXTRA)'
	$(BIN)/python -m compileall -q geoexp
	touch $@

# Without their dependencies, so that no peer can downgrade a library of ours.
$(VENV)/.installed-bench: $(VENV)/.installed-dev scripts/bench/peers.txt
	$(INSTALL) --no-deps --requirement scripts/bench/peers.txt
	touch $@
