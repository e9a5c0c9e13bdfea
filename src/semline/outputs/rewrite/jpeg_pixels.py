"""Decode a JPEG's samples, and encode the turned ones as finely as the original and no finer."""

import io
import struct
import tempfile
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cached_property
from typing import Any

import cv2
from PIL import Image, JpegImagePlugin

from semline.core.arrays import Array
from semline.outputs.rewrite.metadata.turn import Turn
from semline.outputs.rewrite.pixels import BAND_ROWS, Channels, map_bands, turn_samples
from semline.photos.jpeg_decoding import decode_jpeg, open_without_metadata
from semline.photos.jpeg_segments import END, SCAN, SEQUENTIAL_FRAMES, Segment, join, read_segments

_RESTART_INTERVAL, _FIRST_RESTART = 0xDD, 0xD0
_SUBSAMPLINGS: dict[int, Channels] = {0: "plain", 1: "RGBX 4:2:2"}  # Pillow writes others as 4:2:0
_MOST_BLOCKS = 65535  # between two restarts


def without_metadata(encoded: bytes) -> tuple[list[Segment], bytes]:
    """The tables of a JPEG that we encoded, and the rest from its first scan on."""
    segments, position = read_segments(encoded, until=SCAN)
    return [segment for segment in segments if not segment.is_metadata], encoded[position - 2 :]


def _join_bands(bands: list[bytes], width: int, height: int) -> bytes:
    """JPEGs with the same tables are one JPEG, once restart markers stand between their scans."""
    tables, _ = without_metadata(bands[0])
    frame = next(segment for segment in tables if segment.marker in SEQUENTIAL_FRAMES)
    frame.payload = frame.payload[:1] + struct.pack(">H", height) + frame.payload[3:]
    across, down = divmod(frame.payload[7], 16) if frame.payload[5] > 1 else (1, 1)
    blocks = -(-width // (8 * across)) * (BAND_ROWS // (8 * down))
    parts = [join([*tables, Segment(_RESTART_INTERVAL, struct.pack(">H", blocks))])]
    for number, band in enumerate(bands):
        scan = without_metadata(band)[1].removesuffix(END)
        header_length = 2 + int.from_bytes(scan[2:4])
        restart = bytes([0xFF, _FIRST_RESTART + (number - 1) % 8])
        parts.append(restart + scan[header_length:] if number else scan)
    return b"".join([*parts, END])


def preview_of(main: bytes, old: bytes, capacity: int) -> tuple[tuple[int, int], bytes]:
    """The size, tables and scans of a copy of `main` that is no larger than the `old` preview."""
    with open_without_metadata(main) as picture, open_without_metadata(old) as earlier:
        picture.thumbnail(earlier.size)
        preview = picture.convert("RGB")
    for quality in (85, 70, 50):
        preview.save(buffer := io.BytesIO(), "JPEG", quality=quality, optimize=True)
        if buffer.tell() <= capacity:
            break
    tables, scans = without_metadata(buffer.getvalue())
    return preview.size, join(tables) + scans


class JpegPixels:
    """`mode` is how the file stores its colours: L, YCbCr, RGB or CMYK."""

    def __init__(self, content: bytes) -> None:
        self._content = content
        self._ahead: Future[Array] | None = None
        with open_without_metadata(content) as image:
            self.size, self.mode = image.size, image.mode
            self._is_colour = image.mode == "RGB"
            components = bytes(layer[0] for layer in image.layer)
            transform = image.info.get("adobe_transform", components != b"RGB")
            if self.mode == "RGB" and ("jfif" in image.info or transform):
                self.mode = "YCbCr"
            self._options: dict[str, Any] = {
                "qtables": [image.quantization[key] for key in sorted(image.quantization)],
                "subsampling": JpegImagePlugin.get_sampling(image) if self.mode == "YCbCr" else 0,
                "keep_rgb": self.mode == "RGB",
                "progressive": "progressive" in image.info,
            }

    def decode_ahead(self) -> None:
        """Start on another thread, for when a core would stand idle."""
        pool = ThreadPoolExecutor(1)
        self._ahead = pool.submit(decode_jpeg, self._content)
        pool.shutdown(wait=False)

    @cached_property
    def samples(self) -> Array:
        return self._ahead.result() if self._ahead else decode_jpeg(self._content)

    def reduced(self, side: int) -> Image.Image | None:
        """A copy at least `side` long, where that is quicker than decoding a second time."""
        halvings = (min(max(self.size) // side, *self.size)).bit_length() - 1
        if not self._is_colour or halvings < 1:
            return None
        width, height = (length >> halvings for length in self.size)
        small = self.samples[: height << halvings, : width << halvings]
        for _ in range(halvings):  # OpenCV halves three times as fast as it shrinks in one step
            small = cv2.resize(small, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        return Image.fromarray(small[..., :3])

    def _encode(self, samples: Array, optimise: bool = False) -> bytes:
        mode = "RGBX" if self._is_colour else self.mode
        image = Image.frombuffer(mode, samples.shape[1::-1], samples)
        with tempfile.TemporaryFile() as file:  # only then does Pillow let other threads run
            image.save(file, "JPEG", optimize=optimise, **self._options)
            file.seek(0)
            return file.read()

    def turned(self, turn: Turn, *, optimise: bool = False) -> bytes:
        """The new tables and scans. Optimised ones take longer to make, and less capacity."""
        width, height = turn.size_for(self.size)
        channels = _SUBSAMPLINGS.get(self._options["subsampling"], "RGBX 4:2:0")
        fits_bands = height > BAND_ROWS and -(-width // 8) * BAND_ROWS // 8 <= _MOST_BLOCKS
        if fits_bands and not optimise and not self._options["progressive"]:
            bands = map_bands(self._encode, self.samples, turn, channels)
            return _join_bands(list(bands), width, height)
        whole = self._encode(turn_samples(self.samples, turn, channels), optimise)
        tables, scans = without_metadata(whole)
        return join(tables) + scans
