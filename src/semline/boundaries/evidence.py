"""What a method found in a photo, and how it came to each strength."""

from dataclasses import dataclass

from semline.boundaries.exemplars import Matches
from semline.core.arrays import Array
from semline.segmentation.adjacency import Adjacency

# Above this a boundary is called strong. The paper's equations have their middle at 1/2.
STRONG = {"learnt": 0.2, "contrast": 0.5, "eq1": 0.5, "eq2": 0.5}


@dataclass(frozen=True)
class Evidence:
    adjacency: Adjacency
    matches: Matches
    visual: Array  # [boundaries] from 0 to 1, what the pixels alone say
    stages: dict[str, Array]  # [boundaries] the strengths after each cause; the last are final
    painted: Array  # [H, W] the map

    @property
    def strengths(self) -> Array:
        return list(self.stages.values())[-1]
