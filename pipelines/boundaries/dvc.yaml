# Boundary detection: `dvc repro pipelines/boundaries/dvc.yaml`. pipelines/models fetches the photos.
stages:
  wordnet:
    wdir: ../..
    cmd: python -m semline.stages.boundaries.wordnet
    outs:
      - data/wordnet: { persist: true }
    deps:
      - src/semline/stages/boundaries/wordnet.py

  configure_model:
    wdir: ../..
    cmd: python -m semline.stages.boundaries.configure pipelines/boundaries/params.yaml
    deps:
      - conf
      - pipelines/boundaries/params.yaml
    outs:
      - results/boundaries/config.yaml: { cache: false, persist: true }

  configure:
    foreach: ${variants}
    do:
      wdir: ../..
      cmd: python -m semline.stages.boundaries.configure pipelines/boundaries/params.yaml ${key}
      deps:
        - conf
        - pipelines/boundaries/params.yaml
      outs:
        - results/boundaries/${key}/config.yaml: { cache: false, persist: true }

  train:
    wdir: ../..
    cmd: python -m semline.stages.boundaries.train
    deps:
      - data/${data}
      - src/semline/network/edgenet.py
      - src/semline/training/edge_module.py
      - src/semline/training/edge_samples.py
    params:
      - results/boundaries/config.yaml: [seed, split, backbone, edges, optim, trainer]
    outs:
      - runs/boundaries/edges.onnx: { persist: true }
      - results/boundaries/training.json: { cache: false, persist: true }

  fit:
    wdir: ../..
    cmd: python -m semline.stages.boundaries.fit
    deps:
      - data/${named_data}
      - data/wordnet
      - runs/boundaries/edges.onnx
      - src/semline/boundaries/counts.py
      - src/semline/boundaries/exemplars.py
      - src/semline/boundaries/features.py
      - src/semline/boundaries/fitting.py
      - src/semline/boundaries/regions.py
      - src/semline/models/siftflow_senses.csv
    params:
      - results/boundaries/config.yaml: [split, regions, concepts, weighting]
    outs:
      - runs/boundaries/model.npz: { persist: true }

  predict:
    foreach: ${variants}
    do:
      wdir: ../..
      cmd: python -m semline.stages.boundaries.predict ${key}
      deps:
        - data/${data}
        - data/${named_data}
        - runs/boundaries/model.npz
        - src/semline/boundaries/detector.py
        - src/semline/boundaries/edges.py
        - src/semline/boundaries/merging.py
        - src/semline/boundaries/weights.py
      params:
        - results/boundaries/${key}/config.yaml: [split, weighting]
      outs:
        - runs/boundaries/${key}

  evaluate:
    foreach: ${variants}
    do:
      wdir: ../..
      cmd: python -m semline.stages.boundaries.evaluate ${key}
      deps:
        - runs/boundaries/${key}
        - results/boundaries/training.json
        - src/semline/metrics/boundaries.py
      params:
        - results/boundaries/${key}/config.yaml: [thresholds]
      outs:
        - results/boundaries/${key}/details.json: { cache: false, persist: true }
      metrics:
        - results/boundaries/${key}/metrics.json: { cache: false, persist: true }

  report:
    wdir: ../..
    cmd: python -m semline.stages.boundaries.report
    deps:
      - results/boundaries
      - runs/boundaries/model.npz
      - src/semline/stages/boundaries/report.py
    outs:
      - reports/boundaries: { persist: true }
