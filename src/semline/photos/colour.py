"""CIELab, in which distances between colours are near to how different they look."""

import cv2
import numpy as np

from semline.core.arrays import Array


def to_lab(rgb: Array) -> Array:
    """[H, W, 3] or [N, 3] values from 0 to 255."""
    picture = rgb.reshape(-1, *rgb.shape[-2:]).astype(np.float32) / 255
    return cv2.cvtColor(picture, cv2.COLOR_RGB2Lab).reshape(rgb.shape)
