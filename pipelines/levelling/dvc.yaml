# Horizons and levelling: `dvc repro pipelines/levelling/dvc.yaml`. The other pipelines fetch SEL
# and BSDS500, and train SLNet. horizons/ and ordinary/ come from SEMLINE_DATA.
stages:
  fit:
    wdir: ../..
    cmd: python src/stage.py fit_gravity
    deps:
      - data/sel
      - pipelines/levelling/water.txt
      - src/semline/models/default.onnx
      - src/semline/__init__.py
      - src/semline/base
      - src/semline/boundaries/__init__.py
      - src/semline/boundaries/settings.py
      - src/semline/config
      - src/semline/datasets
      - src/semline/detection
      - src/semline/geometry
      - src/semline/images
      - src/semline/levelling/__init__.py
      - src/semline/levelling/camera.py
      - src/semline/levelling/cues.py
      - src/semline/levelling/fusion.py
      - src/semline/levelling/gravity.py
      - src/semline/levelling/segments.py
      - src/semline/levelling/texture.py
      - src/semline/levelling/zenith.py
      - src/semline/metrics/__init__.py
      - src/semline/metrics/horizon.py
      - src/semline/model_files
      - src/semline/network
      - src/semline/stages/__init__.py
      - src/semline/stages/fit_gravity.py
      - src/semline/stages/run.py
      - src/semline/stages/tilted_photos.py
      - src/stage.py
    outs:
      - src/semline/models/gravity.json: { cache: false, persist: true }

  score:
    foreach:
      default-tuning: { model: src/semline/models/default.onnx, split: tuning }
      default-test: { model: src/semline/models/default.onnx, split: test }
    do:
      wdir: ../..
      cmd: python src/stage.py score_levelling ${item.model} ${item.split}
      deps:
        - data/bsds500
        - data/sel
        - pipelines/levelling/water.txt
        - ${item.model}
        - src/semline/__init__.py
        - src/semline/base
        - src/semline/boundaries/__init__.py
        - src/semline/boundaries/settings.py
        - src/semline/config
        - src/semline/datasets
        - src/semline/detection
        - src/semline/geometry
        - src/semline/images
        - src/semline/levelling/__init__.py
        - src/semline/levelling/camera.py
        - src/semline/levelling/cues.py
        - src/semline/levelling/drawing.py
        - src/semline/levelling/fusion.py
        - src/semline/levelling/gravity.py
        - src/semline/levelling/horizon.py
        - src/semline/levelling/options.py
        - src/semline/levelling/segments.py
        - src/semline/levelling/texture.py
        - src/semline/levelling/tilt.py
        - src/semline/levelling/zenith.py
        - src/semline/metrics/__init__.py
        - src/semline/metrics/horizon.py
        - src/semline/model_files
        - src/semline/models/gravity.json
        - src/semline/network
        - src/semline/stages/__init__.py
        - src/semline/stages/run.py
        - src/semline/stages/score_levelling.py
        - src/semline/stages/tilted_photos.py
        - src/stage.py
      outs:
        - results/levelling/${key}.json: { cache: false, persist: true }

  primary:
    foreach:
      default: src/semline/models/default.onnx
      slnet: runs/slnet/model.safetensors
    do:
      wdir: ../..
      cmd: python src/stage.py score_primary ${key} ${item}
      deps:
        - ${item}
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
        - src/semline/metrics/horizon.py
        - src/semline/model_files
        - src/semline/network
        - src/semline/stages/__init__.py
        - src/semline/stages/run.py
        - src/semline/stages/score_primary.py
        - src/semline/stages/tilted_photos.py
        - src/stage.py
      outs:
        - results/levelling/${key}-primary.json: { cache: false, persist: true }

  simplify:
    wdir: ../..
    cmd: python src/stage.py score_simplify
    deps:
      - data/sel
      - src/semline/models/colour_words.json
      - src/semline/models/default.onnx
      - src/semline/__init__.py
      - src/semline/applications
      - src/semline/base
      - src/semline/boundaries/__init__.py
      - src/semline/boundaries/settings.py
      - src/semline/config
      - src/semline/datasets
      - src/semline/detection
      - src/semline/geometry
      - src/semline/images
      - src/semline/model_files
      - src/semline/network
      - src/semline/stages/__init__.py
      - src/semline/stages/run.py
      - src/semline/stages/score_simplify.py
      - src/semline/stages/tilted_photos.py
      - src/stage.py
    outs:
      - results/levelling/simplify.json: { cache: false, persist: true }
