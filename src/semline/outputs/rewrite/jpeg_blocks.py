"""Blocks of metadata that run on through several of a JPEG's segments."""

import hashlib
import re
import struct
from collections.abc import Callable

from semline.photos.jpeg_segments import APP1, LONGEST, Segment

XMP = b"http://ns.adobe.com/xap/1.0/\0"
EXTENDED_XMP = b"http://ns.adobe.com/xmp/extension/\0"


def split(marker: int, header: bytes, block: bytes) -> list[Segment]:
    capacity = LONGEST - len(header)
    return [
        Segment(marker, header + block[at : at + capacity]) for at in range(0, len(block), capacity)
    ]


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
        head, capacity = EXTENDED_XMP + new_name + struct.pack(">I", len(new)), LONGEST - body
        at = segments.index(parts[0])
        segments = [segment for segment in segments if segment not in parts]
        segments[at:at] = [
            Segment(APP1, head + struct.pack(">I", start) + new[start : start + capacity])
            for start in range(0, len(new), capacity)
        ]
    return segments
