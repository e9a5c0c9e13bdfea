"""Choose lines among a network's proposals. Torch, ONNX and validation all come through here."""

from collections.abc import Callable

import numpy as np

from semline.core.arrays import Array
from semline.core.model_header import Decoding
from semline.detection.selection import FAINTEST, select
from semline.geometry.lines import order_ends, to_frame
from semline.geometry.overlap import suppress

SCORE_RANGE = (1e-6, 0.99)  # a network's 1 is no certainty
SNAPPING_SIDE = 560  # pixels; a tenth of a degree is a pixel from end to end


def score_logits(scores: Array) -> Array:
    clipped = scores.astype(np.float64).clip(*SCORE_RANGE)
    return np.log(clipped / (1 - clipped))


def calibrate(scores: Array, decoding: Decoding) -> Array:
    """A network's scores as the probabilities that a person would mark its lines."""
    if decoding.calibration is None:
        return scores
    slope, intercept = decoding.calibration
    return (1 + np.tanh((slope * score_logits(scores) + intercept) / 2)) / 2


def decode(
    proposals: dict[str, Array],
    pixels: Array,
    decoding: Decoding,
    edge_map: Callable[[Array], Array] | None = None,
    photo: Array | None = None,
) -> tuple[Array, Array]:
    """The chosen lines in the unit square, and their indices among the proposals.

    The best proposal is the primary line. It comes first and is never suppressed.
    `pixels` is the network's square, and `photo` a larger copy in its own shape, for snapping.
    """
    scores = calibrate(proposals["scores"], decoding)
    order = np.argsort(-proposals["scores"], kind="stable")
    passes = scores[order] > decoding.threshold
    passes[0] |= scores[order[0]] >= decoding.primary_threshold
    if decoding.selection == "harmony":  # the threshold is for pairs, so faint lines take part
        passes[1:] = passes[0] & (scores[order[1:]] > FAINTEST)
    chosen = order[passes]
    lines = to_frame(proposals["lines"][chosen].astype(np.float64))
    inside = ~np.isnan(lines[:, 0])
    chosen, lines = chosen[inside], lines[inside]
    if decoding.snap:
        from semline.detection.snapping import snap_to_edges  # OpenCV is slow to import

        lines = snap_to_edges(pixels if photo is None else photo, lines)

    if decoding.selection == "harmony":
        clique = select(lines, score_logits(scores[chosen]), decoding.threshold, decoding.overlap)
        return order_ends(lines[clique]), chosen[clique]

    ranking = np.arange(len(chosen))
    if decoding.rank_by == "edges" and len(chosen) > 2:
        from semline.detection.edges import canny_edges, edge_density

        density = edge_density(lines[1:], (edge_map or canny_edges)(pixels))
        ranking[1:] = 1 + np.argsort(-density, kind="stable")
    kept = np.sort(ranking[suppress(lines[ranking], decoding.overlap)])
    return order_ends(lines[kept]), chosen[kept]
