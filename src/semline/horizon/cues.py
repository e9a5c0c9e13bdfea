"""Gather what a photo says about its roll. Each cue gives measurements: an angle, with the features
that tell how far to trust it. `fusion` weighs them."""

import math
from dataclasses import dataclass, replace

import cv2
import numpy as np

from semline.core.arrays import Array
from semline.detection.detector import Detector
from semline.detection.results import Line, Result
from semline.detection.straight_edge import StraightEdge, find_straight_edge
from semline.horizon.camera import Camera, Lens, fit_camera
from semline.horizon.segments import Segments, find_segments
from semline.horizon.texture import TILTS, Texture, measure_texture
from semline.horizon.zenith import Zenith, find_zeniths
from semline.photos.reading import Picture

WORKING_SIDE = 750  # pixels; what an eighth-scale decode of a 24-megapixel JPEG still covers
STEEPEST = 60  # degrees; a steeper line is not taken for a horizon
_SHORTEST = 32  # pixels; a line across a thinner strip has no angle that can be measured
_MOST_LINES = 3
_CLEAR_LINE, _SLOPING, _BUSY = 0.7, 2.0, 2.0  # a score, degrees, and `texture_above`
_FEW_UPRIGHTS, _NO_UPRIGHTS = 0.15, 0.02
_SOME_VERTICALS = 3  # `Zenith.support`
_SAME_ZENITH = 3  # degrees
_USUAL_SCORE = 0.5
_THUMBNAIL = 64

Features = dict[str, float]


@dataclass(frozen=True)
class Measurement:
    angle: float
    features: Features


@dataclass(frozen=True)
class Candidate:
    """A detected line that may be the visible horizon."""

    line: Line
    edge: StraightEdge
    features: Features


@dataclass(frozen=True)
class Evidence:
    """Pixels here are those of the working copy, whose size `result` has."""

    result: Result
    candidates: list[Candidate]
    segments: Segments | None  # None where they were not looked for
    zeniths: list[Zenith]
    camera: Camera | None  # for the first zenith
    lens: Lens
    measurements: dict[str, list[Measurement]]


def _sides(thumbnail: Array, line: Line, result: Result) -> Features:
    """Above a horizon is sky: smooth, and brighter and bluer than what is below."""
    y, x = (np.mgrid[:_THUMBNAIL, :_THUMBNAIL] + 0.5) / _THUMBNAIL
    slope = (line.y2 - line.y1) / (line.x2 - line.x1)
    depth = y - (line.y1 + slope * (x * result.width - line.x1)) / result.height
    brightness = thumbnail.mean(2)
    blueness = thumbnail[..., 2] - thumbnail[..., 0]
    texture = np.abs(cv2.Sobel(brightness, -1, 1, 0, ksize=1))
    maps = np.stack([texture, brightness, blueness])

    def means(side: Array) -> Array:
        return maps[:, side].sum(1) / max(1, side.sum())

    texture_above, brightness_above, blueness_above = means(depth < -0.02)
    texture_below, brightness_below, _ = means(depth > 0.02)
    return {
        "texture_above": np.log1p(texture_above),
        "texture_below": np.log1p(texture_below),
        "brighter_above": (brightness_above - brightness_below) / 100,
        "blue_above": blueness_above / 100,
    }


def _candidates(pixels: Array, result: Result) -> list[Candidate]:
    lines = [line for line in result.lines if abs(line.angle) < STEEPEST][:_MOST_LINES]
    if result.roll is None:  # SLNet, whose scores are all near 1
        lines = [replace(line, score=_USUAL_SCORE) for line in lines]
    # OpenCV averages areas much faster by a whole factor.
    sampled = cv2.resize(pixels, (4 * _THUMBNAIL, 4 * _THUMBNAIL))
    thumbnail = cv2.resize(sampled, (_THUMBNAIL, _THUMBNAIL), interpolation=cv2.INTER_AREA)
    candidates = []
    for line in lines:
        edge = find_straight_edge(pixels, line.ends)
        higher = [other for other in lines if other.y1 + other.y2 < line.y1 + line.y2]
        features = {
            "score": line.score,
            "level": _USUAL_SCORE if line.level is None else line.level,
            "lines_above": sum(other.score for other in higher),
            "lines_askew": sum(o.score * min(1, abs(o.angle - line.angle) / 8) for o in lines),
            **_sides(thumbnail.astype(np.float32), line, result),
            "edge_support": edge.support,
            "edge_roughness": np.log(edge.roughness + 0.05),
            "edge_contrast": np.log(edge.contrast + 2),
            "edge_askew": np.log(abs(edge.angle - line.angle) + 0.3),
        }
        candidates.append(Candidate(line, edge, features))
    return candidates


