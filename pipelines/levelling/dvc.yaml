# Horizons, levelling and simplification: `dvc repro pipelines/levelling/dvc.yaml`. The other
# pipelines fetch SEL and BSDS500, and train the detectors.
vars:
  - packages: [&core src/semline/core, &geometry src/semline/geometry, &photos src/semline/photos,
      &datasets src/semline/datasets, &network src/semline/network, &detection src/semline/detection,
      &metrics src/semline/metrics, &training src/semline/training, &horizon src/semline/horizon,
      &levelling src/semline/levelling, &simplification src/semline/simplification]
  - kept: [&cached { persist: true }, &in_git { persist: true, cache: false }]

stages:
  fetch: # from SEMLINE_DATA, as docs/horizons.md describes
    foreach: [horizons, ordinary]
    do:
      wdir: ../..
      cmd: python src/stage.py fetch ${item}
      deps: ["conf/data/${item}.yaml", *core, *geometry, *photos, *datasets, *network, *training]
      outs: ["data/${item}": *cached]

  fit:
    wdir: ../..
    cmd: python src/stage.py horizon.fitting:fit_gravity runs/default/model.onnx
      data runs/default/splits pipelines/levelling/water.txt runs/levelling/gravity.json
    deps: [runs/default/model.onnx,
      data/horizons, data/ordinary, data/sel, runs/default/splits, pipelines/levelling/water.txt,
      *core, *geometry, *photos, *datasets, *network, *detection, *metrics, *horizon]
    outs: [runs/levelling/gravity.json: *cached]

  score:
    foreach: [tuning, test]
    do:
      wdir: ../..
      cmd: python src/stage.py levelling.scoring:score_levelling runs/default/model.onnx
        runs/levelling/gravity.json data runs/default/splits pipelines/levelling/water.txt
        ${item} results/levelling/default-${item}.json
      deps: [runs/default/model.onnx, runs/levelling/gravity.json, data/bsds500,
        data/horizons, data/ordinary, data/sel, runs/default/splits, pipelines/levelling/water.txt,
        *core, *geometry, *photos, *datasets, *network, *detection, *metrics, *horizon, *levelling]
      outs: ["results/levelling/default-${item}.json": *in_git]

  primary: # the SLNet paper's Table 2
    foreach: { default: runs/default/model.onnx, slnet: runs/slnet/model.safetensors }
    do:
      wdir: ../..
      cmd: python src/stage.py horizon.scoring:score_primary ${item}
        data/horizons results/levelling/${key}-primary.json
      deps: ["${item}", data/horizons,
        *core, *geometry, *photos, *datasets, *network, *detection, *metrics, *horizon]
      outs: ["results/levelling/${key}-primary.json": *in_git]

  simplify: # its Table 3
    wdir: ../..
    cmd: python src/stage.py simplification.scoring:score_simplify runs/default/model.onnx
      runs/default/colour_words.json data/sel runs/default/splits/test.jsonl
      results/levelling/simplify.json
    deps: [runs/default/model.onnx, runs/default/colour_words.json, data/sel, runs/default/splits,
      *core, *geometry, *photos, *datasets, *network, *detection, *simplification]
    outs: [results/levelling/simplify.json: *in_git]
