# The SLNet paper's Table 1. params.yaml names the rows, and `dvc repro evaluate@slnet` runs one.
# Outputs persist and are replaced atomically, so a stage that fails leaves the earlier ones.
vars:
  - packages: [&core src/semline/core, &geometry src/semline/geometry, &photos src/semline/photos,
      &datasets src/semline/datasets, &network src/semline/network, &detection src/semline/detection,
      &metrics src/semline/metrics, &training src/semline/training]
  - kept: [&cached { persist: true }, &in_git { persist: true, cache: false }]

stages:
  fetch:
    cmd: python src/stage.py fetch ${data}
    deps: ["conf/data/${data}.yaml", *core, *geometry, *photos, *datasets, *network, *training]
    outs: ["data/${data}": *cached]

  configure: # later stages depend on the sections of config.yaml that they read
    foreach: ${variants}
    do:
      cmd: python src/stage.py configure params.yaml ${key}
      deps: [conf, params.yaml, src/semline/models, *core, *datasets, *network, *training]
      outs: ["results/${key}/config.yaml": *in_git]

  prepare:
    foreach: ${variants}
    do:
      cmd: python src/stage.py prepare ${key}
      deps: ["data/${data}", *core, *geometry, *photos, *datasets, *network, *training]
      params: ["results/${key}/config.yaml": [data.name, split]]
      outs: ["runs/${key}/splits": *cached]

  augment:
    foreach: ${variants}
    do:
      cmd: python src/stage.py augment ${key}
      deps: ["runs/${key}/splits", *core, *geometry, *datasets, *network, *training]
      params: ["results/${key}/config.yaml": [seed, sampling]]
      outs: ["runs/${key}/line_pools.npy": *cached]

  train:
    foreach: ${variants}
    do:
      cmd: python src/stage.py train ${key}
      deps: ["runs/${key}/splits", "runs/${key}/line_pools.npy",
        *core, *geometry, *photos, *datasets, *network, *detection, *metrics, *training]
      params:
        - results/${key}/config.yaml: [task, model, head, backbone, pooling, regression, init, teacher,
            extra_labels, inputs, sampling, augment, transforms, loss, optim, scheduler, trainer,
            callbacks, logger, seed, ckpt_path, monitor, validation]
      outs: ["runs/${key}/weights.safetensors": *cached, "results/${key}/training.json": *in_git]

  package:
    foreach: ${variants}
    do:
      cmd: python src/stage.py package ${key}
      deps: ["runs/${key}/splits", "runs/${key}/weights.safetensors",
        *core, *geometry, *photos, *datasets, *network, *detection, *metrics, *training]
      params: ["results/${key}/config.yaml": [ensemble, ensemble_inputs, decoding, export]]
      outs: ["runs/${key}/model.safetensors": *cached, "results/${key}/validation.json": *in_git]

  predict:
    foreach: ${variants}
    do:
      cmd: python src/stage.py predict ${key}
      deps: ["runs/${key}/splits", "runs/${key}/model.safetensors",
        *core, *geometry, *photos, *datasets, *network, *detection, *training]
      params: ["results/${key}/config.yaml": [export]]
      outs: ["results/${key}/predictions.jsonl": *in_git]

  evaluate:
    foreach: ${variants}
    do:
      cmd: ["python src/stage.py evaluate ${key}", "python src/stage.py publish ${key}"] # to MLflow
      deps: ["runs/${key}/splits", "results/${key}/predictions.jsonl", "results/${key}/training.json",
        *core, *geometry, *datasets, *network, *metrics, *training]
      outs: ["results/${key}/curves.csv": *in_git, "results/${key}/details.json": *in_git,
        "results/${key}/metrics.json": *in_git, "reports/scored/${key}.json": *cached]
      metrics: ["results/${key}.json": *in_git]

  report:
    cmd: python src/stage.py report
    deps: [reports/scored, src/semline]
    outs: [reports/curves.png: *cached, reports/index.html: *cached]

plots: # Figure 9
  - accuracy:
      x: tau
      x_label: mIoU threshold
      y: { results/slnet/curves.csv: accuracy, results/slnet_no_reg/curves.csv: accuracy,
        results/slnet_slp/curves.csv: accuracy, results/slnet_rect/curves.csv: accuracy }
  - precision:
      x: tau
      x_label: mIoU threshold
      y: { results/slnet/curves.csv: precision, results/slnet_no_reg/curves.csv: precision,
        results/slnet_slp/curves.csv: precision, results/slnet_rect/curves.csv: precision }
  - recall:
      x: tau
      x_label: mIoU threshold
      y: { results/slnet/curves.csv: recall, results/slnet_no_reg/curves.csv: recall,
        results/slnet_slp/curves.csv: recall, results/slnet_rect/curves.csv: recall }
