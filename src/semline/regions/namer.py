"""Run the two networks on a photo once, and then name any regions of it."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from semline.core.arrays import Array
from semline.core.model_files import SHIPPED
from semline.regions.embedding import Embedder
from semline.regions.vocabulary import SHIPPED_VOCABULARY, Descriptions, Name, Vocabulary
from semline.segmentation.edges import EdgeFinder, shipped_edge_network
from semline.segmentation.features import learnt_features, region_means


@dataclass(frozen=True)
class FeatureMaps:
    """What the edge network and the embedder make of a photo."""

    pixels: Array
    edges: Array  # [H, W]
    edge_features: Array  # [h, w, F]
    patch_embeddings: Array  # [h, w, C]
    photo_embedding: Array  # [C]

    @classmethod
    def of(cls, pixels: Array, find_edges: EdgeFinder, embed: Embedder) -> "FeatureMaps":
        return cls(pixels, *find_edges(pixels), *embed(pixels))

    def describe(self, regions: Array) -> Descriptions:
        """regions: [H, W] numbers from 0."""
        return Descriptions(
            region_means(regions, self.patch_embeddings).astype(np.float32),
            learnt_features(self.pixels, regions, self.edge_features).astype(np.float32),
            self.photo_embedding,
        )


class Namer:
    """edge_network: the ONNX graph that the vocabulary's corrections were learnt with."""

    def __init__(self, edge_network: bytes, embedder: Path, vocabulary: Path) -> None:
        self.vocabulary = Vocabulary.load(vocabulary)
        self._find_edges = EdgeFinder(edge_network)
        self._embed = Embedder(embedder, self.vocabulary.settings.patches)

    def encode(self, pixels: Array) -> FeatureMaps:
        return FeatureMaps.of(pixels, self._find_edges, self._embed)

    def names(
        self, maps: FeatureMaps, regions: Array, threshold: float | None = None
    ) -> list[Name]:
        probabilities = self.vocabulary.probabilities(maps.describe(regions))
        return self.vocabulary.names(probabilities, threshold)


@cache
def shipped_namer() -> Namer:
    """It takes a second to open, so there is one, which threads share."""
    edge_network, _ = shipped_edge_network()
    return Namer(edge_network, SHIPPED / "patches.onnx.gz", SHIPPED_VOCABULARY)
