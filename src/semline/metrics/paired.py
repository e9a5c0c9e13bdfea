"""The difference between two systems on the same images, each of which may have several seeds."""

from typing import Any

import numpy as np

from semline.core.arrays import Array
from semline.metrics.lines import RESAMPLES, interval, resampled_scores, scores


def _resampled_means(seeds: list[Array], rng: np.random.Generator) -> dict[str, Array]:
    """Every seed is scored on the same draws of images, and the seeds are drawn anew as well."""
    draws = [resampled_scores(rows) for rows in seeds]
    weights = rng.multinomial(len(seeds), [1 / len(seeds)] * len(seeds), RESAMPLES).T / len(seeds)
    return {name: (weights * [of_seed[name] for of_seed in draws]).sum(0) for name in draws[0]}


def paired_differences(a: list[Array], b: list[Array]) -> dict[str, dict[str, Any]]:
    """From each seed's [images, counts] rows: both scores, A - B, and its 95% interval."""
    rng = np.random.default_rng(0)
    draws_a, draws_b = _resampled_means(a, rng), _resampled_means(b, rng)
    totals_a = [scores(rows.sum(0)) for rows in a]
    totals_b = [scores(rows.sum(0)) for rows in b]
    differences = {}
    for name in draws_a:
        seeds_a = np.array([total[name] for total in totals_a])
        seeds_b = np.array([total[name] for total in totals_b])
        figures = {"a": seeds_a.mean(), "b": seeds_b.mean()}
        figures["difference"] = figures["a"] - figures["b"]
        for side, seeds in (("a", seeds_a), ("b", seeds_b)):
            if len(seeds) > 1:
                figures[f"{side}_spread"] = seeds.std(ddof=1)
        row = {key: round(float(value), 2) for key, value in figures.items()}
        differences[name] = row | {"interval": interval(draws_a[name] - draws_b[name])}
    return differences
