"""Weigh the cues into one posterior distribution of the roll.

A measurement is either right, within some spread, or says nothing. The odds that it is right and
the spread are log-linear in its features, with the weights that `fitting.py` finds.
"""

from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from semline.core.arrays import Array
from semline.core.files import read_json
from semline.core.model_files import SHIPPED
from semline.detection.results import Result
from semline.horizon.cues import STEEPEST, Evidence, Features
from semline.horizon.texture import smooth

WEIGHTS_FILE = SHIPPED / "gravity.json"
_STEP = 0.2
ROLLS = np.arange(-STEEPEST, STEEPEST + _STEP / 2, _STEP)  # degrees
_LEAST_SPREAD = 0.15
_NETWORK_FLOOR = 2e-3  # so that no network, however sure, can overrule the other cues
_LEVEL_SPREAD, _TILTED_SPREAD = 0.5, 5.0  # degrees; half of all photos are taken to be each
_ONE_SIGMA = 0.68

Weights = dict[str, Any]


@cache
def shipped_weights() -> Weights:
    return dict(read_json(WEIGHTS_FILE))


def student_t(errors: Any, spread: Any) -> Any:
    """The density of Student's t with 3 degrees of freedom."""
    return 0.3676 / spread / (1 + (errors / spread) ** 2 / 3) ** 2


def linear(weights: Features, features: Features) -> float:
    return weights["bias"] + sum(weights[name] * value for name, value in features.items())


def likelihood_ratio(errors: Any, log_odds: Any, log_spread: Any) -> Any:
    """What a measurement adds to the likelihood of rolls that are `errors` away from it.

    This takes floats, arrays, and the tensors of the fitting stage.
    """
    return np.e**log_odds * student_t(errors, _LEAST_SPREAD + np.e**log_spread)


def network_curves(result: Result) -> dict[str, Array]:
    """The roll head's log probability, and two curves with which to take its prior out of it."""
    if result.roll is None:
        return {}
    reach = len(result.roll) // 2
    # The network sees the photo stretched to a square.
    seen = np.degrees(np.arctan(np.tan(np.radians(ROLLS)) * result.width / result.height))
    classes = np.arange(-reach, reach + 1)
    return {
        "log_probability": np.interp(seen, classes, np.log(result.roll + _NETWORK_FLOOR)),
        "level": np.exp(-((ROLLS / 1.2) ** 2) / 2),
        "slight": np.exp(-((ROLLS / 10) ** 2) / 2),
    }


@dataclass(frozen=True)
class Posterior:
    roll: float  # degrees, positive where the horizon rises to the right
    uncertainty: float  # the roll is within this many degrees about two times in three
    probabilities: Array  # of each of `ROLLS`, given that half of all photos are level
    cue: str  # the one that speaks most for `roll`

    def probability_near(self, angle: float, degrees: float) -> float:
        return float(self.probabilities[np.abs(ROLLS - angle) <= degrees].sum())

    def refined_to(self, angle: float, spread: float) -> "Posterior":
        """After a measurement that is much finer than the others."""
        probabilities = self.probabilities * student_t(ROLLS - angle, spread)
        probabilities /= probabilities.sum()
        return Posterior(angle, min(self.uncertainty, spread), probabilities, "edge")

    @property
    def probability_of_helping(self) -> float:
        """That turning by `roll` leaves the photo nearer to level than it is."""
        return float(self.probabilities[np.abs(ROLLS - self.roll) < np.abs(ROLLS)].sum())


def _log_likelihoods(evidence: Evidence, weights: Weights) -> dict[str, Array]:
    terms = {"network": np.zeros(len(ROLLS))}
    for name, curve in network_curves(evidence.result).items():
        terms["network"] += weights["network"][name] * curve
    for cue, measurements in evidence.measurements.items():
        fitted, ratio = weights["cues"][cue], np.ones(len(ROLLS))
        for measurement in measurements:
            log_odds = linear(fitted["log_odds"], measurement.features)
            log_spread = linear(fitted["log_spread"], measurement.features)
            ratio += likelihood_ratio(ROLLS - measurement.angle, log_odds, log_spread)
        terms[cue] = fitted["power"] * np.log(ratio)
    return terms


def fuse(evidence: Evidence, weights: Weights) -> Posterior:
    terms = _log_likelihoods(evidence, weights)
    total = np.sum(list(terms.values()), axis=0)
    likelihood = np.exp(total - total.max())
    # The angle assumes that the photo is tilted: otherwise every slight tilt would shrink to 0.
    if_tilted = likelihood * student_t(ROLLS, _TILTED_SPREAD)
    mode = smooth(if_tilted, 0.6 / _STEP).argmax()
    near_mode = np.exp(-((ROLLS - ROLLS[mode]) ** 2) / 2)
    roll = np.average(ROLLS, weights=if_tilted * near_mode)

    distances = np.abs(ROLLS - roll)
    order = distances.argsort()
    cumulative = np.cumsum(if_tilted[order]) / if_tilted.sum()
    probabilities = if_tilted + likelihood * student_t(ROLLS, _LEVEL_SPREAD)
    return Posterior(
        roll=float(roll),
        uncertainty=float(np.interp(_ONE_SIGMA, cumulative, distances[order]) + _STEP / 4),
        probabilities=probabilities / probabilities.sum(),
        cue=max(evidence.measurements, key=lambda cue: terms[cue][mode]),
    )
