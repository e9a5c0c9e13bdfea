# The detectors that ship in the package, and their parts. The recipes are in conf/experiment/.
data: sel

# `needs` is what a training reads besides its splits, and `joins` two files for its `ensemble`.
# DVC has no optional dependency, so these stand in where there is nothing to name.
variants:
  teacher:
    experiment: teacher
    needs: data/sel
    joins: [runs/released/accurate.safetensors, runs/released/default.safetensors]
  pruned:
    experiment: pruned
    needs: runs/teacher/model_labels.jsonl
    joins: &nothing [data/sel, conf/__init__.py]
  default:
    experiment: default
    needs: runs/pruned/weights.safetensors
    joins: *nothing
  frozen:
    experiment: frozen
    needs: data/sel
    joins: *nothing
    seed: 1
    split.validation: 0
    decoding.threshold: 0.3
    export: int8
  accurate:
    experiment: accurate
    needs: runs/released/accurate.safetensors
    joins: [runs/frozen/weights.safetensors, runs/default/weights.safetensors]
