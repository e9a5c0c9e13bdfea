# The shipped detectors: `make models`. The other pipelines fetch the photos.
vars:
  - packages: [&core src/semline/core, &geometry src/semline/geometry, &photos src/semline/photos,
      &datasets src/semline/datasets, &network src/semline/network, &detection src/semline/detection,
      &metrics src/semline/metrics, &training src/semline/training]
  - kept: [&cached { persist: true }, &in_git { persist: true, cache: false }]

stages:
  released: # 0.2.0, whose own pipeline fine-tunes its two detectors from DINOv2
    wdir: ../..
    cmd: python src/stage.py training.lines.released:restore 390f391 runs/released
    deps: [*core, *geometry, *network, *training]
    outs: [runs/released/accurate.safetensors: *cached, runs/released/default.safetensors: *cached]

  configure:
    foreach: ${variants}
    do:
      wdir: ../..
      cmd: python src/stage.py configure pipelines/models/params.yaml ${key}
      deps: [conf, pipelines/models/params.yaml, src/semline/models, *core, *datasets, *network, *training]
      outs: ["results/${key}/config.yaml": *in_git]

  prepare:
    foreach: ${variants}
    do:
      wdir: ../..
      cmd: python src/stage.py prepare ${key}
      deps: ["data/${data}", *core, *geometry, *photos, *datasets, *network, *training]
      params: ["results/${key}/config.yaml": [data.name, split]]
      outs: ["runs/${key}/splits": *cached]

  train:
    foreach: ${chain.trained_on}
    do:
      wdir: ../..
      cmd: python src/stage.py train ${key}
      deps: ["runs/${key}/splits", "${item}",
        *core, *geometry, *photos, *datasets, *network, *detection, *metrics, *training]
      params:
        - results/${key}/config.yaml: [task, model, head, backbone, pooling, regression, init, teacher,
            extra_labels, inputs, sampling, augment, transforms, loss, optim, scheduler, trainer,
            callbacks, logger, seed, ckpt_path, monitor, validation]
      outs: ["runs/${key}/weights.safetensors": *cached, "results/${key}/training.json": *in_git]

  package:
    foreach: ${chain.single}
    do:
      wdir: ../..
      cmd: python src/stage.py package ${item}
      deps: ["runs/${item}/splits", "runs/${item}/weights.safetensors",
        *core, *geometry, *photos, *datasets, *network, *detection, *metrics, *training]
      params: ["results/${item}/config.yaml": [ensemble, ensemble_inputs, decoding, export]]
      outs: ["runs/${item}/model.safetensors": *cached, "runs/${item}/model.onnx": *cached,
        "results/${item}/validation.json": *in_git]

  package_ensemble:
    foreach: ${chain.ensembles}
    do:
      wdir: ../..
      cmd: python src/stage.py package ${key}
      deps: ["runs/${key}/splits", "runs/${key}/weights.safetensors", "${item[0]}", "${item[1]}",
        *core, *geometry, *photos, *datasets, *network, *detection, *metrics, *training]
      params: ["results/${key}/config.yaml": [ensemble, ensemble_inputs, decoding, export]]
      outs: ["runs/${key}/model.safetensors": *cached, "runs/${key}/model.onnx": *cached,
        "results/${key}/validation.json": *in_git]

  predict:
    foreach: ${variants}
    do:
      wdir: ../..
      cmd: python src/stage.py predict ${key}
      deps: ["runs/${key}/splits", "runs/${key}/model.onnx",
        *core, *geometry, *photos, *datasets, *network, *detection, *training]
      params: ["results/${key}/config.yaml": [export]]
      outs: ["results/${key}/predictions.jsonl": *in_git]

  evaluate:
    foreach: ${variants}
    do:
      wdir: ../..
      cmd: ["python src/stage.py evaluate ${key}", "python src/stage.py publish ${key}"]
      deps: ["runs/${key}/splits", "results/${key}/predictions.jsonl", "results/${key}/training.json",
        *core, *geometry, *datasets, *network, *metrics, *training]
      outs: ["results/${key}/curves.csv": *in_git, "results/${key}/details.json": *in_git,
        "results/${key}/metrics.json": *in_git]
      metrics: ["results/${key}.json": *in_git]

  model_labels:
    wdir: ../..
    cmd: python src/stage.py training.lines.model_labels:model_labels teacher
    deps: [data/bsds500, data/siftflow, runs/teacher/splits, runs/teacher/model.onnx,
      *core, *geometry, *photos, *datasets, *network, *detection, *training]
    outs: [runs/teacher/model_labels.jsonl: *cached]

  model_card:
    wdir: ../..
    cmd: python src/stage.py reports.model_card:model_card
    deps: [data/bsds500, data/siftflow, runs/accurate/model.onnx, runs/accurate/splits,
      runs/default/model.onnx, runs/default/splits, src/semline/reports,
      *core, *geometry, *photos, *datasets, *network, *detection, *metrics, *training]
    outs: [docs/images/reliability.png: *in_git, results/models/card.json: *in_git,
      runs/default/symmetry.jpg: *cached]

  colour_words:
    wdir: ../..
    cmd: python src/stage.py simplification.colour_words:fit_colour_words
      data/sel runs/default/splits/train.jsonl runs/default/colour_words.json
    deps: [data/sel, runs/default/splits, src/semline/simplification, *core, *geometry, *photos, *datasets]
    outs: [runs/default/colour_words.json: *cached]
