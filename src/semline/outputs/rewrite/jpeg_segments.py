"""A JPEG as a list of marked segments."""

import hashlib
import re
import struct
from collections.abc import Callable, Iterable
from dataclasses import dataclass

START, END = b"\xff\xd8", b"\xff\xd9"
APP0, APP1, APP2, APP13, APP14, APP15 = 0xE0, 0xE1, 0xE2, 0xED, 0xEE, 0xEF
COMMENT, SCAN = 0xFE, 0xDA
LONGEST = 65533  # bytes of a segment's payload
XMP = b"http://ns.adobe.com/xap/1.0/\0"
EXTENDED_XMP = b"http://ns.adobe.com/xmp/extension/\0"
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


def join(segments: Iterable[Segment]) -> bytes:
    return b"".join(segment.to_bytes() for segment in segments)


def split(marker: int, header: bytes, block: bytes) -> list[Segment]:
    room = LONGEST - len(header)
    return [Segment(marker, header + block[at : at + room]) for at in range(0, len(block), room)]


def patch_across(segments: list[Segment], skip: int, patch: Callable[[bytes], bytes]) -> None:
    """Patch a block that runs on through segments, after `skip` bytes of each. Its length stays."""
    block, position = patch(b"".join(segment.payload[skip:] for segment in segments)), 0
    for segment in segments:
        end = position + max(0, len(segment.payload) - skip)
        segment.payload, position = segment.payload[:skip] + block[position:end], end


def patch_packets(segments: list[Segment], patch: Callable[[bytes], bytes]) -> list[Segment]:
    """Patch XMP and extended XMP, which is cut into parts and named by its MD5."""
    name, body = slice(len(EXTENDED_XMP), len(EXTENDED_XMP) + 32), len(EXTENDED_XMP) + 40
    packets = [segment for segment in segments if segment.is_a(APP1, XMP)]
    for segment in packets:
        segment.payload = XMP + patch(segment.payload.removeprefix(XMP))
        if (excess := len(segment.payload) - LONGEST) > 0:  # packets end in padding for this
            segment.payload = re.sub(rb"\s{%d}(<\?xpacket end)" % excess, rb"\1", segment.payload)
    extensions: dict[bytes, list[Segment]] = {}
    for segment in segments:
        if segment.is_a(APP1, EXTENDED_XMP) and len(segment.payload) > body:
            extensions.setdefault(segment.payload[name], []).append(segment)
    for old_name, parts in extensions.items():
        in_order = sorted(parts, key=lambda part: part.payload[body - 4 : body])
        old = b"".join(part.payload[body:] for part in in_order)
        if (new := patch(old)) == old:
            continue
        new_name = hashlib.md5(new, usedforsecurity=False).hexdigest().upper().encode()
        for segment in packets:
            segment.payload = segment.payload.replace(old_name, new_name)
        head, room = EXTENDED_XMP + new_name + struct.pack(">I", len(new)), LONGEST - body
        at = segments.index(parts[0])
        segments = [segment for segment in segments if segment not in parts]
        segments[at:at] = [
            Segment(APP1, head + struct.pack(">I", start) + new[start : start + room])
            for start in range(0, len(new), room)
        ]
    return segments
