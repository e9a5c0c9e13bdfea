"""Fit the weights of `fusion` and the horizons' confidences, on the tuning photos."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from semline.core.arrays import Array
from semline.core.files import write_json
from semline.detection.detector import Detector
from semline.horizon.cues import Features
from semline.horizon.fusion import ROLLS, Weights, likelihood_ratio, network_curves, student_t
from semline.horizon.gravity import estimate_gravity
from semline.horizon.labelled_photos import LabelledPhoto, Sample, measure, read_scenes, tilted
from semline.metrics.horizon import CLOSE_GAP, horizon_gap


class _Scene(NamedTuple):
    copies: int  # of each photo, at different rolls
    label_noise: float  # how far its known roll is usually off, in degrees
    tilted_share: float = 0  # of its photos, those that were really tilted when taken


_SCENES = {
    "york": _Scene(4, 0.15),
    "eurasian": _Scene(4, 0.3),
    "uav": _Scene(2, 0.3),
    "water": _Scene(6, 0.2),
    "land": _Scene(6, 0.3),
    "rooms": _Scene(4, 0.4, 0.03),
    "everyday": _Scene(3, 0.6, 0.25),
    "slopes": _Scene(4, 0.6, 0.25),
}
_STREETS = ("york", "eurasian")
_MOST_ROLL = 12  # degrees
_WEIGHT_DECAY = 0.003
_LARGEST_LOG = 100  # a trial step may go far, and the line search cannot return from an overflow


def _tilted_copies(
    photos: list[LabelledPhoto], count: int, rng: np.random.Generator
) -> Iterator[LabelledPhoto]:
    for photo in photos:
        stratified = (np.arange(count) + rng.random(count)) / count
        yield from tilted(photo, _MOST_ROLL * (2 * stratified - 1), rng.integers(75, 96, count))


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
        penalty = sum(each.slopes.square().sum() + each.bias.square() / 100 for each in linears)
        total = loss() + _WEIGHT_DECAY * penalty
        total.backward()
        return total

    optimiser.step(step)


class _Cue:
    """One cue's measurements in all samples, and the parameters that weigh them."""

    def __init__(self, name: str, samples: list[Sample]) -> None:
        owners, errors, features = [], [], []
        for index, sample in enumerate(samples):
            for measurement in sample.evidence.measurements[name]:
                owners.append(index)
                errors.append(ROLLS - measurement.angle)
                features.append(measurement.features)
        self.owners, self.errors = torch.tensor(owners), torch.tensor(np.array(errors))
        self.log_odds, self.log_spread = _Linear(features), _Linear(features)
        self.ones = torch.ones(len(samples), len(ROLLS), dtype=torch.float64)

    def log_likelihood(self) -> Tensor:
        """[samples, rolls], as in `fusion`."""
        log_odds = self.log_odds().clamp(max=_LARGEST_LOG)
        log_spread = self.log_spread().clamp(max=_LARGEST_LOG)
        ratios = likelihood_ratio(self.errors, log_odds[:, None], log_spread[:, None])
        return self.ones.index_add(0, self.owners, ratios).log()


def _label_density(scene: str, errors: Array) -> Array:
    _, spread, tilted_share = _SCENES[scene]
    return (1 - tilted_share) * student_t(errors, spread) + tilted_share * student_t(errors, 3)


def _label_densities(by_scene: dict[str, list[Sample]]) -> tuple[Tensor, Tensor]:
    """[samples, rolls] for each true roll: the density of the sample's label, and its mean over
    all the labels that the sample might have been given."""
    possible_errors = ROLLS[:, None] - np.arange(-_MOST_ROLL, _MOST_ROLL, 0.05)
    given, possible = [], []
    for scene, samples in by_scene.items():
        given += [_label_density(scene, ROLLS - sample.roll) for sample in samples]
        possible += [_label_density(scene, possible_errors).mean(1)] * len(samples)
    return torch.tensor(np.array(given)), torch.tensor(np.array(possible))


def _fit_cues(by_scene: dict[str, list[Sample]]) -> Weights:
    """Maximise the probability of picking each sample's known roll from among all that it might
    have been given. Those are uniform, so the result is a likelihood, with no prior in it."""
    samples = [sample for of_scene in by_scene.values() for sample in of_scene]
    given_label, any_label = _label_densities(by_scene)
    named_curves = [network_curves(sample.evidence.result) for sample in samples]
    curves = torch.tensor(np.array([list(named.values()) for named in named_curves]))
    curve_weights = torch.zeros(curves.shape[1], dtype=torch.float64, requires_grad=True)
    cues = {name: _Cue(name, samples) for name in samples[0].evidence.measurements}
    powers = torch.ones(len(cues), dtype=torch.float64, requires_grad=True)

    def loss() -> Tensor:
        total = curve_weights @ curves
        for cue, power in zip(cues.values(), powers, strict=True):
            total = total + power * cue.log_likelihood()
        likelihood = total.softmax(1)
        picked = (likelihood * given_label).sum(1) / (likelihood * any_label).sum(1)
        return -picked.log().mean() + 5 * _WEIGHT_DECAY * (powers - 1).square().sum()

    linears = [cue.log_odds for cue in cues.values()] + [cue.log_spread for cue in cues.values()]
    _minimise(loss, linears, [curve_weights, powers])
    return {
        "cues": {
            name: {
                "power": power,
                "log_odds": cue.log_odds.to_weights(),
                "log_spread": cue.log_spread.to_weights(),
            }
            for (name, cue), power in zip(cues.items(), powers.tolist(), strict=True)
        },
        "network": dict(zip(named_curves[0], curve_weights.tolist(), strict=True)),
    }


def _logistic_regression(examples: list[tuple[Features, bool]]) -> Features:
    linear = _Linear([features for features, _ in examples])
    targets = torch.tensor([target for _, target in examples], dtype=torch.float64)
    _minimise(lambda: functional.binary_cross_entropy_with_logits(linear(), targets), [linear], [])
    return linear.to_weights()


def _fit_confidences(by_scene: dict[str, list[Sample]], cue_weights: Weights) -> Weights:
    zeros: Features = defaultdict(float)
    unfitted = cue_weights | {"visible": zeros, "geometric": zeros}
    visible, geometric = [], []
    for scene, samples in by_scene.items():
        if scene == "slopes":  # these may show a horizon that nobody labelled; rooms seldom do
            continue
        for sample in samples:
            gravity = estimate_gravity(sample.evidence, unfitted)
            for found in gravity.visible:
                is_close = horizon_gap(found.ends, sample.horizon) < CLOSE_GAP
                # A street's horizon is hidden, also where a kerb happens to run along it.
                visible.append((found.features, is_close and scene not in _STREETS))
            if gravity.geometric and sample.horizon is not None:
                is_close = horizon_gap(gravity.geometric.ends, sample.horizon) < CLOSE_GAP
                geometric.append((gravity.geometric.features, is_close))
    return {"visible": _logistic_regression(visible), "geometric": _logistic_regression(geometric)}


def fit_gravity(model: Path, data: Path, splits: Path, water: Path, out: Path) -> None:
    """Write the weights that suit `model`. See `read_scenes` for the photos."""
    detector, rng = Detector(model), np.random.default_rng(0)
    by_scene = {
        scene: measure(_tilted_copies(photos, _SCENES[scene].copies, rng), detector)
        for scene, photos in read_scenes(data, splits, water, tuning=True).items()
    }
    weights = _fit_cues(by_scene)
    weights |= _fit_confidences(by_scene, weights)
    to_4_places = json.loads(json.dumps(weights), parse_float=lambda text: round(float(text), 4))
    write_json(out, to_4_places)
