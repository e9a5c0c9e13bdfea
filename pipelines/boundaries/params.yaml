# The rows of the boundary table. Keys override conf/task/edges.yaml. Top-level ones
# apply to the model that all variants share; a variant sets only `weighting` and `thresholds`.
model: edgenet
data: bsds500
named_data: siftflow

variants:
  contrast: { weighting: { method: contrast } }
  learnt: {}
  # What concepts add to the default. Eq. 1 and Eq. 2 are scored in pipelines/regions.
  edges_only: { weighting: { semantic_gain: 0 }, thresholds: 16 }
  flat_concepts: { thresholds: 16 }
  wordnet: { weighting: { wordnet: true }, thresholds: 16 }
