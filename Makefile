PYTHON ?= python3
export PATH := $(CURDIR)/.venv/bin:$(PATH)
# Relative to where it was typed, before any target changes folder.
ifdef SEMLINE_DATA
export SEMLINE_DATA := $(abspath $(SEMLINE_DATA))
endif
export MLFLOW_DISABLE_TELEMETRY ?= true
INSTALLED := .venv/.installed

.PHONY: quickstart test data paper models boundaries release report ui benchmark

quickstart: $(INSTALLED)
	sh pipelines/quickstart/run.sh

test: $(INSTALLED)
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	.venv/bin/mypy
	.venv/bin/lint-imports --no-cache
	.venv/bin/pytest

data: $(INSTALLED)
	.venv/bin/dvc repro fetch pipelines/models/dvc.yaml:fetch pipelines/boundaries/dvc.yaml:wordnet

paper: $(INSTALLED)
	.venv/bin/dvc repro

models: $(INSTALLED)
	.venv/bin/dvc repro pipelines/models/dvc.yaml

boundaries: $(INSTALLED)
	.venv/bin/dvc repro pipelines/boundaries/dvc.yaml

# Puts what `make models` and `make boundaries` made into the package.
release:
	cp runs/default/model.onnx src/semline/models/default.onnx
	cp runs/accurate/model.onnx src/semline/models/accurate.onnx
	cp runs/default/colour_words.json src/semline/models/
	cp runs/boundaries/model.npz src/semline/models/boundaries.npz

report: $(INSTALLED)
	.venv/bin/python -m semline.stages.report
	.venv/bin/python -m semline.stages.boundaries.report

ui: $(INSTALLED)
	.venv/bin/python -m semline.stages.publish
	.venv/bin/python -m semline.stages.boundaries.publish
	.venv/bin/mlflow ui $(if $(MLFLOW_TRACKING_URI),--backend-store-uri "$(MLFLOW_TRACKING_URI)")

benchmark: $(INSTALLED)
	.venv/bin/python benchmarks/products.py
	.venv/bin/python benchmarks/slnet.py
	.venv/bin/python benchmarks/scaling.py

$(INSTALLED): pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	.venv/bin/python -m pip install --quiet --constraint constraints.txt --editable ".[train,dev]"
	touch $@
