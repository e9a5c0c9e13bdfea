"""The camera that explains a scene's vertical and horizontal vanishing points together.

Coordinates are the centred ones of `segments`. Walls need not meet at right angles.
"""

from dataclasses import dataclass

import numpy as np

from semline.core.arrays import Array
from semline.horizon.segments import Segments, inlier_weight
from semline.horizon.zenith import Zenith

_CENTRE_SPREAD = 0.03  # of the principal point, which a crop moves
_PITCH_SPREAD = 0.3  # radians
_DEVIATIONS = 0.9 * np.sinh(np.linspace(-2.8, 2.8, 51))  # of the horizons that are tried
_LEANING = np.radians(8)  # a segment that misses the zenith by more may be horizontal
_SEARCHED_SEGMENTS, _ADJUSTED_SEGMENTS, _SEEDS = 250, 700, 28
_MOST_POINTS, _LEAST_SUPPORT, _LEAST_SHARE = 3, 4.0, 0.05
_SEARCH_SLACK = 1.5  # times a segment's noise, since the points that are tried are rough
_CLAIMED = 7  # standard deviations within which a segment cannot support a later point
_INDEPENDENCE = 0.1  # the segments of one wall err together
_EPSILON = 1e-6  # the step of finite differences
_DAMPING = 10


@dataclass(frozen=True)
class Lens:
    """What is known of the focal length, in longer sides of the picture."""

    focal: float = 1.05
    spread: float = 0.4  # of its logarithm

    @classmethod
    def from_exif(cls, focal_35mm: float | None, width: int, height: int) -> "Lens":
        if not focal_35mm:
            return cls()
        diagonals = focal_35mm / np.hypot(36, 24)
        return cls(float(diagonals * np.hypot(width, height) / max(width, height)), 0.08)


@dataclass(frozen=True)
class Camera:
    roll: float  # degrees
    offset: float  # of the horizon below the centre, at a right angle to it
    offset_error: float
    focal: float
    points: Array  # [1 + K, 3] the zenith, then the horizontal vanishing points
    support: Array  # [1 + K] the weight of the segments that point at each


def _points(parameters: Array) -> Array:
    """[N, 1 + K, 3] vanishing points from [N, 5 + K] parameters, which end with K azimuths."""
    roll, pitch, log_focal, centre_x, centre_y = parameters.T[:5, :, None]
    sideways, ahead = np.sin(parameters[:, 5:]), np.cos(parameters[:, 5:])
    x = np.hstack([np.zeros_like(pitch), sideways])
    y = np.hstack([np.cos(pitch), -np.sin(pitch) * ahead])
    w = np.hstack([np.sin(pitch), np.cos(pitch) * ahead]) / np.exp(log_focal)
    cos, sin = np.cos(roll), np.sin(roll)
    rolled_x, rolled_y = cos * x + sin * y, cos * y - sin * x
    return np.stack([rolled_x + centre_x * w, rolled_y + centre_y * w, w], -1)


def _offsets(parameters: Array) -> Array:
    roll, pitch, log_focal, centre_x, centre_y = parameters.T[:5]
    centre = centre_x * np.sin(roll) + centre_y * np.cos(roll)
    return centre - np.exp(log_focal) * np.tan(pitch)


def _prior_residuals(parameters: Array, lens: Lens) -> Array:
    """[N, 4] how many standard deviations the parameters are from those of a usual photo."""
    usual = np.array([0, np.log(lens.focal), 0, 0])
    spreads = np.array([_PITCH_SPREAD, lens.spread, _CENTRE_SPREAD, _CENTRE_SPREAD])
    return (parameters[:, 1:5] - usual) / spreads


def _cover(flat: Segments, candidates: Array) -> tuple[Array, Array]:
    """For each horizon's [H, S, 3] candidates, greedily pick those that most segments point at."""
    horizons = np.arange(len(candidates))
    residuals = flat.residuals(candidates.reshape(-1, 3)).reshape(*candidates.shape[:2], -1)
    inliers = inlier_weight(residuals / _SEARCH_SLACK)
    unclaimed = np.tile(flat.weights.astype(np.float32), (len(horizons), 1))
    points, support = [], []
    for _ in range(_MOST_POINTS):
        totals = (inliers @ unclaimed[..., None])[..., 0]
        best = totals.argmax(1)
        points.append(candidates[horizons, best])
        support.append(totals[horizons, best])
        unclaimed *= np.abs(residuals[horizons, best]) > _CLAIMED
    return np.stack(points, 1), np.stack(support, 1)


