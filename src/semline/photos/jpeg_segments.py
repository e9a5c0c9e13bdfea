"""A JPEG as a list of marked segments."""

import re
import struct
from collections.abc import Iterable
from dataclasses import dataclass

START, END = b"\xff\xd8", b"\xff\xd9"
APP0, APP1, APP2, APP13, APP14, APP15 = 0xE0, 0xE1, 0xE2, 0xED, 0xEE, 0xEF
COMMENT, SCAN, SEQUENTIAL_FRAMES = 0xFE, 0xDA, (0xC0, 0xC1)
LONGEST = 65533  # bytes of a segment's payload
# Not a stuffed byte, a restart or a filler, which all belong to a scan.
_MARKER = re.compile(rb"\xff[^\x00\x01\xd0-\xd8\xff]")


@dataclass
class Segment:
    marker: int
    payload: bytes
    position: int = 0  # of the payload, in the file that it came from

    def is_a(self, marker: int, header: bytes) -> bool:
        return self.marker == marker and self.payload.startswith(header)

    @property
    def is_metadata(self) -> bool:
        return APP0 <= self.marker <= APP15 or self.marker == COMMENT

    def to_bytes(self) -> bytes:
        if len(self.payload) > LONGEST:
            raise ValueError("its metadata would outgrow a JPEG segment")
        return struct.pack(">BBH", 0xFF, self.marker, len(self.payload) + 2) + self.payload


def read_segments(content: bytes, start: int = 0, until: int = END[1]) -> tuple[list[Segment], int]:
    """Those of the JPEG at `start` up to the marker `until`, and the position after that."""
    if not content.startswith(START, start):
        raise ValueError("not a JPEG")
    segments: list[Segment] = []
    position = start + 2
    while found := _MARKER.search(content, position):
        marker, position = found[0][1], found.end()
        if marker == until:
            return segments, position
        end = position + max(2, int.from_bytes(content[position : position + 2]))
        segments.append(Segment(marker, content[position + 2 : end], position + 2))
        position = end
    return segments, len(content)


def scan_after(header: Segment, content: bytes) -> bytes:
    """The entropy-coded data that follows a scan's header."""
    start = header.position + len(header.payload)
    end = _MARKER.search(content, start)
    return content[start : end.start() if end else None]


def join(segments: Iterable[Segment]) -> bytes:
    return b"".join(segment.to_bytes() for segment in segments)
