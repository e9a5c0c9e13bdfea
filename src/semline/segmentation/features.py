"""Describe each region of a partition by a vector."""

import cv2
import numpy as np
from scipy import sparse

from semline.core.arrays import Array
from semline.photos.colour import to_lab

_TEXTURE_SCALES = (0.8, 2.0)  # pixels


def region_means(regions: Array, values: Array) -> Array:
    """[regions, C] means of an [h, w, C] map, which may be coarser than the [H, W] regions."""
    rows, columns = (
        np.arange(fine) * coarse // fine
        for fine, coarse in zip(regions.shape, values.shape, strict=False)
    )
    cells = (rows[:, None] * values.shape[1] + columns).ravel()
    table = values.reshape(-1, values.shape[2])
    cover = sparse.csc_array((np.ones(regions.size, np.float32), (regions.ravel(), cells)))
    return cover @ table[: cover.shape[1]] / np.maximum(cover.sum(1), 1)[:, None]


def colour_and_texture(pixels: Array, regions: Array) -> Array:
    """The mean and spread of colour, and the energy of edges in four directions and of spots."""
    lab = to_lab(pixels)
    responses = []
    for scale in _TEXTURE_SCALES:
        light = cv2.GaussianBlur(lab[..., 0], (0, 0), scale)
        across, down = cv2.Sobel(light, -1, 1, 0), cv2.Sobel(light, -1, 0, 1)
        responses += [across, down, across + down, across - down, cv2.Laplacian(light, -1)]
    means = region_means(regions, np.dstack([lab, lab**2, *map(np.abs, responses)]))
    colour, squares, texture = np.split(means, [3, 6], axis=1)
    spread = np.sqrt((squares - colour**2).clip(0))
    return np.hstack([colour, np.log1p(spread), np.log1p(texture)])


def learnt_features(pixels: Array, regions: Array, feature_map: Array) -> Array:
    """The edge network's deepest features, with colour and the height in the picture."""
    heights = np.linspace(0, 1, len(pixels), dtype=np.float32).reshape(-1, 1, 1)
    return np.hstack(
        [region_means(regions, values) for values in (feature_map, to_lab(pixels), heights)]
    )
