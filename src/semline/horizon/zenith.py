"""The vanishing point of a scene's verticals, in the centred coordinates of `segments`."""

from dataclasses import dataclass

import cv2
import numpy as np

from semline.core.arrays import Array
from semline.horizon.segments import Segments, inlier_weight

_STEP = 0.25  # degrees
_ROLLS = np.arange(-30, 30 + _STEP, _STEP)
_CONVERGENCES = 0.42 * np.sinh(np.linspace(-2, 2, 101))  # finest for a level camera
_USUAL_ROLL, _USUAL_CONVERGENCE = 10, 0.15
_STEEPEST = np.radians(50)  # from the picture's own vertical
_MOST_SEGMENTS = 500
_SHARP = np.radians(0.7)  # segments with less noise vote for a narrower range of rolls
_RIVAL_GAP = 2.0  # degrees between rolls that are different answers
_ROUGHLY = np.radians(12)


@dataclass(frozen=True)
class Zenith:
    roll: float  # degrees
    convergence: float  # 1 / the point's distance from the centre, positive if it is below
    roll_error: float
    convergence_error: float
    support: float  # the total weight of the segments that point at it
    lead: float  # that, over the support of the best other roll
    share: float  # that, over the weight of all segments that point roughly its way

    @property
    def point(self) -> Array:
        return _point(np.radians(self.roll), self.convergence)


def _point(roll: float, convergence: float) -> Array:
    return np.array([np.sin(roll), np.cos(roll), convergence])


def _vote(segments: Segments) -> Array:
    """A Hough transform: the support of each zenith, as [convergences, rolls]."""
    normal_x, normal_y, offset = segments.lines.T
    # At a given convergence, a segment allows one roll.
    lean = np.arctan2(-normal_y, normal_x)
    rolls = np.degrees(lean - np.arcsin(np.clip(_CONVERGENCES[:, None] * offset, -1, 1)))
    columns = np.rint((rolls - _ROLLS[0]) / _STEP).astype(int)
    inside = (columns >= 0) & (columns < len(_ROLLS))
    cells = np.arange(len(_CONVERGENCES))[:, None] * len(_ROLLS) + columns
    weights = np.broadcast_to(segments.weights, cells.shape)

    votes = np.zeros((len(_CONVERGENCES), len(_ROLLS)), np.float32)
    sharp = segments.noise < _SHARP
    for voters, noise in ((inside & sharp, 0.5), (inside & ~sharp, 1.1)):
        counts = np.bincount(cells[voters], weights[voters], votes.size).reshape(votes.shape)
        kernel = inlier_weight(np.arange(-12, 13) * _STEP / noise)
        votes += cv2.filter2D(counts.astype(np.float32), -1, kernel[None])
    return votes


def _refine(segments: Segments, votes: Array, roll: float, convergence: float) -> Zenith:
    """Iteratively reweighted least squares, with a prior that verticals converge little."""
    for _ in range(6):
        point = _point(roll, convergence)
        residuals = segments.residuals(point)
        point_derivatives = np.array([[np.cos(roll), -np.sin(roll), 0], [0, 0, 1]])
        leverage = segments.noise * segments.distances(point)
        jacobian = point_derivatives @ segments.lines.T / leverage
        weighted = jacobian * inlier_weight(residuals) * np.minimum(segments.weights, 1)
        prior_precision = 2 / (_USUAL_CONVERGENCE**2 + convergence**2)
        covariance = np.linalg.inv(weighted @ jacobian.T + np.diag([1, prior_precision]))
        step = covariance @ (weighted @ residuals + [0, prior_precision * convergence])
        roll, convergence = roll - step[0], convergence - step[1]

    residuals = segments.residuals(_point(roll, convergence))
    support = inlier_weight(residuals) @ segments.weights
    rival = votes[:, np.abs(_ROLLS - np.degrees(roll)) > _RIVAL_GAP].max()
    roughly = (np.abs(residuals * segments.noise) < _ROUGHLY) @ segments.weights
    return Zenith(
        roll=float(np.degrees(roll)),
        convergence=float(convergence),
        roll_error=float(np.degrees(np.sqrt(covariance[0, 0]))),
        convergence_error=float(np.sqrt(covariance[1, 1])),
        support=float(support),
        lead=float((support + 1) / (rival + 1)),
        share=float(support / (roughly + 1)),
    )


def find_zeniths(segments: Segments) -> list[Zenith]:
    """The two likeliest zeniths with different rolls, best first, or none."""
    steep = segments[segments.lines[:, 0] > np.cos(_STEEPEST)][:_MOST_SEGMENTS]
    if len(steep) < 2:
        return []
    votes = _vote(steep)
    convergence_cost = np.log1p((_CONVERGENCES[:, None] / _USUAL_CONVERGENCE) ** 2)
    roll_cost = np.log1p((_ROLLS / _USUAL_ROLL) ** 2)
    negative_log_prior = convergence_cost + roll_cost
    # Votes are not independent, so the prior keeps pace with their noise.
    scores = votes - negative_log_prior * np.sqrt(votes.max() / 20)
    zeniths = []
    for _ in range(2):
        row, column = divmod(int(scores.argmax()), len(_ROLLS))
        zeniths.append(_refine(steep, votes, np.radians(_ROLLS[column]), _CONVERGENCES[row]))
        scores[:, np.abs(_ROLLS - _ROLLS[column]) < _RIVAL_GAP] = -np.inf
    return zeniths
