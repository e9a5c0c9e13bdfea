# Naming regions: `dvc repro pipelines/regions/dvc.yaml`. The data, the edge network, the split and
# the fitted model come from pipelines/boundaries, whose run is called `boundaries`.
vars:
  - packages: [&core src/semline/core, &geometry src/semline/geometry, &photos src/semline/photos,
      &datasets src/semline/datasets, &network src/semline/network, &metrics src/semline/metrics,
      &training src/semline/training, &wordnet src/semline/wordnet, &segmentation src/semline/segmentation,
      &regions src/semline/regions, &boundaries src/semline/boundaries]
  - kept: [&cached { persist: true }, &in_git { persist: true, cache: false }]

stages:
  embedder:
    wdir: ../..
    cmd: >-
      python src/stage.py regions.fitting.embedder:export ${tower} ${quantisation.step}
      data/bsds500 ${quantisation.photos} ${quantisation.patches} runs/regions/patches.onnx.gz
    deps: [data/bsds500, *core, *datasets, *geometry, *network, *photos, *regions]
    outs: [runs/regions/patches.onnx.gz: *cached]

  vocabulary:
    wdir: ../..
    cmd: >-
      python src/stage.py regions.fitting.vocabulary:build boundaries pipelines/regions/params.yaml
      pipelines/regions/vocabulary.csv data/wordnet runs/regions/patches.onnx.gz
      runs/regions/vocabulary.npz
    deps: [data/bsds500, data/siftflow, data/wordnet, pipelines/regions/vocabulary.csv,
           runs/boundaries/edges.onnx, runs/regions/patches.onnx.gz,
           *core, *datasets, *geometry, *network, *photos, *regions, *segmentation, *training,
           *wordnet]
    params:
      - pipelines/regions/params.yaml: [tower, naming, offsets, corrections, examples]
      - results/boundaries/config.yaml: [split, regions]
    outs: [runs/regions/vocabulary.npz: *cached]

  label:
    wdir: ../..
    cmd: >-
      python src/stage.py regions.fitting.labels:label data/bsds500 ${labels.smallest}
      runs/boundaries/edges.onnx runs/regions/patches.onnx.gz runs/regions/vocabulary.npz
      runs/regions/bsds500_senses.csv
    deps: [data/bsds500,
           runs/boundaries/edges.onnx, runs/regions/patches.onnx.gz, runs/regions/vocabulary.npz,
           *core, *datasets, *geometry, *photos, *regions, *segmentation]
    outs: [runs/regions/bsds500_senses.csv: *cached]

  claim:
    wdir: ../..
    cmd: >-
      python src/stage.py boundaries.experiments.claim:score_claim boundaries
      pipelines/regions/params.yaml runs/regions/patches.onnx.gz runs/regions/vocabulary.npz
      runs/regions/bsds500_senses.csv results/regions/claim.json
    deps: [data/bsds500, runs/boundaries/model.npz, runs/regions/patches.onnx.gz,
           runs/regions/vocabulary.npz, runs/regions/bsds500_senses.csv,
           *boundaries, *core, *datasets, *geometry, *metrics, *network, *photos, *regions,
           *segmentation, *training, *wordnet]
    params:
      - pipelines/regions/params.yaml: [claim]
      - results/boundaries/config.yaml: [split]
    outs: [results/regions/claim.json: *in_git]
