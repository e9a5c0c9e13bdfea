# The SLNet paper's Table 1. `dvc repro evaluate@slnet` runs one row.
#
# params.yaml names the rows, and its other keys are Hydra overrides of conf/ for all of them:
#   dvc exp run -S backbone=resnet18 -S +optim.lr=0.0003
# Its `needs` is a file or folder of your own that training reads, such as a plug-in.
#
# A stage lists all the source that it imports, which a test checks. Outputs persist and are
# replaced atomically, so a stage that fails leaves the earlier ones.
stages:
  fetch:
    cmd: python src/stage.py fetch ${data}
    deps:
      - conf/data/${data}.yaml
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
      - data/${data}: { persist: true }

  configure:
    foreach: ${variants}
    do:
      cmd: python src/stage.py configure params.yaml ${key}
      deps:
        - conf
        - params.yaml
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

  augment:
    foreach: ${variants}
    do:
      cmd: python src/stage.py augment ${key}
      deps:
        - runs/${key}/splits
        - src/semline/__init__.py
        - src/semline/base
        - src/semline/boundaries/__init__.py
        - src/semline/boundaries/settings.py
        - src/semline/config
        - src/semline/datasets/__init__.py
        - src/semline/datasets/records.py
        - src/semline/geometry/__init__.py
        - src/semline/geometry/candidates.py
        - src/semline/geometry/lines.py
        - src/semline/model_files
        - src/semline/network/__init__.py
        - src/semline/network/spec.py
        - src/semline/stages/__init__.py
        - src/semline/stages/augment.py
        - src/semline/stages/run.py
        - src/semline/tasks/__init__.py
        - src/semline/tasks/lines/__init__.py
        - src/semline/tasks/lines/line_pool.py
        - src/stage.py
      params:
        - results/${key}/config.yaml: [seed, sampling]
      outs:
        - runs/${key}/line_pools.npy: { persist: true }

  train:
    foreach: ${variants}
    do:
      cmd: python src/stage.py train ${key}
      deps:
        - ${needs}
        - runs/${key}/splits
        - runs/${key}/line_pools.npy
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
      cmd: python src/stage.py package ${key}
      deps:
        - runs/${key}/splits
        - runs/${key}/weights.safetensors
        - ${needs}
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
        - results/${key}/validation.json: { cache: false, persist: true }

  predict:
    foreach: ${variants}
    do:
      cmd: python src/stage.py predict ${key}
      deps:
        - runs/${key}/splits
        - runs/${key}/model.safetensors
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

  collect:
    foreach: ${variants}
    do:
      cmd: python src/stage.py collect ${key}
      deps:
        - results/${key}/details.json
        - results/${key}/metrics.json
        - results/${key}/predictions.jsonl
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
        - src/semline/stages/collect.py
        - src/semline/stages/run.py
        - src/stage.py
      outs:
        - reports/scores/${key}.json: { persist: true }

  report:
    cmd: python src/stage.py report
    deps:
      - reports/scores
      - src/semline/__init__.py
      - src/semline/base
      - src/semline/boundaries/__init__.py
      - src/semline/boundaries/adjacency.py
      - src/semline/boundaries/counts.py
      - src/semline/boundaries/exemplars.py
      - src/semline/boundaries/figure.py
      - src/semline/boundaries/hierarchy.py
      - src/semline/boundaries/model.py
      - src/semline/boundaries/priors.py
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
      - src/semline/metrics/evaluation.py
      - src/semline/metrics/horizon.py
      - src/semline/metrics/lines.py
      - src/semline/metrics/pairing.py
      - src/semline/model_files
      - src/semline/network/__init__.py
      - src/semline/network/spec.py
      - src/semline/reports
      - src/semline/stages/__init__.py
      - src/semline/stages/report.py
      - src/semline/stages/results.py
      - src/semline/stages/run.py
      - src/semline/templates
      - src/stage.py
    outs:
      - reports/curves.png: { persist: true }
      - reports/index.html: { persist: true }

plots: # Figure 9
  - accuracy:
      x: tau
      x_label: mIoU threshold
      y:
        results/slnet/curves.csv: accuracy
        results/slnet_seed1/curves.csv: accuracy
        results/slnet_seed2/curves.csv: accuracy
        results/slnet_no_reg/curves.csv: accuracy
        results/slnet_slp/curves.csv: accuracy
        results/slnet_rect/curves.csv: accuracy
        results/slnet_paper/curves.csv: accuracy
  - precision:
      x: tau
      x_label: mIoU threshold
      y:
        results/slnet/curves.csv: precision
        results/slnet_seed1/curves.csv: precision
        results/slnet_seed2/curves.csv: precision
        results/slnet_no_reg/curves.csv: precision
        results/slnet_slp/curves.csv: precision
        results/slnet_rect/curves.csv: precision
        results/slnet_paper/curves.csv: precision
  - recall:
      x: tau
      x_label: mIoU threshold
      y:
        results/slnet/curves.csv: recall
        results/slnet_seed1/curves.csv: recall
        results/slnet_seed2/curves.csv: recall
        results/slnet_no_reg/curves.csv: recall
        results/slnet_slp/curves.csv: recall
        results/slnet_rect/curves.csv: recall
        results/slnet_paper/curves.csv: recall
