"""Thin an edge map to the lines along which it peaks."""

import cv2
import numpy as np

from semline.core.arrays import Array
from semline.segmentation.adjacency import Adjacency

_SMOOTHING = 1.0  # pixels, before a ridge's direction is measured
_TIE = 1.05  # a crest that falls between two pixels keeps both
_REACH = np.ones((5, 5), np.uint8)  # a ridge lies this near to the boundary between its regions


def ridges(edges: Array, faintest: float) -> Array:
    """[H, W] the edges where they are highest across their direction, and 0 elsewhere.

    Unlike the outlines of regions, a ridge may end in the open, as the fold of a coat does.
    """
    smooth = cv2.GaussianBlur(edges, (0, 0), _SMOOTHING)
    xx, yy, xy = (cv2.Sobel(smooth, -1, *orders) for orders in ((2, 0), (0, 2), (1, 1)))
    # It bends most across the ridge: downwards on the crest, and upwards on the flanks.
    bend = np.sign(xx + yy)
    across = np.arctan2(bend * 2 * xy, bend * (xx - yy)) / 2
    rows, columns = np.indices(edges.shape, np.float32)
    step_x, step_y = np.cos(across), np.sin(across)
    ahead, behind = (
        cv2.remap(edges, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        for x, y in ((columns + step_x, rows + step_y), (columns - step_x, rows - step_y))
    )
    is_crest = (_TIE * edges >= np.maximum(ahead, behind)) & (edges > faintest)
    return edges * is_crest


def reweigh(crests: Array, adjacency: Adjacency, factors: Array) -> Array:
    """Multiply the ridges along each boundary by its factor. The others stay as they are."""
    near = cv2.dilate(adjacency.paint(factors), _REACH)
    return (crests * np.where(near > 0, near, 1)).clip(max=1)
