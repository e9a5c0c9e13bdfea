"""Carry the colours of an nclx tag (ITU-T H.273) into a JPEG, which has no such tag."""

import struct

import cv2
import numpy as np

from semline.core.arrays import Array

PQ, HLG = 16, 18
SRGB_CURVES = (1, 2, 6, 13, 14, 15)  # video's curves are shown as sRGB's; 2 is "not given"
SRGB_PRIMARIES = (1, 2)
# The x and y of red, green and blue. All have the white D65.
PRIMARIES = {
    1: [[0.64, 0.33], [0.3, 0.6], [0.15, 0.06]],
    5: [[0.64, 0.33], [0.29, 0.6], [0.15, 0.06]],
    6: [[0.63, 0.34], [0.31, 0.595], [0.155, 0.07]],
    9: [[0.708, 0.292], [0.17, 0.797], [0.131, 0.046]],
    12: [[0.68, 0.32], [0.265, 0.69], [0.15, 0.06]],
}
_D65, _D50 = np.array([0.95046, 1, 1.08906]), np.array([0.9642, 1, 0.8249])
_BRADFORD = np.array(
    [[0.8951, 0.2664, -0.1614], [-0.7502, 1.7135, 0.0367], [0.0389, -0.0685, 1.0296]]
)
_PAPER_WHITE = 203  # cd/m2, after ITU-R BT.2408
_KNEE = 0.8  # of paper white: brighter light is rolled off


def _to_xyz(primaries: int) -> Array:
    x, y = np.array(PRIMARIES.get(primaries, PRIMARIES[1])).T
    directions = np.array([x, y, 1 - x - y])
    return directions * np.linalg.solve(directions, _D65)


def _fixed(values: Array | list[float]) -> bytes:
    return np.round(np.multiply(values, 65536)).astype(">i4").tobytes()


def _text(words: str) -> bytes:
    encoded = words.encode("utf-16-be")
    return struct.pack(">4s4xII4sII", b"mluc", 1, 12, b"enUS", len(encoded), 28) + encoded


def icc_profile(primaries: int) -> bytes:
    """A version 4 display profile with these primaries and sRGB's curve."""
    gains = np.diag((_BRADFORD @ _D50) / (_BRADFORD @ _D65))
    adaptation = np.linalg.inv(_BRADFORD) @ gains @ _BRADFORD
    curve = b"para\0\0\0\0\0\3\0\0" + _fixed([2.4, 1 / 1.055, 0.055 / 1.055, 1 / 12.92, 0.04045])
    tags = {
        b"desc": _text("Display P3" if primaries == 12 else f"H.273 primaries {primaries}"),
        b"cprt": _text("No copyright"),
        b"wtpt": b"XYZ \0\0\0\0" + _fixed(_D50),
        b"chad": b"sf32\0\0\0\0" + _fixed(adaptation),
    }
    for name, column in zip((b"r", b"g", b"b"), (adaptation @ _to_xyz(primaries)).T, strict=True):
        tags |= {name + b"XYZ": b"XYZ \0\0\0\0" + _fixed(column), name + b"TRC": curve}
    table, data, start = struct.pack(">I", len(tags)), b"", 132 + 12 * len(tags)
    for name, tag in tags.items():
        table += struct.pack(">4sII", name, start + len(data), len(tag))
        data += tag + bytes(-len(tag) % 4)
    head = struct.pack(">I4xI12s", start + len(data), 0x04000000, b"mntrRGB XYZ ")
    head += struct.pack(">3H6x4s28x", 2000, 1, 1, b"acsp") + _fixed(_D50)
    return head.ljust(128, b"\0") + table + data


def _pq_light(signal: Array) -> Array:
    """SMPTE ST 2084, as a share of paper white."""
    power = signal ** (32 / 2523)
    ratio = np.maximum(power - 107 / 128, 0) / (2413 / 128 - 2392 / 128 * power)
    return 10000 * ratio ** (8192 / 1305) / _PAPER_WHITE


def _hlg_light(signal: Array) -> Array:
    """ITU-R BT.2100 on a display of 1,000 cd/m2, as a share of paper white."""
    bright = (np.exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12
    scene = np.where(signal <= 0.5, signal**2 / 3, bright)
    return 1000 * scene**1.2 / _PAPER_WHITE


def hdr_to_srgb(pixels: Array, primaries: int, curve: int) -> Array:
    """[H, W, 3] integers in PQ or HLG as 8-bit sRGB, with the highlights rolled off."""
    signal = np.linspace(0, 1, np.iinfo(pixels.dtype).max + 1)
    to_light = (_pq_light if curve == PQ else _hlg_light)(signal).astype(np.float32)
    to_srgb = np.linalg.inv(_to_xyz(1)) @ _to_xyz(primaries)
    result = np.empty(pixels.shape, np.uint8)
    for top in range(0, len(pixels), 64):  # a few rows at a time, as floats are large
        light = np.maximum(cv2.transform(to_light[pixels[top : top + 64]], to_srgb), 0)
        excess = np.maximum(light - _KNEE, 0)
        light = np.minimum(light, _KNEE) + (1 - _KNEE) * np.tanh(excess / (1 - _KNEE))
        encoded = np.where(light <= 0.0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055)
        result[top : top + 64] = (255 * encoded).round()
    return result
