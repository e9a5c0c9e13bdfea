# The second paper: `dvc repro pipelines/boundaries/dvc.yaml`. With pipelines/regions it is one
# graph: train -> vocabulary -> label -> fit -> predict -> evaluate.
vars:
  - packages:
      - &boundaries src/semline/boundaries
      - &core src/semline/core
      - &datasets src/semline/datasets
      - &geometry src/semline/geometry
      - &metrics src/semline/metrics
      - &network src/semline/network
      - &outputs src/semline/outputs
      - &photos src/semline/photos
      - &regions src/semline/regions
      - &segmentation src/semline/segmentation
      - &training src/semline/training
      - &wordnet src/semline/wordnet

stages:
  fetch:
    foreach: [bsds500, siftflow]
    do:
      wdir: ../..
      cmd: python src/stage.py fetch ${item}
      deps: ["conf/data/${item}.yaml", *core, *datasets, *geometry, *network, *photos, *training]
      outs:
        - data/${item}: { persist: true }

  wordnet:
    wdir: ../..
    cmd: python src/stage.py wordnet.fetching:fetch_wordnet data/wordnet
    deps: [*core, *datasets, *wordnet]
    outs:
      - data/wordnet: { persist: true }

  configure_model:
    wdir: ../..
    cmd: python src/stage.py configure pipelines/boundaries/params.yaml boundaries
    deps: [conf, pipelines/boundaries/params.yaml, *core, *datasets, *network, *training]
    outs:
      - results/boundaries/config.yaml: { cache: false, persist: true }

  configure:
    foreach: ${variants}
    do:
      wdir: ../..
      cmd: python src/stage.py configure pipelines/boundaries/params.yaml boundaries/${key}
      deps: [conf, pipelines/boundaries/params.yaml, *core, *datasets, *network, *training]
      outs:
        - results/boundaries/${key}/config.yaml: { cache: false, persist: true }

  train:
    wdir: ../..
    cmd: python src/stage.py segmentation.training.train:train boundaries
    deps: ["data/${data}",
           *core, *datasets, *geometry, *metrics, *network, *photos, *segmentation, *training]
    params:
      - results/boundaries/config.yaml:
          [model, seed, ckpt_path, monitor, split, backbone, optim, trainer, callbacks, logger,
           edges, regions]
    outs:
      - runs/boundaries/edges.onnx: { persist: true }
      - results/boundaries/training.json: { cache: false, persist: true }

  fit:
    wdir: ../..
    cmd: >-
      python src/stage.py boundaries.experiments.fit:fit boundaries
      data/wordnet runs/regions/vocabulary.npz runs/regions/bsds500_senses.csv
    deps: ["data/${data}", "data/${named_data}", data/wordnet, runs/boundaries/edges.onnx,
           runs/regions/vocabulary.npz, runs/regions/bsds500_senses.csv,
           *boundaries, *core, *datasets, *geometry, *network, *photos, *regions, *segmentation,
           *training, *wordnet]
    params:
      - results/boundaries/config.yaml: [split, regions, concepts, weighting]
    outs:
      - runs/boundaries/model.npz: { persist: true }

  predict:
    foreach: ${variants}
    do:
      wdir: ../..
      cmd: python src/stage.py boundaries.experiments.predict:predict boundaries/${key}
      deps: ["data/${data}", "data/${named_data}", runs/boundaries/model.npz,
             *boundaries, *core, *datasets, *geometry, *network, *photos, *regions, *segmentation,
             *training, *wordnet]
      params:
        - results/boundaries/${key}/config.yaml: [split, weighting]
      outs: ["runs/boundaries/${key}"]

  evaluate:
    foreach: ${variants}
    do:
      wdir: ../..
      cmd:
        - python src/stage.py boundaries.experiments.evaluate:evaluate boundaries/${key}
        - python src/stage.py publish boundaries/${key}
      deps: ["data/${data}", "data/${named_data}", "runs/boundaries/${key}",
             results/boundaries/training.json,
             *boundaries, *core, *datasets, *geometry, *metrics, *network, *outputs, *photos,
             *segmentation, *training]
      params:
        - results/boundaries/${key}/config.yaml: [split, thresholds]
      outs:
        - results/boundaries/${key}/details.json: { cache: false, persist: true }
        - results/boundaries/${key}/metrics.json: { cache: false, persist: true }
      metrics:
        - results/boundaries/${key}.json: { cache: false, persist: true }
