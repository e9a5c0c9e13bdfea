"""SLNet's training lines: a seeded pool for each image, sampled anew at every step."""

import numpy as np

from semline.core.arrays import Array
from semline.datasets.records import Record
from semline.geometry.candidates import candidate_lines, end_distance, slide_ends
from semline.geometry.lines import crosses_frame, mirror, runs_backwards, swap_ends, to_frame
from semline.training.config.schema import Sampling

POSITIVE, NEAR_MISS, NEGATIVE = range(3)
_CANDIDATES = candidate_lines()
_HALF_SPACING = 1 / 32
_OVERSAMPLING = 4  # enough draws that a pool still fills after the unusable ones are dropped


def visible_lines(record: Record) -> Array:
    """From frame to frame, in the unit square. A horizon may miss the frame, and is left out."""
    return to_frame(record.unit_lines[crosses_frame(record.unit_lines)])


def _pulled(lines: Array, true: Array, reach: float) -> Array:
    """For each line, the nearest true one if that is within reach, or else itself."""
    distances = end_distance(lines, true)
    goals = true[distances.argmin(1)]
    straight, crossed = (np.abs(ends - lines).sum(1) for ends in (goals, np.roll(goals, 2, 1)))
    return np.where(
        distances.min(1, keepdims=True) < reach, swap_ends(goals, crossed < straight), lines
    )


def soft_classes(lines: Array, true: Array, softness: float) -> Array:
    """Targets that fall smoothly from 1 on a true line, and are 1/2 at a distance of `softness`."""
    distances = end_distance(lines, true).min(1, initial=np.inf)
    return (1 / (1 + (distances / softness) ** 4)).astype(np.float32)


def make_pool(true: Array, config: Sampling, rng: np.random.Generator) -> Array:
    """[3, pool_size, 8] positives, near misses and negatives: a line, then where it should move.

    A negative should stay where it is, unless it is within `pull_range` of a true line. An image
    with no true line has negatives in all three.
    """
    size = config.pool_size

    def slid(bases: Array, reach: float) -> tuple[Array, Array]:
        origins = bases[rng.integers(len(bases), size=_OVERSAMPLING * size)]
        lines = slide_ends(origins, rng.uniform(-reach, reach, (len(origins), 2)))
        usable = crosses_frame(lines)
        return lines[usable], origins[usable]

    def negatives(bases: Array, reach: float) -> Array:
        lines, _ = slid(bases, reach)
        lines = lines[(end_distance(lines, true) > config.positive_range).all(1)]
        return np.hstack([lines, lines])

    # Negatives leave the candidates' lattice too, or being on it would give them away.
    far = negatives(_CANDIDATES, _HALF_SPACING)
    groups = [far] * 3
    if len(true):
        groups[POSITIVE] = np.hstack(slid(true, config.positive_range))
        near = np.vstack([negatives(true, config.near_miss_range), far])[:size]
        groups[NEAR_MISS] = np.hstack([near[:, :4], _pulled(near[:, :4], true, config.pull_range)])
    return np.stack([np.resize(group, (size, 8)) for group in groups]).astype(np.float32)


def sample_pool(
    pool: Array, has_lines: bool, flipped: bool, config: Sampling, rng: np.random.Generator
) -> tuple[Array, Array, Array]:
    """One step's lines [N, 4], classes [N] and offsets [N, 4] as shares of the image's side."""
    positives = round(config.lines_per_step * config.positive_share)
    near_misses = round(config.lines_per_step * config.near_miss_share)
    counts = positives, near_misses, config.lines_per_step - positives - near_misses
    rows = np.vstack(
        [
            rng.choice(group, n, replace=n > len(group))
            for group, n in zip(pool, counts, strict=True)
        ]
    )
    lines, goals = rows[:, :4], rows[:, 4:]
    if flipped:
        lines, goals = mirror(lines), mirror(goals)
    # Pooling reads a line from its start to its end, so order the ends before taking offsets.
    backwards = runs_backwards(lines)
    lines, goals = swap_ends(lines, backwards), swap_ends(goals, backwards)
    classes = (np.arange(len(rows)) < positives) & has_lines
    return lines.astype(np.float32), classes.astype(np.float32), (goals - lines).astype(np.float32)
