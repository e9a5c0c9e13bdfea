"""Plain settings. They are the Hydra schema and part of the model file; `conf/` explains them."""

from dataclasses import dataclass

METHODS = ("learnt", "contrast", "eq1", "eq2")


@dataclass
class RegionSettings:
    side: int
    spatial_radius: int
    colour_radius: float
    smallest: int
    faintest: float
    weakest: float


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
