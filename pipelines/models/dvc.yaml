# The shipped detectors: `dvc repro pipelines/models/dvc.yaml`. The top-level pipeline fetches SEL.
stages:
  fetch:
    foreach: [siftflow, bsds500]
    do:
      wdir: ../..
      cmd: python src/stage.py fetch ${item}
      deps:
        - conf/data/${item}.yaml
        - src/semline/__init__.py
        - src/semline/base
        - src/semline/boundaries/__init__.py
        - src/semline/boundaries/settings.py
        - src/semline/config
        - src/semline/datasets
        - src/semline/geometry/__init__.py
        - src/semline/geometry/lines.py
        - src/semline/images
        - src/semline/model_files
        - src/semline/network/__init__.py
        - src/semline/network/spec.py
        - src/semline/stages/__init__.py
        - src/semline/stages/fetch.py
        - src/semline/stages/run.py
        - src/stage.py
      outs:
        - data/${item}: { persist: true }

  released: # 0.2.0, whose own pipeline fine-tunes its two detectors from DINOv2
    wdir: ../..
    cmd: python src/stage.py released 390f391
    deps:
      - src/semline/__init__.py
      - src/semline/base
      - src/semline/geometry/__init__.py
      - src/semline/geometry/candidates.py
      - src/semline/geometry/grid.py
      - src/semline/geometry/lines.py
      - src/semline/model_files
      - src/semline/network
      - src/semline/stages/__init__.py
      - src/semline/stages/released.py
      - src/stage.py
    outs:
      - runs/released/accurate.safetensors: { persist: true }
      - runs/released/default.safetensors: { persist: true }

  configure:
    foreach: ${variants}
    do:
      wdir: ../..
      cmd: python src/stage.py configure pipelines/models/params.yaml ${key}
      deps:
        - conf
        - pipelines/models/params.yaml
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
        - results/${key}/config.yaml: { cache: false, persist: true }

  prepare:
    foreach: ${variants}
    do:
      wdir: ../..
      cmd: python src/stage.py prepare ${key}
      deps:
        - data/${data}
        - src/semline/__init__.py
        - src/semline/base
        - src/semline/boundaries/__init__.py
        - src/semline/boundaries/settings.py
        - src/semline/config
        - src/semline/datasets
        - src/semline/geometry/__init__.py
        - src/semline/geometry/lines.py
        - src/semline/images/__init__.py
        - src/semline/images/listing.py
        - src/semline/images/reading.py
        - src/semline/model_files
        - src/semline/network/__init__.py
        - src/semline/network/spec.py
        - src/semline/stages/__init__.py
        - src/semline/stages/prepare.py
        - src/semline/stages/run.py
        - src/stage.py
      params:
        - results/${key}/config.yaml: [data.name, split]
      outs:
        - runs/${key}/splits: { persist: true }

  train:
    foreach: ${variants}
    do:
      wdir: ../..
      cmd: python src/stage.py train ${key}
      deps:
        - ${item.needs}
        - runs/${key}/splits
        - src/semline/__init__.py
        - src/semline/base
        - src/semline/boundaries/__init__.py
        - src/semline/boundaries/settings.py
        - src/semline/config
        - src/semline/datasets/__init__.py
        - src/semline/datasets/records.py
        - src/semline/detection/__init__.py
        - src/semline/detection/decoding.py
        - src/semline/detection/edges.py
        - src/semline/detection/snapping.py
        - src/semline/detection/straight_edge.py
        - src/semline/geometry
        - src/semline/images/__init__.py
        - src/semline/images/reading.py
        - src/semline/images/warping.py
        - src/semline/metrics/__init__.py
        - src/semline/metrics/boundaries.py
        - src/semline/metrics/lines.py
        - src/semline/metrics/thinning.py
        - src/semline/metrics/torch_metrics.py
        - src/semline/model_files
        - src/semline/network
        - src/semline/stages/__init__.py
        - src/semline/stages/run.py
        - src/semline/stages/train.py
        - src/semline/stages/training.py
        - src/semline/tasks/__init__.py
        - src/semline/tasks/lines
        - src/semline/training
        - src/stage.py
      params:
        - results/${key}/config.yaml:
            [model, seed, ckpt_path, monitor, backbone, optim, trainer, callbacks, logger, init,
             teacher, extra_labels, regression, pooling, head, sampling, loss, augment, validation]
      outs:
        - runs/${key}/weights.safetensors: { persist: true }
        - results/${key}/training.json: { cache: false, persist: true }

  package:
    foreach: ${variants}
    do:
      wdir: ../..
      cmd: python src/stage.py package ${key}
      deps:
        - runs/${key}/splits
        - runs/${key}/weights.safetensors
        - ${item.joins[0]}
        - ${item.joins[1]}
        - src/semline/__init__.py
        - src/semline/base
        - src/semline/boundaries/__init__.py
        - src/semline/boundaries/settings.py
        - src/semline/config
        - src/semline/datasets
        - src/semline/detection
        - src/semline/geometry
        - src/semline/images
        - src/semline/metrics/__init__.py
        - src/semline/metrics/evaluation.py
        - src/semline/metrics/horizon.py
        - src/semline/metrics/lines.py
        - src/semline/metrics/pairing.py
        - src/semline/metrics/reliability.py
        - src/semline/model_files
        - src/semline/network
        - src/semline/stages/__init__.py
        - src/semline/stages/package.py
        - src/semline/stages/predict.py
        - src/semline/stages/run.py
        - src/semline/tasks/__init__.py
        - src/semline/tasks/lines/__init__.py
        - src/semline/tasks/lines/starting_point.py
        - src/stage.py
      params:
        - results/${key}/config.yaml: [ensemble, decoding, export]
      outs:
        - runs/${key}/model.safetensors: { persist: true }
        - runs/${key}/model.onnx: { persist: true }
        - results/${key}/validation.json: { cache: false, persist: true }

  predict:
    foreach: ${variants}
    do:
      wdir: ../..
      cmd: python src/stage.py predict ${key}
      deps:
        - runs/${key}/splits
        - runs/${key}/model.onnx
        - src/semline/__init__.py
        - src/semline/base
        - src/semline/boundaries/__init__.py
        - src/semline/boundaries/settings.py
        - src/semline/config
        - src/semline/datasets/__init__.py
        - src/semline/datasets/records.py
        - src/semline/detection
        - src/semline/geometry
        - src/semline/images
        - src/semline/model_files
        - src/semline/network
        - src/semline/stages/__init__.py
        - src/semline/stages/predict.py
        - src/semline/stages/run.py
        - src/stage.py
      params:
        - results/${key}/config.yaml: [export]
      outs:
        - results/${key}/predictions.jsonl: { cache: false, persist: true }

  evaluate:
    foreach: ${variants}
    do:
      wdir: ../..
      cmd: python src/stage.py evaluate ${key}
      deps:
        - runs/${key}/splits
        - results/${key}/predictions.jsonl
        - results/${key}/training.json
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
        - src/semline/metrics/evaluation.py
        - src/semline/metrics/horizon.py
        - src/semline/metrics/lines.py
        - src/semline/metrics/pairing.py
        - src/semline/model_files
        - src/semline/network/__init__.py
        - src/semline/network/spec.py
        - src/semline/reports
        - src/semline/stages/__init__.py
        - src/semline/stages/evaluate.py
        - src/semline/stages/publish.py
        - src/semline/stages/results.py
        - src/semline/stages/run.py
        - src/semline/training/__init__.py
        - src/semline/training/logged_model.py
        - src/semline/training/provenance.py
        - src/semline/training/tracking.py
        - src/stage.py
      outs:
        - results/${key}/curves.csv: { cache: false, persist: true }
        - results/${key}/details.json: { cache: false, persist: true }
        - results/${key}/metrics.json: { cache: false, persist: true }
      metrics:
        - results/${key}.json: { cache: false, persist: true }

  model_labels:
    wdir: ../..
    cmd: python src/stage.py model_labels teacher
    deps:
      - data/bsds500
      - data/siftflow
      - runs/teacher/splits
      - runs/teacher/model.onnx
      - src/semline/__init__.py
      - src/semline/base
      - src/semline/boundaries/__init__.py
      - src/semline/boundaries/settings.py
      - src/semline/config
      - src/semline/datasets/__init__.py
      - src/semline/datasets/photo_sets.py
      - src/semline/datasets/records.py
      - src/semline/detection
      - src/semline/geometry
      - src/semline/images
      - src/semline/model_files
      - src/semline/network
      - src/semline/stages/__init__.py
      - src/semline/stages/model_labels.py
      - src/semline/stages/run.py
      - src/stage.py
    outs:
      - runs/teacher/model_labels.jsonl: { persist: true }

  model_card:
    wdir: ../..
    cmd: python src/stage.py model_card
    deps:
      - data/bsds500
      - data/siftflow
      - runs/accurate/model.onnx
      - runs/accurate/splits
      - runs/default/model.onnx
      - runs/default/splits
      - src/semline/__init__.py
      - src/semline/base
      - src/semline/boundaries/__init__.py
      - src/semline/boundaries/settings.py
      - src/semline/config
      - src/semline/datasets
      - src/semline/detection
      - src/semline/geometry
      - src/semline/images
      - src/semline/metrics/__init__.py
      - src/semline/metrics/evaluation.py
      - src/semline/metrics/horizon.py
      - src/semline/metrics/lines.py
      - src/semline/metrics/pairing.py
      - src/semline/metrics/reliability.py
      - src/semline/model_files
      - src/semline/network
      - src/semline/reports/__init__.py
      - src/semline/reports/figures.py
      - src/semline/stages/__init__.py
      - src/semline/stages/model_card.py
      - src/semline/stages/run.py
      - src/stage.py
    outs:
      - docs/images/reliability.png: { cache: false, persist: true }
      - results/models/card.json: { cache: false, persist: true }
      - runs/default/symmetry.jpg: { persist: true }

  colour_words:
    wdir: ../..
    cmd: python src/stage.py colour_words default
    deps:
      - runs/default/splits
      - src/semline/__init__.py
      - src/semline/applications/__init__.py
      - src/semline/applications/colour_words.py
      - src/semline/base
      - src/semline/boundaries/__init__.py
      - src/semline/boundaries/settings.py
      - src/semline/config
      - src/semline/datasets/__init__.py
      - src/semline/datasets/records.py
      - src/semline/geometry/__init__.py
      - src/semline/geometry/lines.py
      - src/semline/images/__init__.py
      - src/semline/images/colour.py
      - src/semline/images/reading.py
      - src/semline/model_files
      - src/semline/network/__init__.py
      - src/semline/network/spec.py
      - src/semline/stages/__init__.py
      - src/semline/stages/colour_words.py
      - src/semline/stages/run.py
      - src/stage.py
    outs:
      - runs/default/colour_words.json: { persist: true }
