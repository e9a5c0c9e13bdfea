"""Settings that a model's file holds. `conf/task/edges.yaml` explains them."""

from dataclasses import dataclass

METHODS = ("learnt", "contrast", "eq1", "eq2")


@dataclass
class ConceptSettings:
    top_k: int
    exemplars: int
    dimensions: int


@dataclass
class Weighting:
    method: str
    semantic_gain: float
    wordnet: bool
