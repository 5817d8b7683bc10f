PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin

.PHONY: demo test lint gpu resources figures

demo: $(VENV)/.base
	$(BIN)/nosolink link "Wilson's disease" "breast and prostate cancers" pnuemonia ibuprofen

test: $(VENV)/.dev
	$(BIN)/pytest

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# faiss-gpu and faiss-cpu install the same module, so one has to go before the other comes.
# The download comes first, so that a platform without the wheel keeps the FAISS that it has.
gpu: $(VENV)/.base
	$(BIN)/pip download --quiet --only-binary :all: --dest $(VENV)/wheels "faiss-gpu>=1.15"
	$(BIN)/pip uninstall --quiet --yes faiss-cpu faiss-gpu
	$(BIN)/pip install --quiet --no-index --find-links $(VENV)/wheels faiss-gpu
	rm -r $(VENV)/wheels
	$(BIN)/python -c "import faiss; print('FAISS sees', faiss.get_num_gpus(), 'GPU(s)')"

resources: $(VENV)/.dev
	$(BIN)/python -m recipe $(CORPORA)

# pyab3p is only compared with, and has wheels up to Python 3.12.
figures: $(VENV)/.dev
	$(BIN)/pip install --quiet pyab3p==0.1.1
	$(BIN)/python -m benchmarks.development $(DATA)
	$(BIN)/python -m benchmarks.accuracy $(DATA) --sources build
	$(BIN)/python -m benchmarks.systems $(DATA)

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.base: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable .
	touch $@

$(VENV)/.dev: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable ".[dev]"
	touch $@ $(VENV)/.base
