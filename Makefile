PYTHON ?= python$(shell cat .python-version)
CONDA ?= micromamba
VENV ?= .venv
BIN = $(VENV)/bin

.PHONY: demo test lint gensim gpu resources figures

demo: $(VENV)/.base
	$(BIN)/nosolink link "Wilson's disease" "breast and prostate cancers" pnuemonia ibuprofen

test: $(VENV)/.dev
	$(BIN)/pytest

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# pip cannot build gensim on Python 3.14. conda-forge's build goes into an environment of its own,
# which the virtual one searches last.
gensim: $(VENV)/.dev $(VENV)/.gensim

$(VENV)/.gensim: | $(BIN)/python
	@command -v $(CONDA) >/dev/null || { \
	    echo "$(CONDA) was not found. Install it, or give CONDA=conda or CONDA=mamba." >&2; exit 1; }
	version=$$($(BIN)/python -c "import sysconfig; print(sysconfig.get_python_version())") && \
	$(CONDA) create --quiet --yes --prefix $(abspath $(VENV))/conda \
	    --override-channels --channel conda-forge python=$$version "gensim>=4.4" && \
	packages=lib/python$$version/site-packages && \
	echo $(abspath $(VENV))/conda/$$packages > $(VENV)/$$packages/gensim.pth
	touch $@

# faiss-gpu and faiss-cpu install the same module, so one has to go before the other comes.
# The download comes first, so that a platform without the wheel keeps the FAISS that it has.
gpu: $(VENV)/.base
	$(BIN)/pip download --quiet --only-binary :all: --dest $(VENV)/wheels "faiss-gpu>=1.15"
	$(BIN)/pip uninstall --quiet --yes faiss-cpu faiss-gpu
	$(BIN)/pip install --quiet --no-index --find-links $(VENV)/wheels faiss-gpu
	rm -r $(VENV)/wheels
	$(BIN)/python -c "import faiss; print('FAISS sees', faiss.get_num_gpus(), 'GPU(s)')"

resources: $(VENV)/.dev
	$(BIN)/python -m recipe $(DATA)
	$(BIN)/python -m recipe.finder $(DATA)

figures: gensim
	$(BIN)/python -m benchmarks.development $(DATA)
	$(BIN)/python -m benchmarks.unseen $(DATA)
	$(BIN)/python -m benchmarks.accuracy $(DATA) --sources build
	$(BIN)/python -m benchmarks.systems $(DATA)
	$(BIN)/python -m benchmarks.finding $(DATA)

$(BIN)/python:
	@$(PYTHON) -c "" 2>/dev/null || { \
	    echo "$(PYTHON) was not found. Install it, or name another: make PYTHON=/path/to/python." >&2; \
	    echo "The tests need Python 3.14, since Ray has no later build; the demo runs on 3.15 too." >&2; \
	    exit 1; }
	$(PYTHON) -m venv $(VENV)

$(VENV)/.base: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable .
	touch $@

$(VENV)/.dev: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable ".[dev]"
	touch $@ $(VENV)/.base
