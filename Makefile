# PYTHON       a Python 3.11 or 3.12, with its headers and venv module
# TORCH_INDEX  the address of PyTorch's CPU index, which spares the download of CUDA
PYTHON ?= $(firstword $(shell for name in python3 python3.12 python3.11; do \
	$$name -c 'import sys; sys.exit(sys.version_info[:2] not in [(3, 11), (3, 12)])' 2>/dev/null && echo $$name; done))
TORCH_INDEX ?=

BIN := .venv/bin
PIP := $(BIN)/python -m pip install --disable-pip-version-check --constraint constraints.txt
# The folders are listed too, since they change when a file is deleted.
INTERFACES := $(shell find i2a_msgs -not -path '*__pycache__*')

.PHONY: setup demo test lint constraints clean
.NOTPARALLEL:

setup: .venv/messages.done

demo: setup
	$(BIN)/i2a run --ros --scene config/scenes/everyday.yaml "Put the banana on the plate and the rubber duck in the bowl."

# Two files at a time: the graph's tests mostly wait for an arm that moves in real time.
test: lint
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses 2 --dist loadfile --no-loadscope-reorder

lint: setup .venv/development.done
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Pins what .venv holds now, with every extra.
constraints: setup
	$(PIP) --editable '.[ros,dev,vima]'
	$(BIN)/python -m pip freeze --all --exclude-editable --exclude pip --exclude i2a_msgs | sed 's/+.*//' > constraints.txt

clean:
	rm -rf .venv build dist install log *.egg-info

$(BIN)/pip:
	@test -n "$(PYTHON)" || { echo "Python 3.11 or 3.12 is needed. Name it: make PYTHON=/path/to/python"; exit 1; }
	$(PYTHON) -m venv .venv

.venv/packages.done: setup.py constraints.txt | $(BIN)/pip
	$(if $(TORCH_INDEX),$(PIP) --index-url "$(TORCH_INDEX)" --no-deps torch torchvision)
	$(PIP) --editable '.[ros]'
	@touch $@

.venv/development.done: .venv/packages.done
	$(PIP) --editable '.[ros,dev]'
	@touch $@

.venv/messages.done: .venv/packages.done tools/build_messages.py $(INTERFACES)
	$(BIN)/python tools/build_messages.py
	@touch $@
