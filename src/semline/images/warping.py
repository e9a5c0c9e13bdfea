"""Resample a picture through an affine matrix."""

import cv2
import numpy as np

from semline.base.arrays import Array


def warp(pixels: Array, to_picture: Array, width: int, height: int) -> Array:
    """`to_picture` is 3x3, from the result's unit square to the picture's continuous pixels."""
    # OpenCV counts from the first pixel's centre.
    from_indices = np.array([[1 / width, 0, 0.5 / width], [0, 1 / height, 0.5 / height], [0, 0, 1]])
    matrix = (to_picture @ from_indices)[:2] - [[0, 0, 0.5], [0, 0, 0.5]]
    flags = cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(
        pixels, matrix, (width, height), flags=flags, borderMode=cv2.BORDER_REPLICATE
    )
