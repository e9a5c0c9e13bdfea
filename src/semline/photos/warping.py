"""Resample a picture through an affine or projective matrix."""

import cv2
import numpy as np

from semline.core.arrays import Array

# OpenCV counts from the first pixel's centre, and we from its corner.
_FROM_INDICES = np.array([[1, 0, 0.5], [0, 1, 0.5], [0, 0, 1]])
_TO_INDICES = np.linalg.inv(_FROM_INDICES)


def resample(
    pixels: Array, to_picture: Array, width: int, height: int, method: int = cv2.INTER_CUBIC
) -> Array:
    """`to_picture` is 3x3, from the result's continuous pixels to the picture's."""
    matrix = _TO_INDICES @ to_picture @ _FROM_INDICES
    matrix /= matrix[2, 2]
    size, flags = (width, height), method | cv2.WARP_INVERSE_MAP
    if matrix[2, :2].any():
        return cv2.warpPerspective(pixels, matrix, size, None, flags, cv2.BORDER_REPLICATE)
    return cv2.warpAffine(pixels, matrix[:2], size, None, flags, cv2.BORDER_REPLICATE)


def warp(pixels: Array, to_picture: Array, width: int, height: int) -> Array:
    """`to_picture` is 3x3, from the result's unit square to the picture's continuous pixels."""
    return resample(pixels, to_picture @ np.diag([1 / width, 1 / height, 1]), width, height)