def _verticals(zenith: Zenith, camera: Camera | None) -> Measurement:
    if camera and abs(camera.roll - zenith.roll) > _SAME_ZENITH:
        camera = None
    features = {
        "support": np.log1p(zenith.support),
        "lead": np.log(zenith.lead),
        "share": zenith.share,
        "error": np.log(zenith.roll_error + 0.03),
        "convergence": np.log(abs(zenith.convergence) + 0.1),
        "horizontal_support": np.log1p(camera.support[1:].sum()) if camera else 0,
    }
    return Measurement(camera.roll if camera else zenith.roll, features)


def _peak(curve: Array, scene: Features) -> list[Measurement]:
    top = curve.argmax()
    height, distances = curve[top] - np.median(curve), np.abs(TILTS - TILTS[top])
    if height < 1e-3:
        return []
    near, far = distances < 1.5, distances > 2.5
    cap = np.maximum(curve[near] - curve[top] + height / 4, 0)
    features = {
        "height": np.log(height + 0.02),
        "lead": np.log(curve[top] - curve[far].max() + 0.02),
        "sharpness": np.log(curve[top] - curve[near].mean() + 0.005),
    }
    return [Measurement(float(np.average(TILTS[near], weights=cap)), features | scene)]


def _is_open_landscape(candidates: list[Candidate], texture: Texture) -> bool:
    """Whether a search for vanishing points would be wasted."""
    if not candidates or candidates[0].line.score < _CLEAR_LINE:
        return False
    line, features = candidates[0].line, candidates[0].features
    # Whatever stands above a sloping line may show that the slope is real.
    is_doubtful = abs(line.angle) > _SLOPING and features["texture_above"] > _BUSY
    return texture.uprights < (_NO_UPRIGHTS if is_doubtful else _FEW_UPRIGHTS)


def gather_evidence(picture: Picture, detector: Detector) -> Evidence:
    """`picture` is a copy of at most `WORKING_SIDE` pixels."""
    result = detector.detect(picture.pixels)
    lines = [line for line in result.lines if math.dist(*line.ends.reshape(2, 2)) >= _SHORTEST]
    result = replace(result, source="", lines=lines)
    candidates = _candidates(picture.pixels, result)
    best_score = candidates[0].line.score if candidates else 0
    grey = cv2.cvtColor(picture.pixels, cv2.COLOR_RGB2GRAY)
    texture = measure_texture(grey)

    segments = None if _is_open_landscape(candidates, texture) else find_segments(grey)
    zeniths = find_zeniths(segments) if segments else []
    lens = Lens.from_exif(picture.focal_35mm, picture.width, picture.height)
    camera = None
    if segments and zeniths and zeniths[0].support > _SOME_VERTICALS:
        camera = fit_camera(segments, zeniths[0], lens)

    scene = {"line_score": best_score, "uprights": np.log(texture.uprights + 0.1)}
    measurements = {
        "verticals": [_verticals(z, camera if z is zeniths[0] else None) for z in zeniths],
        "line": [Measurement(c.line.angle, c.features) for c in candidates],
        "edge": [Measurement(c.edge.angle, c.features) for c in candidates],
        "texture": _peak(texture.spectrum, scene),
    }
    return Evidence(result, candidates, segments, zeniths, camera, lens, measurements)
