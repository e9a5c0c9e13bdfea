"""The direction of a photo's texture. Ripples and cloud banks lie level, and trunks upright."""

from dataclasses import dataclass

import cv2
import numpy as np

from semline.core.arrays import Array

_STEP = 0.1  # degrees
TILTS = np.arange(-200, 201) * _STEP
_SIDE, _PADDED_SIDE = 384, 512
_RADII = np.arange(0.06 * _PADDED_SIDE, 0.4 * _PADDED_SIDE)  # frequencies, in cycles a side
_RAYS = np.radians([TILTS, TILTS + 90]).reshape(-1, 1)
_RAY_POINTS = (
    (np.sin(_RAYS) * _RADII).astype(np.float32),
    (np.cos(_RAYS) * _RADII).astype(np.float32),
)
_FAINT = 3  # grey levels; weaker texture may be noise, or JPEG's blocks


@dataclass(frozen=True)
class Texture:
    spectrum: Array  # for each of `TILTS`, the log power of texture along it and across it
    uprights: float  # the density of upright edges at their commonest lean; 1 is an even share


def smooth(curve: Array, cells: float) -> Array:
    return cv2.GaussianBlur(curve[None], (0, 0), cells, borderType=cv2.BORDER_REPLICATE)[0]


def _spectrum(grey: Array) -> Array:
    """A direction in the picture is a ray of its Fourier transform, however faint or broken."""
    detail: Array = grey - cv2.GaussianBlur(grey, (0, 0), 2.5)
    detail /= cv2.blur(np.abs(detail), (9, 9)) + _FAINT
    height, width = grey.shape
    padded = np.zeros((_PADDED_SIDE, _PADDED_SIDE), np.float32)
    # Without a window, the frame itself would be the strongest direction.
    padded[:height, :width] = detail * np.sqrt(np.hanning(height))[:, None]
    padded[:height, :width] *= np.sqrt(np.hanning(width))
    transform = cv2.dft(padded, flags=cv2.DFT_COMPLEX_OUTPUT, nonzeroRows=height)
    magnitude = cv2.magnitude(*cv2.split(transform))
    rays = cv2.remap(magnitude, *_RAY_POINTS, cv2.INTER_LINEAR, borderMode=cv2.BORDER_WRAP)
    return np.log(rays + 1e-3).mean(1).reshape(2, -1).sum(0)


def _uprights(grey: Array) -> float:
    """From a histogram of the structure tensor's directions."""
    grey = cv2.GaussianBlur(grey, (0, 0), 0.7)
    dx, dy = cv2.Scharr(grey, -1, 1, 0, scale=1 / 32), cv2.Scharr(grey, -1, 0, 1, scale=1 / 32)
    xx, yy, xy = (cv2.blur(product, (12, 12))[::4, ::4] for product in (dx * dx, dy * dy, dx * dy))
    leans = np.degrees(np.arctan2(2 * xy, xx - yy)) / 2
    coherence = np.hypot(2 * xy, xx - yy) / (xx + yy + 1)
    # A border that was added to a photo is upright whatever the scene does.
    coherence[:, :3] = coherence[:, -3:] = 0
    totals = np.histogram(leans, len(TILTS), (TILTS[0], TILTS[-1]), weights=coherence**4)[0]
    return float(smooth(totals, 8).max() * 180 / _STEP / coherence.size)


def measure_texture(grey: Array) -> Texture:
    size = np.maximum(1, np.rint(np.array(grey.shape[::-1]) * _SIDE / max(grey.shape)))
    grey = cv2.resize(grey, size.astype(int).tolist(), interpolation=cv2.INTER_AREA)
    grey = grey.astype(np.float32)
    return Texture(smooth(_spectrum(grey), 3), _uprights(grey))
