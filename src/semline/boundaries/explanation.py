"""Say why a boundary is strong or weak."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from PIL import Image

from semline.base.arrays import Array
from semline.base.pages import render
from semline.boundaries.adjacency import Adjacency
from semline.boundaries.exemplars import Matches
from semline.boundaries.priors import Priors
from semline.boundaries.settings import Weighting
from semline.boundaries.weights import Calibration, expected
from semline.boundaries.wordnet import word_of
from semline.images.drawing import data_uri, to_jpeg, to_png
from semline.images.reading import Picture

# From here on a boundary is called strong. The paper's equations have their middle at 1/2.
STRONG = {"learnt": 0.2, "contrast": 0.5, "eq1": 0.5, "eq2": 0.5}


@dataclass(frozen=True)
class Evidence:
    adjacency: Adjacency
    matches: Matches
    visual: Array  # [boundaries] from 0 to 1, what the pixels alone say
    strengths: Array  # [boundaries] from 0 to 1
    painted: Array  # [H, W] the strengths, and any fainter contours within the regions


def _meaning(priors: Priors, calibration: Calibration, first: int, second: int) -> str:
    hierarchy = priors.hierarchy
    a, b = (_word(hierarchy.observed[concept]) for concept in (first, second))
    if first == second:
        return f"both sides look most like {a}"
    how = "far apart" if hierarchy.distances[first, second] > calibration.mu else "close"
    ancestor = _word(hierarchy.common_ancestor(first, second))
    return f"{a} and {b} are {how} in WordNet, meeting at {ancestor}"


def _word(concept: str) -> str:
    return word_of(concept).replace("_", " ")


def _reason(
    method: str, strength: float, visual: float, meaning: str, mean_distance: str, prior: str
) -> str:
    """Names only what the method takes into account."""
    clear = "clear" if visual > STRONG[method] else "faint"
    causes = {
        "learnt": [f"the edge is {clear}", meaning],
        "contrast": [f"the change of colour is {clear}"],
        "eq1": [mean_distance, meaning],
        "eq2": [mean_distance, meaning, prior],
    }[method]
    if method == "learnt" and (strength > STRONG[method]) != (visual > STRONG[method]):
        change = "lift" if strength > visual else "lower"
        causes.append(f"its concepts or the rest of its contour {change} it")
    return f"{'Strong' if strength > STRONG[method] else 'Weak'}: {'; '.join(causes)}."


def _middle(picture: Picture, adjacency: Adjacency, boundary: int) -> list[float]:
    """A point on the boundary, in the photo's own pixels."""
    height, width = adjacency.regions.shape
    starts = adjacency.steps[adjacency.boundary_of == boundary, 0]
    points = np.column_stack([starts % width, starts // width])
    point = points[np.linalg.norm(points - points.mean(0), axis=1).argmin()] + 0.5
    return (point * [picture.width / width, picture.height / height]).round(1).tolist()


def explain(
    picture: Picture,
    evidence: Evidence,
    priors: Priors,
    calibration: Calibration,
    weighting: Weighting,
    count: int,
) -> list[dict[str, Any]]:
    adjacency, matches, names = evidence.adjacency, evidence.matches, priors.hierarchy.observed
    longest = np.argsort(-adjacency.lengths, kind="stable")
    is_strong = evidence.strengths[longest] > STRONG[weighting.method]
    strong = longest[is_strong][: count - min(count // 3, (~is_strong).sum())]
    shown = np.concatenate([strong, longest[~is_strong][: count - len(strong)]])
    rows = []
    for boundary in shown[np.argsort(-evidence.strengths[shown], kind="stable")]:
        pair = adjacency.pairs[boundary]
        sides, chances = matches.concepts[pair], matches.chances[pair]
        first, second = sides[:, 0].tolist()
        distance = float(priors.hierarchy.distances[np.ix_(*sides)].mean())
        if weighting.method == "learnt":
            distance = float(expected(priors.hierarchy.distances, matches, pair[None])[0])
        strength, visual = float(evidence.strengths[boundary]), float(evidence.visual[boundary])
        prior = priors.product[np.ix_(*sides)].mean()
        how = "more" if distance > calibration.mu else "less"
        reason = _reason(
            weighting.method,
            strength,
            visual,
            _meaning(priors, calibration, first, second),
            f"their concepts are {how} distant than usual",
            f"the priors give them a weight of {prior:.3f}",
        )
        rows.append(
            {
                "point": _middle(picture, adjacency, boundary),
                "strength": round(strength, 3),
                "visual": round(visual, 3),
                "distance": round(distance, 2),
                "sides": [
                    {names[c]: round(float(p), 2) for c, p in zip(*side, strict=True)}
                    for side in zip(sides, chances, strict=True)
                ],
                "reason": reason,
            }
        )
    return rows


def explanation_page(
    title: str, picture: Picture, strength: Array, rows: list[dict[str, Any]]
) -> str:
    return render(
        "boundaries.html",
        name=title,
        picture=picture,
        images=[
            data_uri(to_jpeg(Image.fromarray(picture.pixels))),
            data_uri(to_png(strength), "png"),
        ],
        rows=rows,
    )
