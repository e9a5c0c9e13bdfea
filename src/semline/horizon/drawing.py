"""A horizon and the evidence for it, drawn over the photo."""

import cv2
import numpy as np
from PIL import Image

from semline.core.arrays import Array
from semline.geometry.lines import as_lines, crosses_frame, scale
from semline.horizon.camera import Camera
from semline.horizon.gravity import Gravity
from semline.horizon.segments import Segments
from semline.photos.drawing import OTHER, PRIMARY, draw_lines

# For the verticals, then for each horizontal vanishing point.
_INKS = ((10, 132, 255), (48, 209, 88), (191, 90, 242), (100, 230, 255))
_INLYING = 3  # standard deviations


def _draw_vanishing_points(pixels: Array, segments: Segments, camera: Camera) -> None:
    size = np.array(pixels.shape[1::-1])
    thickness = max(1, round(size.max() / 450))
    residuals = np.abs(segments.residuals(camera.points))
    ends = np.rint(size / 2 + size.max() * segments.ends.reshape(-1, 2, 2)).astype(np.int32)
    for number, (point, ink) in enumerate(zip(camera.points, _INKS, strict=False)):
        inliers = (residuals.argmin(0) == number) & (residuals[number] < _INLYING)
        cv2.polylines(pixels, list(ends[inliers]), False, ink, thickness, cv2.LINE_AA)
        if np.abs(point[:2]).max() < abs(point[2]):  # near enough to the frame to be drawn
            centre = np.rint(size / 2 + size.max() * point[:2] / point[2]).astype(int)
            cv2.circle(pixels, centre.tolist(), 8 * thickness, ink, thickness, cv2.LINE_AA)


def draw_evidence(pixels: Array, gravity: Gravity, horizon: Array) -> Image.Image:
    """Draws over `pixels`. `horizon` holds one line of the unit square, or none."""
    evidence = gravity.evidence
    if evidence.segments and gravity.camera:
        _draw_vanishing_points(pixels, evidence.segments, gravity.camera)
    detected = as_lines([candidate.line.ends for candidate in evidence.candidates])
    detected = scale(detected, 1 / evidence.result.width, 1 / evidence.result.height)
    picture = draw_lines(Image.fromarray(pixels), detected, OTHER)
    return draw_lines(picture, horizon[crosses_frame(horizon)], PRIMARY)
