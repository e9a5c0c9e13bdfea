"""Regions and boundaries as shapes to draw. The frame is [0, width] x [0, height]."""

import cv2
import numpy as np

from semline.core.arrays import Array

_TOLERANCE = 0.7  # pixels


def innermost_point(mask: Array) -> tuple[float, float]:
    """The place in a region that is farthest from its outline and from the frame."""
    depths = cv2.distanceTransform(np.pad(mask, 1).astype(np.uint8), cv2.DIST_L2, 3)[1:-1, 1:-1]
    row, column = np.unravel_index(depths.argmax(), mask.shape)
    return float(column) + 0.5, float(row) + 0.5


def svg_path(mask: Array) -> str:
    """The outlines of an [H, W] mask, holes included, through the centres of their pixels."""
    contours, _ = cv2.findContours(mask.astype(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
    corners = (cv2.approxPolyDP(contour, _TOLERANCE, True).ravel() + 0.5 for contour in contours)
    return "".join(f"M{' '.join(map(str, points.tolist()))}Z" for points in corners)
