"""Choose lines among a network's proposals. Torch, ONNX and validation all come through here."""

from collections.abc import Callable

import numpy as np

from semline.base.arrays import Array
from semline.geometry.lines import order_ends, to_frame
from semline.geometry.overlap import suppress
from semline.model_files.header import Decoding


def decode(
    proposals: dict[str, Array],
    pixels: Array,
    decoding: Decoding,
    edge_map: Callable[[Array], Array] | None = None,
) -> tuple[Array, Array]:
    """The chosen lines in the unit square, and their indices among the proposals.

    The best proposal is the primary line. It comes first and is never suppressed.
    """
    scores = proposals["scores"]
    order = np.argsort(-scores, kind="stable")
    passes = scores[order] > decoding.threshold
    passes[0] |= scores[order[0]] >= decoding.primary_threshold
    chosen = order[passes]
    lines = to_frame(proposals["lines"][chosen].astype(np.float64))
    inside = ~np.isnan(lines[:, 0])
    chosen, lines = chosen[inside], lines[inside]

    ranking = np.arange(len(chosen))
    if decoding.rank_by == "edges" and len(chosen) > 2:
        from semline.detection.edges import canny_edges, edge_density  # OpenCV is slow to import

        density = edge_density(lines[1:], (edge_map or canny_edges)(pixels))
        ranking[1:] = 1 + np.argsort(-density, kind="stable")
    kept = np.sort(ranking[suppress(lines[ranking], decoding.overlap)])
    return order_ends(lines[kept]), chosen[kept]
