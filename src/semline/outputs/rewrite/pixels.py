"""Turn a photo's samples at full size, in tiles that stay in the processor's cache."""

from collections.abc import Callable, Iterator
from typing import Literal, TypeVar

import cv2
import numpy as np
from PIL import Image

from semline.core.arrays import Array
from semline.core.parallel import ordered_map
from semline.outputs.rewrite.metadata.turn import Turn
from semline.photos.warping import resample

Output = TypeVar("Output")
# What the channels are, which decides how they may be interpolated.
Channels = Literal["plain", "straight alpha", "premultiplied alpha", "RGBX 4:2:0", "RGBX 4:2:2"]
BAND_ROWS = 256  # whole JPEG blocks
_TILE_COLUMNS = 1024
_REACH = 3  # pixels that cubic interpolation reads beyond a point, and one to spare


def _as_type(values: Array, dtype: np.dtype[np.generic]) -> Array:
    if dtype.kind == "f":
        return values
    if dtype == np.uint8:  # rounds and clips in one pass
        return cv2.add(values, np.zeros_like(values), dtype=cv2.CV_8U).reshape(values.shape)
    limits = np.iinfo(dtype.name)
    return values.round().clip(limits.min, limits.max)


def _cubic(source: Array, matrix: Array, width: int, height: int) -> Array:
    """In floats, for which OpenCV's cubic interpolation is a third faster."""
    turned = resample(source.astype(np.float32), matrix, width, height)
    return turned.reshape(height, width, -1)


def _turn_subsampled(source: Array, matrix: Array, width: int, height: int, down: int) -> Array:
    """With one colour for each 2 by `down` pixels, only the brightness needs the full work."""
    luma = _cubic(cv2.cvtColor(source, cv2.COLOR_RGBA2GRAY), matrix, width, height)
    columns, rows = -(-width // 2), -(-height // down)
    halved = resample(source, matrix * [2, down, 1], columns, rows, cv2.INTER_LINEAR)
    colour = cv2.cvtColor(halved, cv2.COLOR_RGB2YCrCb)
    colour = cv2.resize(colour, None, fx=2, fy=down, interpolation=cv2.INTER_NEAREST)
    tile = np.ascontiguousarray(colour[:height, :width])
    cv2.insertChannel(_as_type(luma, source.dtype), tile, 0)
    return cv2.cvtColor(tile, cv2.COLOR_YCrCb2RGB, dstCn=4)


def _turn_tile(source: Array, matrix: Array, width: int, height: int, channels: Channels) -> Array:
    if channels in ("RGBX 4:2:0", "RGBX 4:2:2"):
        return _turn_subsampled(source, matrix, width, height, 2 if channels == "RGBX 4:2:0" else 1)
    if channels == "straight alpha" and np.ptp(source[..., -1]):
        # Weighted by alpha, or the colour of unseen pixels would bleed into the seen ones.
        weighted = source.astype(np.float32)
        weighted[..., :-1] *= weighted[..., -1:]
        turned = _cubic(weighted, matrix, width, height)
        turned[..., :-1] /= np.maximum(turned[..., -1:], 0.5)
        return _as_type(turned, source.dtype)
    turned = _cubic(source, matrix, width, height)
    if channels == "premultiplied alpha":
        turned[..., :-1] = np.minimum(turned[..., :-1], turned[..., -1:])
    return _as_type(turned, source.dtype)


def _turn_band(
    samples: Array, matrix: Array, top: int, width: int, height: int, channels: Channels
) -> Array:
    band, frame = np.empty((height, width, samples.shape[2]), samples.dtype), samples.shape[1::-1]
    for left in range(0, width, _TILE_COLUMNS):
        columns = min(_TILE_COLUMNS, width - left)
        from_tile = matrix @ [[1, 0, left], [0, 1, top], [0, 0, 1]]
        corners = from_tile @ [[0, columns, 0, columns], [0, 0, height, height], [1, 1, 1, 1]]
        corners = (corners[:2] / corners[2]).astype(int)
        x, y = np.clip(corners.min(1) - _REACH, 0, np.subtract(frame, 1))
        right, bottom = np.maximum(corners.max(1) + _REACH + 1, [x + 1, y + 1])
        to_part = np.array([[1, 0, -x], [0, 1, -y], [0, 0, 1]]) @ from_tile
        part = samples[y:bottom, x:right]
        band[:, left : left + columns] = _turn_tile(part, to_part, columns, height, channels)
    return band


def map_bands(
    finish: Callable[[Array], Output],
    samples: Array,
    turn: Turn,
    channels: Channels = "plain",
    *,
    is_upright: bool = False,
) -> Iterator[Output]:
    """`finish` of each [BAND_ROWS, columns, channels] band of the result, from the top.

    samples: the stored picture, or one that lies over it at another size.
    """
    samples = np.atleast_3d(samples)
    source = samples.shape[1], samples.shape[0]
    width, height = turn.size_for(source)
    matrix = turn.to_source(source, (width, height), 1 if is_upright else turn.orientation)

    def work(top: int) -> Output:
        rows = min(BAND_ROWS, height - top)
        return finish(_turn_band(samples, matrix, top, width, rows, channels))

    tops = range(0, height, BAND_ROWS)
    return ordered_map(work, tops, turn.threads) if turn.threads > 1 else map(work, tops)


def turn_samples(
    samples: Array, turn: Turn, channels: Channels = "plain", *, is_upright: bool = False
) -> Array:
    """[rows, columns, channels]"""
    bands = map_bands(np.asarray, samples, turn, channels, is_upright=is_upright)
    return np.concatenate(list(bands))


def turn_bits(picture: Array | Image.Image, turn: Turn) -> Iterator[Array]:
    """The bands of a 1-bit picture, eight pixels to a byte, with each row's last byte padded."""
    levels = (np.asarray(picture) != 0) * np.uint8(255)
    return map_bands(lambda band: np.packbits(band[..., 0] >= 128, axis=1), levels, turn)


def to_image(samples: Array) -> Image.Image:
    return Image.fromarray(samples[..., 0] if samples.shape[2] == 1 else samples)


def decode_16_bit(content: bytes | bytearray) -> Array:
    """With OpenCV, since Pillow drops the low byte of 16-bit colour."""
    samples = cv2.imdecode(np.frombuffer(content, np.uint8), cv2.IMREAD_UNCHANGED)
    if samples is None:
        raise ValueError("cannot keep the bit depth of this kind of image")
    samples = np.atleast_3d(samples)
    if samples.shape[2] >= 3:
        samples[..., [0, 2]] = samples[..., [2, 0]]
    return samples
