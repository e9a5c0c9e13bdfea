"""A simplified picture, and its three forms: pixels, SVG and the encoded file.

The encoded file, little-endian (docs/formats.md):
    "SLS", version u8, width u32, height u32, lines u8, objects u8
    each line: x1, y1, x2, y2 as u16, where 65535 is the far side of the frame
    a bit for each segment of the lines' `Arrangement`, set if it is kept
    each region: red, green, blue
    each object: left, top, right, bottom as u16, its length as u32, and a JPEG
"""

import io
import math
import os
import struct
from dataclasses import dataclass, field
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from semline.core.arrays import Array
from semline.core.errors import SemlineError, cause_of
from semline.core.pages import render
from semline.geometry.lines import scale
from semline.geometry.partition import Arrangement
from semline.photos.drawing import data_uri
from semline.photos.opening import MAX_PIXELS

SUFFIX = ".sls"
FORMAT_VERSION = 1
MAX_LINES = 20  # at most 211 regions, which a PNG palette holds
_MAGIC, _HEADER, _OBJECT = b"SLS", struct.Struct("<3sBIIBB"), struct.Struct("<4HI")
_STEPS = 65535
_SUBPIXEL_BITS = 4


def quantise(coordinates: Array) -> Array:
    """Unit-square coordinates as the file can hold them."""
    return (coordinates * _STEPS).round() / _STEPS


def paint_cells(arrangement: Arrangement, values: Array, width: int, height: int) -> Array:
    """[height, width] bytes: the value of the cell under each pixel."""
    canvas = np.full((height, width), values[0], np.uint8)
    for cell, value in zip(arrangement.cells[1:], values[1:].tolist(), strict=True):
        corners = (np.array(cell.corners) * [width, height] - 0.5) * 2**_SUBPIXEL_BITS
        cv2.fillConvexPoly(canvas, corners.round().astype(np.int32), (value,), shift=_SUBPIXEL_BITS)
    return canvas


@dataclass(frozen=True)
class KeptObject:
    box: Array  # left, top, right, bottom in the unit square
    jpeg: bytes


@dataclass(frozen=True)
class Simplified:
    width: int
    height: int
    arrangement: Arrangement
    regions: Array  # for each cell
    colours: Array  # [regions, 3] bytes
    objects: list[KeptObject] = field(default_factory=list)

    @property
    def compression_ratio(self) -> float:
        """Raw RGB bytes for each byte of the encoded file."""
        return 3 * self.width * self.height / len(self.to_bytes())

    def _pixel_box(self, kept: KeptObject) -> list[int]:
        box = scale(kept.box, self.width, self.height)
        left, top, right, bottom = box.round().astype(int).tolist()
        return [left, top, max(1, right - left), max(1, bottom - top)]

    def to_image(self) -> Image.Image:
        region_map = paint_cells(self.arrangement, self.regions, self.width, self.height)
        image = Image.fromarray(region_map)
        image.putpalette(self.colours.tobytes())
        if self.objects:
            image = image.convert("RGB")
        for kept in self.objects:
            left, top, width, height = self._pixel_box(kept)
            with Image.open(io.BytesIO(kept.jpeg), formats=["JPEG"]) as patch:
                image.paste(patch.resize((width, height)), (left, top))
        return image

    def to_png(self) -> bytes:
        buffer = io.BytesIO()
        self.to_image().save(buffer, "PNG", compress_level=1, bits=8)
        return buffer.getvalue()

    def to_svg(self) -> str:
        outlines = [""] * len(self.colours)
        for cell, region in zip(self.arrangement.cells, self.regions, strict=True):
            corners = " ".join(
                f"{x * self.width:.1f},{y * self.height:.1f}" for x, y in cell.corners
            )
            outlines[region] += f"M{corners}Z"
        return render(
            "simplified.svg",
            width=self.width,
            height=self.height,
            regions=zip(outlines, (colour.tobytes().hex() for colour in self.colours), strict=True),
            objects=[(self._pixel_box(kept), data_uri(kept.jpeg)) for kept in self.objects],
        )

    def to_bytes(self) -> bytes:
        lines = self.arrangement.lines
        parts = [
            _HEADER.pack(
                _MAGIC, FORMAT_VERSION, self.width, self.height, len(lines), len(self.objects)
            ),
            (lines * _STEPS).round().astype("<u2").tobytes(),
            np.packbits(self.arrangement.borders(self.regions)).tobytes(),
            self.colours.tobytes(),
        ]
        for kept in self.objects:
            box = (kept.box * _STEPS).round().astype(int)
            parts += [_OBJECT.pack(*box, len(kept.jpeg)), kept.jpeg]
        return b"".join(parts)

    @classmethod
    def from_bytes(cls, content: bytes) -> "Simplified":
        """Raises ValueError, with the cause, unless `content` is a whole encoded picture."""
        stream = io.BytesIO(content)

        def take(count: int) -> bytes:
            if len(part := stream.read(count)) < count:
                raise ValueError("the file is cut short")
            return part

        if not content.startswith(_MAGIC):
            raise ValueError("not a simplified picture")
        _, version, width, height, lines, object_count = _HEADER.unpack(take(_HEADER.size))
        if version > FORMAT_VERSION:
            raise ValueError("made by a newer release of semline; upgrade to open it")
        if not 0 < width * height <= MAX_PIXELS or lines > MAX_LINES:
            raise ValueError("the file is damaged")
        arrangement = Arrangement(np.frombuffer(take(8 * lines), "<u2").reshape(-1, 4) / _STEPS)
        segments = len(arrangement.segments)
        bits = np.frombuffer(take(math.ceil(segments / 8)), np.uint8)
        regions = arrangement.regions(np.unpackbits(bits, count=segments))
        colours = np.frombuffer(take(3 * (regions.max() + 1)), np.uint8).reshape(-1, 3)
        objects = []
        for _ in range(object_count):
            *box, length = _OBJECT.unpack(take(_OBJECT.size))
            objects.append(KeptObject(np.array(box) / _STEPS, take(length)))
        if stream.read(1):
            raise ValueError("the file is damaged")
        return cls(width, height, arrangement, regions, colours, objects)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Simplified":
        try:
            simplified = cls.from_bytes(Path(path).read_bytes())
            for kept in simplified.objects:
                Image.open(io.BytesIO(kept.jpeg), formats=["JPEG"]).load()
        except (OSError, ValueError) as error:
            raise SemlineError(f"{path}: {cause_of(error)}") from error
        return simplified

    def _repr_svg_(self) -> str:
        return self.to_svg()
