# Naming regions: `dvc repro pipelines/regions/dvc.yaml`. The other pipelines fetch its data.
stages:
  embedder:
    wdir: ../..
    cmd: python -m semline.stages.regions.embedder
    deps:
      - data/bsds500
      - src/semline/base
      - src/semline/datasets
      - src/semline/geometry
      - src/semline/images
      - src/semline/model_files
      - src/semline/naming
      - src/semline/network
      - src/semline/stages/regions
    params:
      - pipelines/regions/params.yaml: [tower, rounding]
    outs:
      - runs/regions/patches.onnx.gz: { persist: true }

  vocabulary:
    wdir: ../..
    cmd: python -m semline.stages.regions.vocabulary
    deps:
      - data/bsds500
      - data/siftflow
      - data/wordnet
      - pipelines/regions/vocabulary.csv
      - runs/regions/patches.onnx.gz
      - src/semline/base
      - src/semline/boundaries
      - src/semline/datasets
      - src/semline/geometry
      - src/semline/images
      - src/semline/model_files
      - src/semline/models/boundaries.npz
      - src/semline/models/siftflow_senses.csv
      - src/semline/naming
      - src/semline/network
      - src/semline/regions
      - src/semline/stages/regions
    params:
      - pipelines/regions/params.yaml: [tower, split, naming, offsets, corrections, examples]
    outs:
      - runs/regions/vocabulary.npz: { persist: true }

  label:
    wdir: ../..
    cmd: python -m semline.stages.regions.label
    deps:
      - data/bsds500
      - src/semline/base
      - src/semline/boundaries
      - src/semline/datasets
      - src/semline/geometry
      - src/semline/images
      - src/semline/model_files
      - src/semline/models/patches.onnx.gz
      - src/semline/models/vocabulary.npz
      - src/semline/naming
      - src/semline/stages/regions
    params:
      - pipelines/regions/params.yaml: [labels]
    outs:
      - runs/regions/labels
      - results/regions/bsds500_senses.csv: { cache: false, persist: true }
