"""The boundary detector: one call from a photo to the strength of every boundary in it."""

from dataclasses import replace

import numpy as np

from semline.boundaries.evidence import STRONG, Evidence
from semline.boundaries.model import BoundaryModel
from semline.boundaries.results import Boundaries
from semline.boundaries.settings import METHODS
from semline.boundaries.weights import equation_1, equation_2, expected
from semline.core.arrays import Array
from semline.core.errors import check_choice
from semline.core.files import StrPath
from semline.photos.colour import to_lab
from semline.photos.reading import Source, read_picture
from semline.segmentation.edges import EdgeFinder
from semline.segmentation.features import colour_and_texture, learnt_features
from semline.segmentation.merging import merge_levels
from semline.segmentation.partition import colour_contrast, edge_regions, mean_shift_regions
from semline.segmentation.ridges import reweigh, ridges

_HALF_CONTRAST = 20  # the distance in Lab that counts as strength 1/2


class BoundaryDetector:
    """Finds the boundaries between things.

    model: "default", a model file, or a model in memory.
    method: "learnt", the paper's "eq1" or "eq2", or "contrast" alone; by default the model's own.
    """

    def __init__(
        self, model: StrPath | BoundaryModel = "default", *, method: str | None = None
    ) -> None:
        if method is not None:
            check_choice("method", method, METHODS)
        self.model = model if isinstance(model, BoundaryModel) else BoundaryModel.load(model)
        self.weighting = replace(self.model.weighting, method=method or self.model.weighting.method)
        self.priors = self.model.priors
        if self.weighting.method == "learnt":
            self._find_edges = EdgeFinder(self.model.edge_network, model)

    def _learnt(self, pixels: Array) -> Evidence:
        model, distances = self.model, self.priors.hierarchy.distances
        edges, feature_map = self._find_edges(pixels)
        adjacency = edge_regions(edges, model.regions)
        features = learnt_features(pixels, adjacency.regions, feature_map)
        matches = model.learnt.match(features, model.concepts.top_k)
        # Without WordNet, all that is known of two concepts is whether they are the same.
        apart = (
            0.5 + model.calibration.squash(distances)
            if self.weighting.wordnet
            else 1 - np.eye(len(distances))
        )
        visual, semantic = adjacency.mean_along(edges), expected(apart, matches, adjacency.pairs)
        gain = self.weighting.semantic_gain
        weighted = visual * (1 + gain * semantic) / (1 + gain / 2)  # unchanged at 1/2
        stages = {"edge": visual, "concepts": weighted.clip(max=1)}
        stages["contour"] = strengths = merge_levels(adjacency, stages["concepts"])
        painted = reweigh(ridges(edges, model.regions.faintest), adjacency, strengths / visual)
        return Evidence(adjacency, matches, visual, stages, painted)

    def _classic(self, pixels: Array) -> Evidence:
        model, distances = self.model, self.priors.hierarchy.distances
        adjacency = mean_shift_regions(pixels, model.regions)
        features = colour_and_texture(pixels, adjacency.regions)
        matches = model.classic.match(features, model.concepts.top_k)
        contrast = colour_contrast(adjacency, to_lab(pixels))
        sides = matches.concepts[adjacency.pairs]
        strengths = visual = contrast / (contrast + _HALF_CONTRAST)
        stages = {"colour": visual}
        if self.weighting.method != "contrast":
            strengths = equation_1(sides, distances, model.calibration)
            stages = {"start": np.full_like(visual, 0.5), "distance": strengths}
        if self.weighting.method == "eq2":
            strengths = equation_2(sides, distances, self.priors.product, model.calibration)
            stages["priors"] = strengths
        return Evidence(adjacency, matches, visual, stages, adjacency.paint(strengths))

    def detect(self, image: Source) -> Boundaries:
        """The boundaries of a path, a PIL image or an RGB array."""
        picture = read_picture(image, self.model.regions.side)
        weigh = self._learnt if self.weighting.method == "learnt" else self._classic
        evidence = weigh(picture.pixels)
        return Boundaries(picture, evidence, self.priors.hierarchy, self.weighting.method)

    def edge_map(self, pixels: Array) -> Array:
        """A mask of the clear boundaries, for `Detector(edge_map=...)`."""
        return self.detect(pixels).strength > STRONG["learnt"]
