"""mIoU between lines, from exact areas. Labelling, suppression and scoring all use this one."""

import numpy as np

from semline.core.arrays import Array
from semline.geometry.lines import side_of, to_frame

_SIDES = np.array([[0, 0, 1, 0], [1, 0, 1, 1], [1, 1, 0, 1], [0, 1, 0, 0]], dtype=float)
_EMPTY = 1e-12


def _positive_span(cutters: Array, segments: Array) -> tuple[Array, Array]:
    """The part of each segment, as shares of its length, on each cutter's positive side."""
    first, last = side_of(cutters, segments[..., :2]), side_of(cutters, segments[..., 2:])
    with np.errstate(divide="ignore", invalid="ignore"):
        crossing = first / (first - last)
    begin = np.where(first > 0, 0, np.where(last > 0, crossing, 1))
    end = np.where(last > 0, 1, np.where(first > 0, crossing, 0))
    return begin, end


def _positive_area(chords: Array) -> Array:
    begin, end = _positive_span(chords[:, None], _SIDES)
    return (side_of(_SIDES, chords[:, None, :2]) * (end - begin).clip(0)).sum(-1) / 2


def miou(first: Array, second: Array) -> Array:
    """[N, M] mean IoU of the halves into which the lines cut the frame; 0 if one misses it."""
    a, b = to_frame(first), to_frame(second)
    # The region on both positive sides is a fan of triangles about a point of `a`. That makes the
    # edge along `a` weigh nothing, so coincident and parallel lines need no special case.
    apex = a[:, None, :2]
    a_begin, a_end = _positive_span(a[:, None], _SIDES)
    b_begin, b_end = _positive_span(b[:, None], _SIDES)
    shared = np.minimum(a_end[:, None], b_end) - np.maximum(a_begin[:, None], b_begin)
    on_sides = (side_of(_SIDES, apex)[:, None] * shared.clip(0)).sum(-1)
    begin, end = _positive_span(a[:, None], b)
    both = (on_sides + side_of(b, apex) * (end - begin).clip(0)) / 2

    only_a, only_b = _positive_area(a)[:, None] - both, _positive_area(b) - both
    neither = 1 - both - only_a - only_b

    def pairing(one: Array, other: Array) -> Array:
        # Each intersection's union is all of the frame but the other intersection.
        with np.errstate(divide="ignore", invalid="ignore"):
            mean = (one / (1 - other) + other / (1 - one)) / 2
        return np.where((one > _EMPTY) & (other > _EMPTY), mean, 0)

    return np.maximum(pairing(both, neither), pairing(only_a, only_b)).clip(0, 1)


def suppress(lines: Array, overlap: float) -> list[int]:
    """Indices that survive when each line removes later ones with mIoU above `overlap`."""
    if len(lines) < 2:
        return list(range(len(lines)))
    duplicate = miou(lines, lines) > overlap
    kept: list[int] = []
    for index in range(len(lines)):
        if not duplicate[index, kept].any():
            kept.append(index)
    return kept
