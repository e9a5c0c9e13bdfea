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
    totals = {"a": [scores(rows.sum(0)) for rows in a], "b": [scores(rows.sum(0)) for rows in b]}
    differences = {}
    for name in draws_a:
        values = {
            side: np.array([of_seed[name] for of_seed in seeds]) for side, seeds in totals.items()
        }
        figures = {side: of_seeds.mean() for side, of_seeds in values.items()}
        figures["difference"] = figures["a"] - figures["b"]
        figures |= {
            f"{side}_spread": of_seeds.std(ddof=1)
            for side, of_seeds in values.items()
            if len(of_seeds) > 1
        }
        rounded = {key: round(float(value), 2) for key, value in figures.items()}
        differences[name] = rounded | {"interval": interval(draws_a[name] - draws_b[name])}
    return differences
