# Each target sets up what it needs in .venv. See CONTRIBUTING.md.
PYTHON ?= python3
VENV ?= .venv
BIN := $(abspath $(VENV))/bin
READERS := tests/logic/export/readers
# mypy and the import rules need a folder that is named after the package.
LINKED := .typecheck

.PHONY: demo test lint format setup clean

demo: setup
	$(BIN)/logicqa infer-graph examples/text.txt
	$(BIN)/logicqa train --model adalogn

test: lint $(READERS)/node_modules
	OMP_NUM_THREADS=1 PYTHONDONTWRITEBYTECODE= $(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile

lint: setup $(LINKED)/logicqa
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	cd $(LINKED) && $(BIN)/mypy --config-file ../pyproject.toml $(addprefix -p logicqa.,cli grammars logic neural bridge)
	cd $(LINKED) && $(BIN)/lint-imports --no-cache ../pyproject.toml

format: setup
	$(BIN)/ruff check --fix-only .
	$(BIN)/ruff format .

setup: $(VENV)/installed

# DGL's wheel for Python 3.11 also runs on later versions: see docs/install.md.
$(VENV)/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --no-compile --constraint constraints.txt --editable ".[neural,dev]"
	$(BIN)/pip install --quiet --no-compile --no-deps --upgrade --python-version 3.11 --only-binary :all: dgl==1.1.3 \
		--target "$$($(BIN)/python -c 'import sysconfig; print(sysconfig.get_path("platlib"))')"
	touch $@

$(LINKED)/logicqa:
	mkdir -p $(LINKED)
	ln -s .. $@

# Argdown's and Mermaid's own parsers. Without npm, the tests that use them are skipped.
$(READERS)/node_modules: $(READERS)/package.json
	if command -v npm >/dev/null; then cd $(READERS) && npm install --no-package-lock --ignore-scripts --no-audit --no-fund --silent && touch node_modules; fi

clean:
	rm -rf $(VENV) $(LINKED) $(READERS)/node_modules build dist *.egg-info
