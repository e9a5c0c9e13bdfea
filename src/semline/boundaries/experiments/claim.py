"""Test the paper's claim, that WordNet distance tells how strong a boundary is."""

import numpy as np
from tqdm import tqdm

from semline.boundaries.experiments.agreement import others_who_drew, summarise_agreement
from semline.boundaries.experiments.equations import match_concepts, score_equations
from semline.boundaries.model import BoundaryModel
from semline.core.arrays import Array
from semline.core.files import write_json
from semline.core.model_files import SHIPPED
from semline.datasets.berkeley import SENSES_FILE, read_senses, typical_segments
from semline.datasets.segmentations import Segmented, outlines
from semline.regions.fitting.paths import BSDS500, RESULTS, read_params, splits_of
from semline.regions.namer import shipped_namer
from semline.segmentation.adjacency import Adjacency
from semline.wordnet.hierarchy import Hierarchy


def _distances_and_shares(
    items: list[Segmented], hierarchy: Hierarchy, shortest: int
) -> list[Array]:
    """For each image, those of the boundaries between two named segments."""
    senses = read_senses(SHIPPED / SENSES_FILE)
    numbers: dict[str | None, int] = {sense: n for n, sense in enumerate(hierarchy.observed)}
    images = []
    for item in items:
        adjacency = Adjacency.of(typical_segments(item.labels))
        named = (senses.get(item.image.stem, {}).get(segment) for segment in range(adjacency.count))
        sides = np.array([numbers.get(sense, -1) for sense in named])[adjacency.pairs]
        shares = others_who_drew(adjacency, outlines(item)[0])
        kept = (sides >= 0).all(1) & (adjacency.lengths >= shortest)
        images.append(np.column_stack([hierarchy.distances[*sides.T], shares])[kept])
    return images


def score_claim() -> None:
    params, splits, model = read_params()["claim"], splits_of(BSDS500), BoundaryModel.load()
    validation, test = (
        [match_concepts(item, model, shipped_namer()) for item in tqdm(items, disable=None)]
        for items in (splits["val"], splits["test"][:: params["every"]])
    )
    boundaries = _distances_and_shares(splits["train"], model.priors.hierarchy, params["shortest"])
    results = {
        "agreement": summarise_agreement(boundaries),
        "ods": score_equations(validation, test, model.priors, params["thresholds"]),
    }
    write_json(RESULTS / "claim.json", results)
