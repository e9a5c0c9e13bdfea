"""Make a symmetrical scene out of half a photo, as labelled symmetry axes are rare."""

from dataclasses import replace

import numpy as np

from semline.core.arrays import Array
from semline.datasets.records import Record
from semline.geometry.lines import angles, scale
from semline.photos.reading import read_picture
from semline.photos.warping import warp
from semline.training.config.schema import Symmetric

_COARSE = 24  # pixels


def _reflection(pixels: Array, axis: float, config: Symmetric, rng: np.random.Generator) -> Array:
    """No real scene is its own mirror image, so this one is stretched, sheared and relit."""
    side = len(pixels)
    stretch, gain = 1 + config.mismatch * rng.uniform(-1, 1, 2)
    shear, lift = config.mismatch * rng.uniform(-1, 1, 2) * [0.5, 0.15]
    to_unit = np.array(
        [[-stretch, 0, axis * (1 + stretch)], [shear, 1, lift - shear * axis], [0, 0, 1]]
    )
    margin = side // 2  # or streaks at the frame would give the reflection away
    padded = np.pad(pixels, [(margin, margin), (margin, margin), (0, 0)], "symmetric")
    to_padded = np.array([[side, 0, margin], [0, side, margin], [0, 0, 1]])
    return gain * warp(padded, to_padded @ to_unit, side, side)


def _structure(pixels: Array) -> float:
    """How much the left half varies along its rows, in grey levels."""
    coarse = read_picture(pixels, _COARSE, square=True).pixels
    return float(coarse[:, : _COARSE // 2].std(1).mean())


def symmetric_scene(
    pixels: Array, record: Record, config: Symmetric, rng: np.random.Generator
) -> tuple[Array, Record]:
    """A square picture of the record's photo, with its right side made from its left."""
    if _structure(pixels) < config.least_structure:  # sea and sky are alike about any axis
        return pixels, record
    axis = 0.5 + config.off_centre * rng.uniform(-1, 1)
    # A seam would be easier to learn than the symmetry.
    across = (np.arange(len(pixels)) + 0.5) / len(pixels) - axis
    blend = (0.5 + across / rng.uniform(*config.seam)).clip(0, 1)[:, None]
    scene = (1 - blend) * pixels + blend * _reflection(pixels, axis, config, rng)

    # A slanted line is bent at the axis. A level one goes on, at its height in the left half.
    is_level = np.abs(angles(record.lines)) < config.level_degrees
    x1, y1, x2, y2 = record.unit_lines[is_level].T
    heights = y1 + (y2 - y1) * (axis / 2 - x1) / (x2 - x1)
    lines = np.array([[axis, 0, axis, 1], *([0, y, 1, y] for y in heights)])
    scores = np.append(config.score, record.weights[is_level])
    labels = replace(
        record, lines=scale(lines, record.width, record.height), scores=scores, primary=None
    )
    return scene.clip(0, 255).astype(np.uint8), labels
