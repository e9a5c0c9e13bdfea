# Boundary detection: `dvc repro pipelines/boundaries/dvc.yaml`. pipelines/models fetches the photos.
stages:
  wordnet:
    wdir: ../..
    cmd: python src/stage.py boundaries.wordnet
    deps:
      - src/semline/__init__.py
      - src/semline/base/__init__.py
      - src/semline/base/errors.py
      - src/semline/base/files.py
      - src/semline/boundaries/__init__.py
      - src/semline/boundaries/settings.py
      - src/semline/boundaries/wordnet.py
      - src/semline/config
      - src/semline/datasets/__init__.py
      - src/semline/datasets/download.py
      - src/semline/datasets/wordnet_files.py
      - src/semline/model_files
      - src/semline/network/__init__.py
      - src/semline/network/spec.py
      - src/semline/stages/__init__.py
      - src/semline/stages/boundaries/__init__.py
      - src/semline/stages/boundaries/wordnet.py
      - src/semline/stages/run.py
      - src/stage.py
    outs:
      - data/wordnet: { persist: true }

  configure_model:
    wdir: ../..
    cmd: python src/stage.py configure pipelines/boundaries/params.yaml boundaries
    deps:
      - conf
      - pipelines/boundaries/params.yaml
      - src/semline/__init__.py
      - src/semline/base/__init__.py
      - src/semline/base/errors.py
      - src/semline/base/files.py
      - src/semline/boundaries/__init__.py
      - src/semline/boundaries/settings.py
      - src/semline/config
      - src/semline/model_files
      - src/semline/network/__init__.py
      - src/semline/network/spec.py
      - src/semline/stages/__init__.py
      - src/semline/stages/configure.py
      - src/semline/stages/run.py
      - src/stage.py
    outs:
      - results/boundaries/config.yaml: { cache: false, persist: true }

  configure:
    foreach: ${variants}
    do:
      wdir: ../..
      cmd: python src/stage.py configure pipelines/boundaries/params.yaml boundaries/${key}
      deps:
        - conf
        - pipelines/boundaries/params.yaml
        - src/semline/__init__.py
        - src/semline/base/__init__.py
        - src/semline/base/errors.py
        - src/semline/base/files.py
        - src/semline/boundaries/__init__.py
        - src/semline/boundaries/settings.py
        - src/semline/config
        - src/semline/model_files
        - src/semline/network/__init__.py
        - src/semline/network/spec.py
        - src/semline/stages/__init__.py
        - src/semline/stages/configure.py
        - src/semline/stages/run.py
        - src/stage.py
      outs:
        - results/boundaries/${key}/config.yaml: { cache: false, persist: true }

  train:
    wdir: ../..
    cmd: python src/stage.py boundaries.train boundaries
    deps:
      - data/${data}
      - src/semline/__init__.py
      - src/semline/base
      - src/semline/boundaries/__init__.py
      - src/semline/boundaries/adjacency.py
      - src/semline/boundaries/edges.py
      - src/semline/boundaries/ridges.py
      - src/semline/boundaries/settings.py
      - src/semline/config
      - src/semline/datasets
      - src/semline/geometry
      - src/semline/images/__init__.py
      - src/semline/images/listing.py
      - src/semline/images/reading.py
      - src/semline/metrics/__init__.py
      - src/semline/metrics/boundaries.py
      - src/semline/metrics/lines.py
      - src/semline/metrics/thinning.py
      - src/semline/metrics/torch_metrics.py
      - src/semline/model_files
      - src/semline/network
      - src/semline/stages/__init__.py
      - src/semline/stages/boundaries/__init__.py
      - src/semline/stages/boundaries/data.py
      - src/semline/stages/boundaries/train.py
      - src/semline/stages/run.py
      - src/semline/stages/training.py
      - src/semline/tasks/__init__.py
      - src/semline/tasks/edges
      - src/semline/training
      - src/stage.py
    params:
      - results/boundaries/config.yaml:
          [model, seed, ckpt_path, monitor, split, backbone, optim, trainer, callbacks, logger, edges,
           regions]
    outs:
      - runs/boundaries/edges.onnx: { persist: true }
      - results/boundaries/training.json: { cache: false, persist: true }

  fit:
    wdir: ../..
    cmd: python src/stage.py boundaries.fit boundaries
    deps:
      - data/${named_data}
      - data/wordnet
      - runs/boundaries/edges.onnx
      - src/semline/models/bsds500_senses.csv
      - src/semline/models/siftflow_senses.csv
      - src/semline/models/vocabulary.npz
      - src/semline/__init__.py
      - src/semline/base
      - src/semline/boundaries/__init__.py
      - src/semline/boundaries/adjacency.py
      - src/semline/boundaries/counts.py
      - src/semline/boundaries/edges.py
      - src/semline/boundaries/exemplars.py
      - src/semline/boundaries/features.py
      - src/semline/boundaries/fitting.py
      - src/semline/boundaries/hierarchy.py
      - src/semline/boundaries/merging.py
      - src/semline/boundaries/model.py
      - src/semline/boundaries/priors.py
      - src/semline/boundaries/regions.py
      - src/semline/boundaries/senses.py
      - src/semline/boundaries/settings.py
      - src/semline/boundaries/weights.py
      - src/semline/boundaries/wordnet.py
      - src/semline/config
      - src/semline/datasets
      - src/semline/geometry/__init__.py
      - src/semline/geometry/lines.py
      - src/semline/images
      - src/semline/model_files
      - src/semline/naming/__init__.py
      - src/semline/naming/vocabulary.py
      - src/semline/network/__init__.py
      - src/semline/network/spec.py
      - src/semline/stages/__init__.py
      - src/semline/stages/boundaries/__init__.py
      - src/semline/stages/boundaries/data.py
      - src/semline/stages/boundaries/fit.py
      - src/semline/stages/boundaries/wordnet.py
      - src/semline/stages/run.py
      - src/stage.py
    params:
      - results/boundaries/config.yaml: [split, regions, concepts, weighting]
    outs:
      - runs/boundaries/model.npz: { persist: true }

  predict:
    foreach: ${variants}
    do:
      wdir: ../..
      cmd: python src/stage.py boundaries.predict boundaries/${key}
      deps:
        - data/${data}
        - data/${named_data}
        - runs/boundaries/model.npz
        - src/semline/__init__.py
        - src/semline/base
        - src/semline/boundaries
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
        - src/semline/stages/boundaries/__init__.py
        - src/semline/stages/boundaries/data.py
        - src/semline/stages/boundaries/predict.py
        - src/semline/stages/run.py
        - src/stage.py
      params:
        - results/boundaries/${key}/config.yaml: [split, weighting]
      outs:
        - runs/boundaries/${key}

  evaluate:
    foreach: ${variants}
    do:
      wdir: ../..
      cmd: python src/stage.py boundaries.evaluate boundaries/${key}
      deps:
        - data/${data}
        - data/${named_data}
        - runs/boundaries/${key}
        - results/boundaries/training.json
        - src/semline/__init__.py
        - src/semline/base
        - src/semline/boundaries/__init__.py
        - src/semline/boundaries/settings.py
        - src/semline/config
        - src/semline/datasets
        - src/semline/geometry/__init__.py
        - src/semline/geometry/cells.py
        - src/semline/geometry/lines.py
        - src/semline/geometry/overlap.py
        - src/semline/images
        - src/semline/metrics/__init__.py
        - src/semline/metrics/boundaries.py
        - src/semline/metrics/boundary_evaluation.py
        - src/semline/metrics/evaluation.py
        - src/semline/metrics/horizon.py
        - src/semline/metrics/lines.py
        - src/semline/metrics/pairing.py
        - src/semline/metrics/thinning.py
        - src/semline/model_files
        - src/semline/network/__init__.py
        - src/semline/network/spec.py
        - src/semline/outputs
        - src/semline/reports
        - src/semline/stages/__init__.py
        - src/semline/stages/boundaries/__init__.py
        - src/semline/stages/boundaries/data.py
        - src/semline/stages/boundaries/evaluate.py
        - src/semline/stages/publish.py
        - src/semline/stages/results.py
        - src/semline/stages/run.py
        - src/semline/training/__init__.py
        - src/semline/training/logged_model.py
        - src/semline/training/provenance.py
        - src/semline/training/tracking.py
        - src/stage.py
      params:
        - results/boundaries/${key}/config.yaml: [thresholds]
      outs:
        - results/boundaries/${key}/details.json: { cache: false, persist: true }
        - results/boundaries/${key}/metrics.json: { cache: false, persist: true }
      metrics:
        - results/boundaries/${key}.json: { cache: false, persist: true }
