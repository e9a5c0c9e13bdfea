"""Look at a photo once, and then describe any regions of it for naming."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from semline.boundaries.model import BoundaryModel
from semline.core.arrays import Array
from semline.core.model_files import SHIPPED
from semline.regions.embedding import EMBEDDER_FILE, Embedder, Embeddings
from semline.regions.vocabulary import VOCABULARY_FILE, Descriptions, Name, Vocabulary
from semline.segmentation.edges import EdgeFinder
from semline.segmentation.features import learnt_features, region_means


@dataclass(frozen=True)
class View:
    """What the two networks make of a photo."""

    pixels: Array
    edges: Array  # [H, W]
    feature_map: Array  # [h, w, C] the edge network's
    embeddings: Embeddings

    @classmethod
    def of(cls, pixels: Array, find_edges: EdgeFinder, embed: Embedder) -> "View":
        return cls(pixels, *find_edges(pixels), embed(pixels))

    def describe(self, regions: Array) -> Descriptions:
        """regions: [H, W] numbers from 0."""
        return Descriptions(
            region_means(regions, self.embeddings.patches).astype(np.float32),
            learnt_features(self.pixels, regions, self.feature_map).astype(np.float32),
            self.embeddings.photo,
        )


@dataclass(frozen=True)
class Namer:
    vocabulary: Vocabulary
    find_edges: EdgeFinder  # the one that the vocabulary's corrections were learnt with
    embed: Embedder

    def look(self, pixels: Array) -> View:
        return View.of(pixels, self.find_edges, self.embed)

    def names(self, view: View, regions: Array, sure: float | None = None) -> list[Name]:
        return self.vocabulary.names(self.vocabulary.chances(view.describe(regions)), sure)


@cache
def shipped_namer() -> Namer:
    """It takes a second to open, so there is one, which threads share."""
    vocabulary = Vocabulary.load(SHIPPED / VOCABULARY_FILE)
    return Namer(
        vocabulary,
        EdgeFinder(BoundaryModel.load().edge_network, "default"),
        Embedder(SHIPPED / EMBEDDER_FILE, vocabulary.settings.patches),
    )
