"""Decode a JPEG and heed libjpeg's warnings of corrupt data, which Pillow discards."""

import io
import re
from contextlib import suppress

import numpy as np
import simplejpeg
from PIL.JpegImagePlugin import JpegImageFile

from semline.core.arrays import Array
from semline.photos.jpeg_segments import (
    APP0,
    APP14,
    END,
    SCAN,
    SEQUENTIAL_FRAMES,
    START,
    Segment,
    read_segments,
    scan_after,
)

_COLOUR_SPACES = {"L": "GRAY", "RGB": "RGBX", "CMYK": "CMYK"}
_ALL_COEFFICIENTS = b"\0\x3f\0"  # the end of a sequential scan's header
_BLANK_SECTOR = bytes(512)
_MOST_STRAY_BYTES = 32  # that an encoder leaves behind a scan, apart from padding


def _bare(content: bytes) -> bytes:
    """Without metadata or the slips of cameras, as libjpeg reports only its first warning."""
    segments, _ = read_segments(content)
    is_sequential = any(segment.marker in SEQUENTIAL_FRAMES for segment in segments)
    parts = [START]
    for segment in segments:
        if segment.marker == SCAN:
            payload = segment.payload[:-3] + _ALL_COEFFICIENTS if is_sequential else segment.payload
            parts += [Segment(SCAN, payload).to_bytes(), scan_after(segment, content)]
        elif not segment.is_metadata:
            parts.append(segment.to_bytes())
    return b"".join([*parts, END])


def open_without_metadata(content: bytes) -> JpegImageFile:
    """Pillow refuses a whole file for a slip in its metadata. What names the colour space stays."""
    segments, position = read_segments(content, until=SCAN)
    needed = [
        segment.to_bytes()
        for segment in segments
        if not segment.is_metadata
        or ((segment.is_a(APP0, b"JFIF") or segment.is_a(APP14, b"Adobe")) and segment.payload[11:])
    ]
    return JpegImageFile(io.BytesIO(b"".join([START, *needed, content[position - 2 :]])))


def _is_harmless_excess(bare: bytes, count: int, marker: int) -> bool:
    """Whether `count` unused bytes before a marker are the encoder's.

    A decoder that has lost its place also ends early, but what it leaves unread is picture data.
    """
    scans = [scan_after(header, bare) for header in read_segments(bare)[0] if header.marker == SCAN]
    if any(_BLANK_SECTOR in scan.rstrip(b"\0\xff") for scan in scans):
        return False
    ends = (found.start() for found in re.finditer(re.escape(bytes([0xFF, marker])), bare))
    return count <= _MOST_STRAY_BYTES or any(
        len(bare[end - count : end].rstrip(bare[end - 1 : end])) <= _MOST_STRAY_BYTES
        for end in ends
    )


def _refuse_corrupt(content: bytes, colour_space: str) -> None:
    bare = _bare(content)
    try:
        simplejpeg.decode_jpeg(bare, colour_space, min_width=1, min_height=1)
    except ValueError as warning:
        excess = re.search(r"(\d+) extraneous bytes before marker 0x(..)", str(warning))
        if excess and _is_harmless_excess(bare, int(excess[1]), int(excess[2], 16)):
            return
        if str(warning).startswith("Corrupt JPEG data"):
            detail = str(warning).partition(": ")[2]
            raise OSError(f"its JPEG data is corrupt ({detail})") from warning


def decode_jpeg(content: bytes, reduction: int = 1) -> Array:
    """[rows, columns, channels] of grey, RGBX or CMYK, smaller by a factor of 1, 2, 4 or 8."""
    image = open_without_metadata(content)
    colour_space = _COLOUR_SPACES[image.mode]
    width, height = (-(-side // reduction) for side in image.size)
    with suppress(ValueError):  # any warning, or sampling factors that TurboJPEG has no name for
        samples = simplejpeg.decode_jpeg(content, colour_space, min_width=width, min_height=height)
        if samples.shape[:2] == (height, width):
            return ~samples if image.mode == "CMYK" else samples  # Adobe stores inks inverted
    _refuse_corrupt(content, colour_space)
    image.draft(None, (image.width // reduction, image.height // reduction))
    return np.atleast_3d(np.asarray(image.convert("RGBX") if image.mode == "RGB" else image))
