# The SLNet paper's Table 1. `dvc repro evaluate@slnet` runs one row.
# Outputs persist and are replaced atomically, so a stage that fails leaves the earlier ones.
stages:
  fetch:
    cmd: python -m semline.stages.fetch ${data}
    deps:
      - conf/data/${data}.yaml
    outs:
      - data/${data}: { persist: true }

  configure:
    foreach: ${variants}
    do:
      cmd: python -m semline.stages.configure params.yaml ${key}
      deps:
        - conf
        - params.yaml
      outs:
        - results/${key}/config.yaml: { cache: false, persist: true }

  prepare:
    foreach: ${variants}
    do:
      cmd: python -m semline.stages.prepare ${key}
      deps:
        - data/${data}
        - src/semline/datasets/sel.py
        - src/semline/stages/prepare.py
      params:
        - results/${key}/config.yaml: [data.name, split]
      outs:
        - runs/${key}/splits: { persist: true }

  augment:
    foreach: ${variants}
    do:
      cmd: python -m semline.stages.augment ${key}
      deps:
        - runs/${key}/splits
        - src/semline/geometry/candidates.py
        - src/semline/training/line_pool.py
      params:
        - results/${key}/config.yaml: [seed, sampling]
      outs:
        - runs/${key}/line_pools.npy: { persist: true }

  train:
    foreach: ${variants}
    do:
      cmd: python -m semline.stages.train ${key}
      deps:
        - runs/${key}/splits
        - runs/${key}/line_pools.npy
        - src/semline/network/backbone.py
        - src/semline/network/pooling.py
        - src/semline/network/slnet.py
        - src/semline/training/slnet_losses.py
        - src/semline/training/module.py
        - src/semline/training/views.py
      params:
        - results/${key}/config.yaml:
            [seed, init, teacher, extra_labels, regression, backbone, pooling, head, sampling,
             loss, augment, optim, trainer, decoding]
      outs:
        - runs/${key}/model.safetensors: { persist: true }
        - results/${key}/training.json: { cache: false, persist: true }

  predict:
    foreach: ${variants}
    do:
      cmd: python -m semline.stages.predict ${key}
      deps:
        - runs/${key}/splits
        - runs/${key}/model.safetensors
        - src/semline/detection/decoding.py
        - src/semline/detection/edges.py
        - src/semline/network/precision.py
      outs:
        - results/${key}/predictions.jsonl: { cache: false, persist: true }

  evaluate:
    foreach: ${variants}
    do:
      cmd: python -m semline.stages.evaluate ${key}
      deps:
        - runs/${key}/splits
        - results/${key}/predictions.jsonl
        - results/${key}/training.json
        - src/semline/metrics/lines.py
      outs:
        - results/${key}/details.json: { cache: false, persist: true }
      metrics:
        - results/${key}/metrics.json: { cache: false, persist: true }
      plots:
        - results/${key}/curves.csv: { cache: false, persist: true, x: tau, y: recall }

  collect:
    foreach: ${variants}
    do:
      cmd: python -m semline.stages.collect ${key}
      deps:
        - results/${key}/details.json
        - results/${key}/metrics.json
      outs:
        - reports/scores/${key}.json: { persist: true }

  report:
    cmd: python -m semline.stages.report
    deps:
      - reports/scores
      - src/semline/stages/report.py
      - src/semline/templates/report.html
    outs:
      - reports/curves.png: { persist: true }
      - reports/index.html: { persist: true }