def _search(segments: Segments, zenith: Zenith, lens: Lens) -> tuple[float, Array]:
    """The offset of the best horizon across the zenith's direction, and the points on it."""
    expected = -(lens.focal**2) * zenith.convergence
    leaning = np.abs(segments.residuals(zenith.point) * segments.noise) > _LEANING
    flat = segments[leaning][:_SEARCHED_SEGMENTS]
    if len(flat) < 2:
        return expected, np.empty((0, 3))
    lens_error = 1.5 * lens.spread * expected
    zenith_error = lens.focal**2 * zenith.convergence_error
    offsets = expected + _DEVIATIONS * np.linalg.norm([lens_error, zenith_error, _CENTRE_SPREAD])
    horizons = np.column_stack([np.tile(zenith.point[:2], (len(offsets), 1)), -offsets])

    # A vanishing point is where one of the longer segments meets the horizon.
    ranks = np.arange(_SEEDS) + 0.6 * len(flat) * np.linspace(0, 1, _SEEDS) ** 2
    seeds = flat.lines[ranks[ranks < len(flat)].astype(int)]
    candidates = np.cross(horizons[:, None], seeds).astype(np.float32)
    candidates /= np.linalg.norm(candidates, axis=-1, keepdims=True) + 1e-12
    points, support = _cover(flat, candidates)

    scores = np.maximum(support - _LEAST_SUPPORT, 0).sum(1)
    negative_log_prior = np.log1p(_DEVIATIONS**2)
    best = np.argmax(scores - negative_log_prior * np.sqrt(scores.max() / 20 + 0.1))
    kept = support[best] > max(_LEAST_SUPPORT, _LEAST_SHARE * support[best, 0])
    return offsets[best], points[best, kept].astype(float)


def _first_guess(zenith: Zenith, offset: float, points: Array, focal: float) -> Array:
    roll, pitch = np.radians(zenith.roll), np.arctan(zenith.convergence * focal)
    centre = (offset + focal * np.tan(pitch)) * zenith.point[:2]
    sideways = points[:, :2] @ [np.cos(roll), -np.sin(roll)]
    azimuths = np.arctan2(sideways * np.cos(pitch), points[:, 2] * focal)
    return np.array([roll, pitch, np.log(focal), *centre, *azimuths])


def _derivatives(values: Array) -> Array:
    """From values at the parameters, and then with each parameter perturbed in turn."""
    return (values[1:] - values[0]) / _EPSILON


def _adjust(segments: Segments, parameters: Array, lens: Lens) -> Camera:
    """Robust Gauss-Newton steps, each segment counting for the point that it misses least."""
    identity, every = np.eye(len(parameters)), np.arange(len(segments))
    segment_weights = _INDEPENDENCE * np.minimum(segments.weights, 1)
    for _ in range(5):
        perturbed = np.vstack([parameters, parameters + _EPSILON * identity])
        points, prior_residuals = _points(perturbed), _prior_residuals(perturbed, lens)
        to_each_point = segments.residuals(points[0])
        owners = np.abs(to_each_point).argmin(0)
        segment_residuals = to_each_point[owners, every]
        inliers = inlier_weight(segment_residuals)
        leverage = segments.noise * segments.distances(points[0])[owners, every]
        segment_jacobian = (_derivatives(points) @ segments.lines.T)[:, owners, every] / leverage

        jacobian = np.hstack([segment_jacobian, _derivatives(prior_residuals)])
        residuals = np.concatenate([segment_residuals, prior_residuals[0]])
        prior_weights = 1 / (1 + prior_residuals[0] ** 2 / 3)
        weighted = jacobian * np.concatenate([segment_weights * inliers, prior_weights])
        covariance = np.linalg.inv(weighted @ jacobian.T + _DAMPING * identity)
        parameters = parameters - covariance @ (weighted @ residuals)

    offset_gradient = _derivatives(_offsets(perturbed))
    return Camera(
        roll=float(np.degrees(parameters[0])),
        offset=float(_offsets(parameters)),
        offset_error=float(np.sqrt(offset_gradient @ covariance @ offset_gradient)),
        focal=float(np.exp(parameters[2])),
        points=_points(parameters[None])[0],
        support=np.bincount(owners, inliers * segments.weights, points.shape[1]),
    )


def fit_camera(segments: Segments, zenith: Zenith, lens: Lens) -> Camera:
    segments = segments[:_ADJUSTED_SEGMENTS]
    offset, points = _search(segments, zenith, lens)
    return _adjust(segments, _first_guess(zenith, offset, points, lens.focal), lens)
