# The rows of the boundary table. Keys override conf/model/edgenet.yaml. Top-level ones
# apply to the model that all variants share; a variant sets only `weighting` and `thresholds`.
model: edgenet
data: bsds500
named_data: siftflow

variants:
  contrast: { weighting: { method: contrast } }
  eq1: { weighting: { method: eq1 } }
  eq2: { weighting: { method: eq2 } }
  edges_only: { weighting: { semantic_gain: 0 } }
  flat_concepts: { weighting: { wordnet: false } }
  learnt: {}
