# The detectors that ship in the package, and their parts. The recipes are in conf/experiment/.
data: sel

variants:
  teacher: { experiment: teacher }
  pruned: { experiment: pruned }
  default: { experiment: default }
  frozen: { experiment: frozen, seed: 1, split.validation: 0, decoding.threshold: 0.3, export: int8 }
  accurate: { experiment: accurate }

chain: # the variants learn from each other
  trained_on: # the last that is made of what each training reads
    teacher: data/sel
    pruned: runs/teacher/model_labels.jsonl
    default: runs/pruned/weights.safetensors
    frozen: data/sel
    accurate: runs/released/accurate.safetensors
  single: [pruned, default, frozen]
  ensembles:
    teacher: [runs/released/accurate.safetensors, runs/released/default.safetensors]
    accurate: [runs/frozen/weights.safetensors, runs/default/weights.safetensors]
