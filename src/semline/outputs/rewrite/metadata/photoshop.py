"""Patch Photoshop's resources, which also hold IPTC. Their length never changes."""

import struct
from collections.abc import Iterator

from semline.outputs.rewrite.metadata.exif import patch_exif
from semline.outputs.rewrite.metadata.known_blocks import PHOTOSHOP_RESOURCES, drop_unknown
from semline.outputs.rewrite.metadata.turn import Turn

HEADER = b"Photoshop 3.0\0"
_THUMBNAILS, _EXIF, _PATHS = (0x0409, 0x040C), 0x0422, range(0x07D0, 0x0BB6)
# The kind, width, height, bytes a row, bytes in all, the JPEG's length, bits a pixel, planes.
_THUMBNAIL = struct.Struct(">6I2H")


def _resources(block: bytes) -> Iterator[tuple[int, slice]]:
    position = 0
    while position + 12 <= len(block) and block[position : position + 4].isalnum():
        name_length = block[position + 6]
        start = position + 6 + (name_length + 2) // 2 * 2 + 4
        length = int.from_bytes(block[start - 4 : start])
        if start + length > len(block):
            return
        yield int.from_bytes(block[position + 4 : position + 6]), slice(start, start + length)
        position = start + length + length % 2


def patch_resources(block: bytes, turn: Turn) -> bytes:
    patched = bytearray(block)
    for number, span in _resources(block):
        capacity = span.stop - span.start - _THUMBNAIL.size
        if number in _THUMBNAILS and capacity > 0 and (thumbnail := turn.thumbnail(capacity)):
            jpeg, (width, height) = thumbnail
            row = (3 * width + 3) // 4 * 4
            head = _THUMBNAIL.pack(1, width, height, row, row * height, len(jpeg), 24, 1)
            patched[span] = head + jpeg.ljust(capacity, b"\0")
        elif number == _EXIF:
            patched[span] = patch_exif(block[span], turn)
        elif number in _PATHS:
            turn.drop("the clipping paths' alignment")
        elif number not in PHOTOSHOP_RESOURCES:
            drop_unknown(f"Photoshop resource {number}", turn)
    return bytes(patched)
