"""The edge density of Eq. 8, by which SLNet chooses among duplicate lines."""

import cv2
import numpy as np

from semline.core.arrays import Array
from semline.geometry.lines import points_along

_NEIGHBOURHOOD = np.arange(-2, 3)  # whole pixels nearer to the line than 3


def canny_edges(pixels: Array) -> Array:
    """Stands in for the paper's HED. The blur leaves the large edges and drops most texture."""
    return cv2.Canny(cv2.GaussianBlur(pixels, (0, 0), 2), 30, 60, L2gradient=True) > 0


def edge_density(lines: Array, edges: Array) -> Array:
    """The share of each line's length onto which a neighbouring edge pixel projects."""
    side = len(edges)
    direction = lines[:, 2:] - lines[:, :2]
    normal = direction[:, ::-1] * [1, -1] / np.linalg.norm(direction, axis=1, keepdims=True)
    along = points_along(lines * side, side)[:, :, None]  # [lines, points, 1, 2]
    across = _NEIGHBOURHOOD[:, None] * normal[:, None, None]  # [lines, 1, neighbours, 2]
    near = (along + across).astype(int).clip(0, side - 1)
    return edges[near[..., 1], near[..., 0]].any(2).mean(1)
