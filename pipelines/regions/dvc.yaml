# Naming regions: `dvc repro pipelines/regions/dvc.yaml`. The other pipelines fetch its data.
stages:
  embedder:
    wdir: ../..
    cmd: python src/stage.py regions.embedder
    deps:
      - data/bsds500
      - src/semline/__init__.py
      - src/semline/base
      - src/semline/boundaries/__init__.py
      - src/semline/boundaries/settings.py
      - src/semline/config
      - src/semline/datasets
      - src/semline/geometry/__init__.py
      - src/semline/geometry/candidates.py
      - src/semline/geometry/grid.py
      - src/semline/geometry/lines.py
      - src/semline/images/__init__.py
      - src/semline/images/listing.py
      - src/semline/images/reading.py
      - src/semline/model_files
      - src/semline/naming/__init__.py
      - src/semline/naming/embedding.py
      - src/semline/network
      - src/semline/stages/__init__.py
      - src/semline/stages/regions/__init__.py
      - src/semline/stages/regions/embedder.py
      - src/semline/stages/regions/paths.py
      - src/stage.py
    params:
      - pipelines/regions/params.yaml: [tower, rounding]
    outs:
      - runs/regions/patches.onnx.gz: { persist: true }

  vocabulary:
    wdir: ../..
    cmd: python src/stage.py regions.vocabulary
    deps:
      - data/bsds500
      - data/siftflow
      - data/wordnet
      - pipelines/regions/vocabulary.csv
      - runs/regions/patches.onnx.gz
      - src/semline/models/boundaries.npz
      - src/semline/models/siftflow_senses.csv
      - src/semline/__init__.py
      - src/semline/base
      - src/semline/boundaries/__init__.py
      - src/semline/boundaries/adjacency.py
      - src/semline/boundaries/counts.py
      - src/semline/boundaries/edges.py
      - src/semline/boundaries/exemplars.py
      - src/semline/boundaries/features.py
      - src/semline/boundaries/hierarchy.py
      - src/semline/boundaries/model.py
      - src/semline/boundaries/namer.py
      - src/semline/boundaries/priors.py
      - src/semline/boundaries/senses.py
      - src/semline/boundaries/settings.py
      - src/semline/boundaries/weights.py
      - src/semline/boundaries/wordnet.py
      - src/semline/config
      - src/semline/datasets
      - src/semline/geometry/__init__.py
      - src/semline/geometry/candidates.py
      - src/semline/geometry/grid.py
      - src/semline/geometry/lines.py
      - src/semline/images
      - src/semline/model_files
      - src/semline/naming
      - src/semline/network
      - src/semline/regions
      - src/semline/stages/__init__.py
      - src/semline/stages/boundaries/__init__.py
      - src/semline/stages/boundaries/wordnet.py
      - src/semline/stages/regions/__init__.py
      - src/semline/stages/regions/paths.py
      - src/semline/stages/regions/vocabulary.py
      - src/semline/stages/run.py
      - src/stage.py
    params:
      - pipelines/regions/params.yaml: [tower, split, naming, offsets, corrections, examples]
    outs:
      - runs/regions/vocabulary.npz: { persist: true }

  label:
    wdir: ../..
    cmd: python src/stage.py regions.label
    deps:
      - data/bsds500
      - src/semline/models/boundaries.npz
      - src/semline/models/patches.onnx.gz
      - src/semline/models/vocabulary.npz
      - src/semline/__init__.py
      - src/semline/base
      - src/semline/boundaries/__init__.py
      - src/semline/boundaries/adjacency.py
      - src/semline/boundaries/counts.py
      - src/semline/boundaries/edges.py
      - src/semline/boundaries/exemplars.py
      - src/semline/boundaries/features.py
      - src/semline/boundaries/hierarchy.py
      - src/semline/boundaries/model.py
      - src/semline/boundaries/namer.py
      - src/semline/boundaries/priors.py
      - src/semline/boundaries/settings.py
      - src/semline/boundaries/weights.py
      - src/semline/boundaries/wordnet.py
      - src/semline/config
      - src/semline/datasets
      - src/semline/geometry/__init__.py
      - src/semline/geometry/lines.py
      - src/semline/images
      - src/semline/model_files
      - src/semline/naming
      - src/semline/network/__init__.py
      - src/semline/network/spec.py
      - src/semline/stages/__init__.py
      - src/semline/stages/regions/__init__.py
      - src/semline/stages/regions/label.py
      - src/semline/stages/regions/paths.py
      - src/stage.py
    params:
      - pipelines/regions/params.yaml: [labels]
    outs:
      - runs/regions/bsds500_senses.csv: { persist: true }

  claim:
    wdir: ../..
    cmd: python src/stage.py regions.claim
    deps:
      - data/bsds500
      - src/semline/__init__.py
      - src/semline/base
      - src/semline/boundaries/__init__.py
      - src/semline/boundaries/adjacency.py
      - src/semline/boundaries/counts.py
      - src/semline/boundaries/edges.py
      - src/semline/boundaries/exemplars.py
      - src/semline/boundaries/features.py
      - src/semline/boundaries/hierarchy.py
      - src/semline/boundaries/merging.py
      - src/semline/boundaries/model.py
      - src/semline/boundaries/namer.py
      - src/semline/boundaries/priors.py
      - src/semline/boundaries/regions.py
      - src/semline/boundaries/settings.py
      - src/semline/boundaries/weights.py
      - src/semline/boundaries/wordnet.py
      - src/semline/config
      - src/semline/datasets
      - src/semline/geometry/__init__.py
      - src/semline/geometry/cells.py
      - src/semline/geometry/lines.py
      - src/semline/geometry/overlap.py
      - src/semline/images
      - src/semline/metrics/__init__.py
      - src/semline/metrics/agreement.py
      - src/semline/metrics/boundaries.py
      - src/semline/metrics/equations.py
      - src/semline/metrics/lines.py
      - src/semline/metrics/thinning.py
      - src/semline/model_files
      - src/semline/models/boundaries.npz
      - src/semline/models/bsds500_senses.csv
      - src/semline/models/patches.onnx.gz
      - src/semline/models/vocabulary.npz
      - src/semline/naming
      - src/semline/network/__init__.py
      - src/semline/network/spec.py
      - src/semline/stages/__init__.py
      - src/semline/stages/regions/__init__.py
      - src/semline/stages/regions/claim.py
      - src/semline/stages/regions/paths.py
      - src/stage.py
    params:
      - pipelines/regions/params.yaml: [split, claim]
    outs:
      - results/regions/claim.json: { cache: false, persist: true }
