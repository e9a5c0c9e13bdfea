PYTHON ?= python3
export PATH := $(CURDIR)/.venv/bin:$(PATH)
# Relative to where it was typed, before any target changes folder.
ifdef SEMLINE_DATA
export SEMLINE_DATA := $(abspath $(SEMLINE_DATA))
endif
export MLFLOW_DISABLE_TELEMETRY ?= true
INSTALLED := .venv/.installed

.PHONY: quickstart test paper models release report ui benchmark

quickstart: $(INSTALLED)
	sh pipelines/quickstart/run.sh

test: $(INSTALLED)
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	.venv/bin/mypy
	.venv/bin/lint-imports --no-cache
	.venv/bin/pytest

paper: $(INSTALLED)
	.venv/bin/dvc repro

models: $(INSTALLED)
	.venv/bin/dvc repro pipelines/models/dvc.yaml

# Puts what `make models` made into the package.
release:
	cp runs/default/model.onnx src/semline/models/default.onnx
	cp runs/accurate/model.onnx src/semline/models/accurate.onnx
	cp runs/default/colour_words.json src/semline/models/

report: $(INSTALLED)
	.venv/bin/python -m semline.stages.report

ui: $(INSTALLED)
	.venv/bin/python -m semline.stages.publish
	.venv/bin/mlflow ui $(if $(MLFLOW_TRACKING_URI),--backend-store-uri "$(MLFLOW_TRACKING_URI)")

benchmark: $(INSTALLED)
	.venv/bin/python benchmarks/products.py
	.venv/bin/python benchmarks/slnet.py

$(INSTALLED): pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	.venv/bin/python -m pip install --quiet --constraint constraints.txt --editable ".[train,dev]"
	touch $@
