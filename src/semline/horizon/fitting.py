"""Fit the weights of `levelling.fusion` and the horizons' confidences, on the tuning photos."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from semline.core.arrays import Array
from semline.core.files import write_json
from semline.core.parallel import ordered_map
from semline.detection.detector import Detector
from semline.horizon import fusion
from semline.horizon.cues import WORKING_SIDE, Evidence, Features, gather_evidence
from semline.horizon.fusion import ROLLS, Weights, likelihood_ratio, network_curves, student
from semline.horizon.gravity import estimate_gravity
from semline.horizon.tilted_photos import Shot, read_scenes, tilted
from semline.metrics.horizon import CLOSE_GAP, horizon_gap
from semline.photos.reading import read_picture

_MOST_ROLL = 12  # degrees
# For each scene: the turns of each photo, how far its known roll is usually off in degrees, and
# the share of photos that were really tilted when taken.
_SCENES = {
    "york": (4, 0.15, 0),
    "eurasian": (4, 0.3, 0),
    "uav": (2, 0.3, 0),
    "water": (6, 0.2, 0),
    "land": (6, 0.3, 0),
    "rooms": (4, 0.4, 0.03),
    "everyday": (3, 0.6, 0.25),
    "slopes": (4, 0.6, 0.25),
}
_STREETS = ("york", "eurasian")
_DECAY = 0.003


@dataclass(frozen=True)
class Sample:
    scene: str
    roll: float
    horizon: Array | None
    evidence: Evidence


def gather_samples(detector: Detector) -> list[Sample]:
    rng = np.random.default_rng(0)

    def shots() -> Iterator[tuple[str, Shot]]:
        for scene, originals in read_scenes(tuning=True).items():
            count = _SCENES[scene][0]
            for original in originals:
                rolls = _MOST_ROLL * (2 * (np.arange(count) + rng.random(count)) / count - 1)
                for shot in tilted(original, rolls, rng.integers(75, 96, count)):
                    yield scene, shot

    def sample(job: tuple[str, Shot]) -> Sample:
        scene, shot = job
        evidence = gather_evidence(read_picture(shot.image, WORKING_SIDE), detector)
        return Sample(scene, shot.roll, shot.horizon, evidence)

    return list(ordered_map(sample, shots(), detector.threads))


class _Linear:
    """A linear function of named features, fitted on their standard scores."""

    def __init__(self, rows: list[Features]) -> None:
        self.names = list(rows[0])
        values = torch.tensor([list(row.values()) for row in rows], dtype=torch.float64)
        self.mean, self.deviation = values.mean(0), values.std(0) + 1e-6
        self.inputs = (values - self.mean) / self.deviation
        self.slopes = torch.zeros_like(self.mean, requires_grad=True)
        self.bias = torch.zeros((), dtype=torch.float64, requires_grad=True)

    def __call__(self) -> Tensor:
        return self.inputs @ self.slopes + self.bias

    def to_weights(self) -> Features:
        slopes = self.slopes / self.deviation
        bias = self.bias - slopes @ self.mean
        return {"bias": bias.item(), **dict(zip(self.names, slopes.tolist(), strict=True))}


def _minimise(loss: Callable[[], Tensor], linears: list[_Linear], others: list[Tensor]) -> None:
    """With a decay of the slopes: there are a few hundred scenes, however often each is turned."""
    parameters = [tensor for linear in linears for tensor in (linear.slopes, linear.bias)] + others
    optimiser = torch.optim.LBFGS(parameters, max_iter=150, line_search_fn="strong_wolfe")

    def step() -> Tensor:
        optimiser.zero_grad()
        size = sum(linear.slopes.square().sum() + linear.bias.square() / 100 for linear in linears)
        total = loss() + _DECAY * size
        total.backward()
        return total

    optimiser.step(step)


def _label_noise(scene: str, errors: Array) -> Array:
    _, spread, tilted_share = _SCENES[scene]
    return (1 - tilted_share) * student(errors, spread) + tilted_share * student(errors, 3)


def fit_cues(samples: list[Sample]) -> Weights:
    """Maximise the chance of picking each sample's known roll from among all that it might have
    been given. Those are uniform, so the result is a likelihood, with no prior in it."""
    possible = ROLLS[:, None] - np.arange(-_MOST_ROLL, _MOST_ROLL, 0.05)
    by_scene = {scene: _label_noise(scene, possible).mean(1) for scene in _SCENES}
    any_label = torch.tensor(np.array([by_scene[sample.scene] for sample in samples]))
    label = torch.tensor(np.array([_label_noise(s.scene, ROLLS - s.roll) for s in samples]))
    named_curves = [network_curves(sample.evidence.result) for sample in samples]
    curves = torch.tensor(np.array([list(named.values()) for named in named_curves]))
    curve_weights = torch.zeros(curves.shape[1], dtype=torch.float64, requires_grad=True)

    owners, errors, log_odds, log_spreads = {}, {}, {}, {}
    for cue in samples[0].evidence.measurements:
        found = [
            (i, r) for i, sample in enumerate(samples) for r in sample.evidence.measurements[cue]
        ]
        owners[cue] = torch.tensor([index for index, _ in found])
        errors[cue] = torch.tensor(
            np.array([ROLLS - measurement.angle for _, measurement in found])
        )
        features = [measurement.features for _, measurement in found]
        log_odds[cue], log_spreads[cue] = _Linear(features), _Linear(features)
    powers = torch.ones(len(owners), dtype=torch.float64, requires_grad=True)

    def loss() -> Tensor:
        total = curve_weights @ curves
        for cue, power in zip(owners, powers, strict=True):
            odds, spreads = log_odds[cue]()[:, None], log_spreads[cue]()[:, None]
            ratios = likelihood_ratio(errors[cue], odds, spreads)
            total = total + power * torch.ones_like(label).index_add(0, owners[cue], ratios).log()
        likelihood = total.softmax(1)
        picked = (likelihood * label).sum(1) / (likelihood * any_label).sum(1)
        return -picked.log().mean() + 5 * _DECAY * (powers - 1).square().sum()

    _minimise(loss, [*log_odds.values(), *log_spreads.values()], [curve_weights, powers])
    cues = {
        cue: {
            "power": power,
            "log_odds": log_odds[cue].to_weights(),
            "log_spread": log_spreads[cue].to_weights(),
        }
        for cue, power in zip(owners, powers.tolist(), strict=True)
    }
    return {
        "cues": cues,
        "network": dict(zip(named_curves[0], curve_weights.tolist(), strict=True)),
    }


def _fit_chance(examples: list[tuple[Features, bool]]) -> Features:
    linear = _Linear([features for features, _ in examples])
    targets = torch.tensor([right for _, right in examples], dtype=torch.float64)
    _minimise(lambda: functional.binary_cross_entropy_with_logits(linear(), targets), [linear], [])
    return linear.to_weights()


def fit_horizons(samples: list[Sample], cue_weights: Weights) -> Weights:
    unfitted: Features = defaultdict(float)
    weights = cue_weights | {"visible": unfitted, "geometric": unfitted}
    visible, geometric = [], []
    for sample in samples:
        gravity, true = estimate_gravity(sample.evidence, weights), sample.horizon
        if true is not None:
            # A street's horizon is hidden, also where a kerb happens to run along it.
            seen = sample.scene not in _STREETS
            for found in gravity.visible:
                visible.append((found.features, seen and horizon_gap(found.ends, true) < CLOSE_GAP))
            if found_too := gravity.geometric:
                geometric.append(
                    (found_too.features, horizon_gap(found_too.ends, true) < CLOSE_GAP)
                )
        elif sample.scene != "slopes":  # rooms and close-ups, few of which show a horizon
            visible += [(found.features, False) for found in gravity.visible]
    return weights | {"visible": _fit_chance(visible), "geometric": _fit_chance(geometric)}


def fit_gravity() -> None:
    samples = gather_samples(Detector())
    weights = fit_horizons(samples, fit_cues(samples))
    rounded = json.loads(json.dumps(weights), parse_float=lambda text: round(float(text), 4))
    write_json(fusion.WEIGHTS_FILE, rounded)
