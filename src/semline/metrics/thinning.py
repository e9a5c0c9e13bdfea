"""Thin a binary map to curves one pixel wide, as the Berkeley benchmark does before matching.

The rule is Guo and Hall's (Comm. ACM 32(3), 1989). Only the pixels that are set are visited.
"""

import numpy as np

from semline.core.arrays import Array

# Anticlockwise from the east. Bit k of a neighbourhood's code says whether neighbour k is set.
_NEIGHBOURS = np.array([(0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1), (1, 0), (1, 1)])


def _removable(turn: int) -> Array:
    """For each code, whether the centre goes in the pass that faces neighbour `turn`."""
    bits = np.roll(np.arange(256)[:, None] >> np.arange(8) & 1, -turn, 1).astype(bool)
    sides, corners = bits[:, 0::2], bits[:, 1::2]
    following = corners | np.roll(sides, -1, 1)
    stays_connected = (~sides & following).sum(1) == 1
    weight = np.minimum((sides | corners).sum(1), following.sum(1))
    faces_pass = ~((bits[:, 1] | bits[:, 2] | ~bits[:, 7]) & bits[:, 0])
    return stays_connected & (weight >= 2) & (weight <= 3) & faces_pass


_PASSES = _removable(0), _removable(4)


def thin(mask: Array) -> Array:
    padded = np.pad(mask, 1).astype(np.uint8, order="C")
    flat, steps = padded.reshape(-1), _NEIGHBOURS @ (padded.shape[1], 1)
    alive, before = np.flatnonzero(flat.view(bool)), -1
    while len(alive) != before:
        before = len(alive)
        for removable in _PASSES:
            codes = sum(flat[alive + step] << bit for bit, step in enumerate(steps))
            gone = removable[codes]
            flat[alive[gone]] = 0
            alive = alive[~gone]
    return padded[1:-1, 1:-1].astype(bool)
