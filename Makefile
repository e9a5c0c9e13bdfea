PYTHON ?= python3
export PATH := $(CURDIR)/.venv/bin:$(PATH)
# Relative to where it was typed, before any target changes folder.
ifdef SEMLINE_DATA
export SEMLINE_DATA := $(abspath $(SEMLINE_DATA))
endif
export MLFLOW_DISABLE_TELEMETRY ?= true
INSTALLED := .venv/.installed
PYTEST := OMP_NUM_THREADS=1 .venv/bin/pytest --numprocesses 2 --dist loadfile

.PHONY: quickstart test test-slow data paper models boundaries regions levelling release report pictures ui benchmark

quickstart: $(INSTALLED)
	sh pipelines/quickstart/run.sh

test: $(INSTALLED)
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	.venv/bin/mypy
	.venv/bin/lint-imports --no-cache
	$(PYTEST) -m "not slow"

# Whole pipelines, wide matrices and a second browser.
test-slow: $(INSTALLED)
	$(PYTEST) -m slow

data: $(INSTALLED)
	.venv/bin/dvc repro fetch pipelines/boundaries/dvc.yaml:fetch pipelines/boundaries/dvc.yaml:wordnet

paper: $(INSTALLED)
	.venv/bin/dvc repro

models: $(INSTALLED)
	.venv/bin/dvc repro pipelines/models/dvc.yaml

boundaries: $(INSTALLED)
	.venv/bin/dvc repro pipelines/boundaries/dvc.yaml

regions: $(INSTALLED)
	.venv/bin/dvc repro pipelines/regions/dvc.yaml

levelling: $(INSTALLED)
	.venv/bin/dvc repro pipelines/levelling/dvc.yaml

# Puts whatever the pipelines have built into the package.
BUILT := default/colour_words.json boundaries/model.npz levelling/gravity.json \
	regions/patches.onnx.gz regions/vocabulary.npz regions/bsds500_senses.csv \
	default/model.onnx accurate/model.onnx
release:
	@for file in $(BUILT); do \
		[ ! -f runs/$$file ] || cp -v runs/$$file \
			src/semline/models/$$(echo $$file | sed 's#/model\.#.#; s#.*/##') || exit 1; \
	done

report: $(INSTALLED)
	.venv/bin/python src/stage.py report

# The report and MLflow's runs, with the photos that their galleries need.
pictures: $(INSTALLED)
	.venv/bin/python src/stage.py fetch $(shell sed -n 's/^data: //p' params.yaml)
	.venv/bin/python src/stage.py report
	.venv/bin/python src/stage.py publish

# A tracking server is its own UI.
ui: $(INSTALLED)
	.venv/bin/python src/stage.py publish
	$(if $(filter http%,$(MLFLOW_TRACKING_URI)),,.venv/bin/mlflow ui $(if $(MLFLOW_TRACKING_URI),--backend-store-uri "$(MLFLOW_TRACKING_URI)"))

benchmark: $(INSTALLED)
	.venv/bin/python benchmarks/release.py
	.venv/bin/python benchmarks/products.py
	.venv/bin/python benchmarks/levelling.py
	.venv/bin/python benchmarks/horizons.py
	.venv/bin/python benchmarks/regions.py
	.venv/bin/python benchmarks/slnet.py
	.venv/bin/python benchmarks/dht.py
	.venv/bin/python benchmarks/cluster.py
	.venv/bin/python benchmarks/scaling.py

$(INSTALLED): pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	.venv/bin/python -m pip install --quiet --constraint constraints.txt --editable ".[train,dev]"
	touch $@
