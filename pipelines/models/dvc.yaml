# The shipped detectors: `dvc repro pipelines/models/dvc.yaml`. The top-level pipeline fetches SEL.
stages:
  fetch:
    foreach: [siftflow, bsds500]
    do:
      wdir: ../..
      cmd: python -m semline.stages.fetch ${item}
      deps:
        - conf/data/${item}.yaml
      outs:
        - data/${item}: { persist: true }

  configure:
    foreach: ${variants}
    do:
      wdir: ../..
      cmd: python -m semline.stages.configure pipelines/models/params.yaml ${key}
      deps:
        - conf
        - pipelines/models/params.yaml
      outs:
        - results/${key}/config.yaml: { cache: false, persist: true }

  prepare:
    foreach: ${variants}
    do:
      wdir: ../..
      cmd: python -m semline.stages.prepare ${key}
      deps:
        - data/${data}
        - src/semline/datasets/sel.py
        - src/semline/stages/prepare.py
      params:
        - results/${key}/config.yaml: [data.name, split]
      outs:
        - runs/${key}/splits: { persist: true }

  train:
    foreach: ${variants}
    do:
      wdir: ../..
      cmd: python -m semline.stages.train ${key}
      deps:
        - ${item.needs}
        - runs/${key}/splits
        - src/semline/network/backbone.py
        - src/semline/network/gridnet.py
        - src/semline/training/grid_losses.py
        - src/semline/training/grid_targets.py
        - src/semline/training/module.py
        - src/semline/training/views.py
      params:
        - results/${key}/config.yaml:
            [seed, init, teacher, extra_labels, backbone, head, loss.teacher_share, augment, optim,
             trainer, decoding]
      outs:
        - runs/${key}/model.safetensors: { persist: true }
        - results/${key}/training.json: { cache: false, persist: true }

  export:
    foreach: ${variants}
    do:
      wdir: ../..
      cmd: python -m semline.stages.export ${key}
      deps:
        - runs/${key}/splits
        - runs/${key}/model.safetensors
        - src/semline/network/export.py
        - src/semline/stages/export.py
      outs:
        - runs/${key}/model.onnx: { persist: true }
        - results/${key}/validation.json: { cache: false, persist: true }

  predict:
    foreach: ${variants}
    do:
      wdir: ../..
      cmd: python -m semline.stages.predict ${key} --exported
      deps:
        - runs/${key}/splits
        - runs/${key}/model.onnx
        - src/semline/detection/decoding.py
      outs:
        - results/${key}/predictions.jsonl: { cache: false, persist: true }

  evaluate:
    foreach: ${variants}
    do:
      wdir: ../..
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

  model_labels:
    wdir: ../..
    cmd: python -m semline.stages.model_labels accurate
    deps:
      - data/siftflow
      - runs/accurate/model.onnx
      - src/semline/stages/model_labels.py
    outs:
      - runs/accurate/model_labels.jsonl: { persist: true }

  applications:
    wdir: ../..
    cmd: python -m semline.stages.applications default
    deps:
      - data/bsds500
      - runs/default/splits
      - runs/default/model.onnx
      - src/semline/applications
      - src/semline/models/colour_words.json
      - src/semline/stages/applications.py
    outs:
      - results/default/applications.json: { cache: false, persist: true }

  colour_words:
    wdir: ../..
    cmd: python -m semline.stages.colour_words default
    deps:
      - runs/default/splits
      - src/semline/stages/colour_words.py
    outs:
      - runs/default/colour_words.json: { persist: true }
