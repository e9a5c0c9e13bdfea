# The second paper: `dvc repro pipelines/boundaries/dvc.yaml`. With pipelines/regions it is one
# graph: train -> vocabulary -> label -> fit -> predict -> evaluate.
vars:
  - packages: [&core src/semline/core, &geometry src/semline/geometry, &photos src/semline/photos,
      &datasets src/semline/datasets, &network src/semline/network, &metrics src/semline/metrics,
      &training src/semline/training, &wordnet src/semline/wordnet, &segmentation src/semline/segmentation,
      &regions src/semline/regions, &outputs src/semline/outputs, &boundaries src/semline/boundaries]
  - kept: [&cached { persist: true }, &in_git { persist: true, cache: false }]

stages:
  fetch:
    foreach: [bsds500, siftflow]
    do:
      wdir: ../..
      cmd: python src/stage.py fetch ${item}
      deps: ["conf/data/${item}.yaml", *core, *datasets, *geometry, *network, *photos, *training]
      outs: ["data/${item}": *cached]

  wordnet:
    wdir: ../..
    cmd: python src/stage.py wordnet.fetching:fetch_wordnet data/wordnet
    deps: [*core, *datasets, *wordnet]
    outs: [data/wordnet: *cached]

  configure_model:
    wdir: ../..
    cmd: python src/stage.py configure pipelines/boundaries/params.yaml boundaries
    deps: [conf, pipelines/boundaries/params.yaml, *core, *datasets, *network, *training]
    outs: [results/boundaries/config.yaml: *in_git]

  configure:
    foreach: ${variants}
    do:
      wdir: ../..
      cmd: python src/stage.py configure pipelines/boundaries/params.yaml boundaries/${key}
      deps: [conf, pipelines/boundaries/params.yaml, *core, *datasets, *network, *training]
      outs: ["results/boundaries/${key}/config.yaml": *in_git]

  train:
    wdir: ../..
    cmd: python src/stage.py segmentation.training.train:train boundaries
    deps: ["data/${data}",
           *core, *datasets, *geometry, *metrics, *network, *photos, *segmentation, *training]
    params:
      - results/boundaries/config.yaml:
          [task, model, backbone, edges, regions, inputs, split, transforms, loss, optim, scheduler,
           trainer, callbacks, logger, seed, ckpt_path, monitor]
    outs:
      - runs/boundaries/edges.onnx: *cached
      - results/boundaries/training.json: *in_git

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
    outs: [runs/boundaries/model.npz: *cached]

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
        - results/boundaries/${key}/details.json: *in_git
        - results/boundaries/${key}/metrics.json: *in_git
      metrics: ["results/boundaries/${key}.json": *in_git]
