"""The difference between two systems on the same images, each of which may have several seeds."""

from typing import Any

import numpy as np
from scipy.special import stdtrit

from semline.core.arrays import Array
from semline.metrics.lines import RESAMPLES, interval, resampled_scores, scores


def _resampled_means(seeds: list[Array], rng: np.random.Generator) -> dict[str, Array]:
    """Every seed is scored on the same draws of images, and the seeds are drawn anew as well."""
    draws = [resampled_scores(rows) for rows in seeds]
    weights = rng.multinomial(len(seeds), [1 / len(seeds)] * len(seeds), RESAMPLES).T / len(seeds)
    return {name: (weights * [of_seed[name] for of_seed in draws]).sum(0) for name in draws[0]}


def _seeds_differ(a: Array, b: Array) -> bool:
    """Welch's t-test at 5%, since a bootstrap of a few seeds understates how much they vary."""
    counts = np.array([len(a), len(b)])
    variances = np.array([a.var(ddof=1), b.var(ddof=1)]) / counts  # of the two means
    if not variances.any():
        return bool(a.mean() != b.mean())
    degrees_of_freedom = variances.sum() ** 2 / (variances**2 / (counts - 1)).sum()
    t = abs(a.mean() - b.mean()) / np.sqrt(variances.sum())
    return bool(t > stdtrit(degrees_of_freedom, 0.975))


def _better(a: Array, b: Array, low: float, high: float) -> str | None:
    """From each seed's score. One seed cannot tell a better recipe from a lucky training."""
    if min(len(a), len(b)) < 2:
        return None
    if low <= 0 <= high or not _seeds_differ(a, b):
        return "unclear"
    return "a" if low > 0 else "b"


def paired_differences(a: list[Array], b: list[Array]) -> dict[str, dict[str, Any]]:
    """From each seed's [images, counts] rows: both scores, A - B, its 95% interval, a verdict."""
    rng = np.random.default_rng(0)
    draws_a, draws_b = _resampled_means(a, rng), _resampled_means(b, rng)
    totals_a, totals_b = ([scores(rows.sum(0)) for rows in side] for side in (a, b))
    differences = {}
    for metric in draws_a:
        seeds_a = np.array([total[metric] for total in totals_a])
        seeds_b = np.array([total[metric] for total in totals_b])
        figures = {"a": seeds_a.mean(), "b": seeds_b.mean()}
        figures["difference"] = figures["a"] - figures["b"]
        for side, seeds in (("a", seeds_a), ("b", seeds_b)):
            if len(seeds) > 1:
                figures[f"{side}_spread"] = seeds.std(ddof=1)
        low, high = interval(draws_a[metric] - draws_b[metric])
        differences[metric] = {
            **{key: round(float(value), 2) for key, value in figures.items()},
            "interval": [low, high],
            "better": _better(seeds_a, seeds_b, low, high),
        }
    return differences
