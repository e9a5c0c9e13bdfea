"""One estimate of which way is down: the roll, and the horizons that go with it."""

from dataclasses import dataclass

import numpy as np

from semline.core.arrays import Array
from semline.horizon.camera import Camera, fit_camera
from semline.horizon.cues import Candidate, Evidence, Features
from semline.horizon.fusion import Posterior, Weights, fuse, linear, shipped_weights
from semline.horizon.zenith import Zenith
from semline.metrics.horizon import CLOSE_GAP

_SAME_ROLL, _SAME_EDGE, _EDGE_SPREAD = 2.0, 0.8, 0.2  # degrees
_LIKELY_VISIBLE = 0.55


def _agree(roll: float, other: float) -> bool:
    return abs(roll - other) < _SAME_ROLL


@dataclass(frozen=True)
class Placement:
    """Where a horizon of one kind would be."""

    kind: str  # "visible" or "geometric"
    ends: Array  # in the unit square, at x = 0 and x = 1
    features: Features
    confidence: float  # the probability that both ends are within `CLOSE_GAP` of the true ones


@dataclass(frozen=True)
class Gravity:
    evidence: Evidence
    posterior: Posterior
    camera: Camera | None  # only one whose roll is the posterior's
    visible: list[Placement]  # one for each candidate line
    geometric: Placement | None

    @property
    def zenith(self) -> Zenith | None:
        """The one that bears out the posterior."""
        return next((z for z in self.evidence.zeniths if _agree(z.roll, self.posterior.roll)), None)

    def horizon(self, kind: str | None = None) -> Placement | None:
        """The visible horizon if there is one, and otherwise the geometric one."""
        visible = max(self.visible, key=lambda placement: placement.confidence, default=None)
        if kind == "visible" or self.geometric is None:
            return visible
        if visible is None:
            return self.geometric
        # Asked for the geometric horizon, a visible one may still be the best estimate of it.
        to_beat = self.geometric.confidence
        both_may_be_right = np.abs(visible.ends - self.geometric.ends).max() < 2 * CLOSE_GAP
        if kind is None and both_may_be_right:
            to_beat = min(to_beat, _LIKELY_VISIBLE)
        return visible if visible.confidence > to_beat else self.geometric


def _place(
    kind: str, evidence: Evidence, roll: float, point: Array, features: Features, weights: Weights
) -> Placement:
    """A horizon through a point of the working copy."""
    width, height = evidence.result.width, evidence.result.height
    left, right = point[1] - np.tan(np.radians(roll)) * (np.array([0, width]) - point[0])
    confidence = float(1 + np.tanh(linear(weights[kind], features) / 2)) / 2  # the logistic curve
    return Placement(kind, np.array([0, left / height, 1, right / height]), features, confidence)


def _visible(
    candidate: Candidate, evidence: Evidence, posterior: Posterior, weights: Weights
) -> Placement:
    line, edge = candidate.line, candidate.edge
    if edge.is_crisp:
        angle, middle = edge.angle, (edge.ends[:2] + edge.ends[2:]) / 2
    else:
        # Far land fades into haze, and the sky begins above its strongest edge.
        angle, middle = line.angle, (line.ends[:2] + line.ends[2:]) / 2
        middle[1] += min(0, edge.skyline) / np.cos(np.radians(angle)) / 2
    features = candidate.features | {
        "span": abs(line.x2 - line.x1) / evidence.result.width,
        "follows_roll": np.log(posterior.probability_near(angle, _SAME_ROLL) + 0.02),
        "verticals": np.log1p(max((zenith.support for zenith in evidence.zeniths), default=0)),
    }
    roll = posterior.roll if _agree(posterior.roll, angle) else angle
    return _place("visible", evidence, roll, middle, features, weights)


def _geometric(
    camera: Camera | None, evidence: Evidence, posterior: Posterior, weights: Weights
) -> Placement:
    offset = camera.offset if camera else 0
    features = {
        "error": np.log((camera.offset_error if camera else 0.2) + 0.003),
        "vertical_support": np.log1p(camera.support[0]) if camera else 0,
        "horizontal_support": np.log1p(camera.support[1:].sum()) if camera else 0,
        "distance": min(abs(offset), 1),
        "roll_uncertainty": np.log(posterior.uncertainty),
    }
    size = np.array([evidence.result.width, evidence.result.height])
    down = np.array([np.sin(np.radians(posterior.roll)), np.cos(np.radians(posterior.roll))])
    point = size / 2 + offset * size.max() * down
    return _place("geometric", evidence, posterior.roll, point, features, weights)


def _agreeing_camera(evidence: Evidence, posterior: Posterior) -> Camera | None:
    if evidence.camera is None or evidence.segments is None:
        return None
    if _agree(evidence.camera.roll, posterior.roll):
        return evidence.camera
    runner_up = evidence.zeniths[1]
    if _agree(runner_up.roll, posterior.roll):
        return fit_camera(evidence.segments, runner_up, evidence.lens)
    return None


def _sea_edge(evidence: Evidence, posterior: Posterior, weights: Weights) -> float | None:
    """The angle of a crisp visible horizon that the other cues bear out."""
    for candidate in evidence.candidates:
        edge = candidate.edge
        if (
            edge.is_crisp
            and abs(edge.angle - posterior.roll) < _SAME_EDGE
            and _visible(candidate, evidence, posterior, weights).confidence > _LIKELY_VISIBLE
        ):
            return edge.angle
    return None


def estimate_gravity(evidence: Evidence, weights: Weights | None = None) -> Gravity:
    weights = weights or shipped_weights()
    posterior = fuse(evidence, weights)
    # The eye judges a seascape by its edge, which is finer than any label that the weights saw.
    if (angle := _sea_edge(evidence, posterior, weights)) is not None:
        posterior = posterior.refined_to(angle, _EDGE_SPREAD)
    camera = _agreeing_camera(evidence, posterior)
    visible = [_visible(line, evidence, posterior, weights) for line in evidence.candidates]
    geometric = _geometric(camera, evidence, posterior, weights) if evidence.zeniths else None
    return Gravity(evidence, posterior, camera, visible, geometric)
