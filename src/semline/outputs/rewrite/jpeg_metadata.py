"""Patch the metadata in a JPEG's segments, and name what cannot follow a turn."""

import re
from functools import partial
from itertools import groupby

from semline.outputs.rewrite.jpeg_blocks import patch_across, patch_packets
from semline.outputs.rewrite.metadata import exif, known_blocks, photoshop, xmp
from semline.outputs.rewrite.metadata.previews import replace_previews
from semline.outputs.rewrite.metadata.turn import Turn
from semline.photos.jpeg_segments import APP0, APP1, APP13, COMMENT, Segment

_JFIF_HEADER_LENGTH = 12  # up to the size of its thumbnail
_JFXX, _JFXX_JPEG = b"JFXX\0", b"JFXX\0\x10"
_FLASHPIX, _FLASHPIX_HEADER_LENGTH = b"FPXR\0", 13
_FLASHPIX_STREAM = slice(6, 9)  # a segment's type, and the number of its stream
_NAMES = {
    rb"FLIR\0|PARROT\0|.{0,4}IJPEG\0": known_blocks.THERMAL_IMAGE,
    rb"JP": known_blocks.CREDENTIALS,
    rb"HDR_RI": "HDR",
}
_DJI_THERMAL_SEGMENTS = (3, 4, 5)  # which have no header


def exif_blocks(segments: list[Segment]) -> list[list[Segment]]:
    """A segment without a TIFF header of its own continues the one before."""
    blocks: list[list[Segment]] = []
    for segment in segments:
        if segment.is_a(APP1, b"Exif\0"):
            if not blocks or segment.payload[6:10] in (b"II*\0", b"MM\0*"):
                blocks.append([])
            blocks[-1].append(segment)
    return blocks


def _is_known(segment: Segment) -> bool:
    if segment.marker == COMMENT or known_blocks.is_padding(segment.payload):
        return True
    start = known_blocks.JPEG_SEGMENTS.get(segment.marker - APP0)
    return bool(start and re.match(start, segment.payload, re.DOTALL))


def _drop_unknown(segments: list[Segment], turn: Turn) -> None:
    is_dji = any(exif.make_of(b[0].payload).startswith(b"DJI") for b in exif_blocks(segments))
    for segment in segments:
        if _is_known(segment):
            continue
        number = segment.marker - APP0
        names = (name for start, name in _NAMES.items() if re.match(start, segment.payload))
        if name := next(names, None):
            turn.drop(name)
        elif is_dji and number in _DJI_THERMAL_SEGMENTS:
            turn.drop(known_blocks.THERMAL_IMAGE)
        else:
            known_blocks.drop_unknown(f"APP{number} segment", turn)


def _replace_jfif_thumbnail(segment: Segment, turn: Turn) -> None:
    payload = segment.payload
    if segment.is_a(APP0, _JFXX):
        capacity = len(payload) - len(_JFXX_JPEG)
        if thumbnail := turn.thumbnail(capacity):
            segment.payload = _JFXX_JPEG + thumbnail[0].ljust(capacity, b"\0")
    elif segment.is_a(APP0, b"JFIF\0") and any(payload[_JFIF_HEADER_LENGTH:][:2]):
        segment.payload = payload[:_JFIF_HEADER_LENGTH].ljust(len(payload), b"\0")  # bare pixels


def patch_segments(segments: list[Segment], turn: Turn) -> list[Segment]:
    _drop_unknown(segments, turn)
    for block in exif_blocks(segments):
        patch_across(block, len(exif.HEADER), partial(exif.patch_exif, turn=turn))
    resources = [segment for segment in segments if segment.is_a(APP13, photoshop.HEADER)]
    patch_across(resources, len(photoshop.HEADER), partial(photoshop.patch_resources, turn=turn))
    flashpix = (segment for segment in segments if segment.payload.startswith(_FLASHPIX))
    for _, stream in groupby(flashpix, key=lambda segment: segment.payload[_FLASHPIX_STREAM]):
        patch_across(list(stream), _FLASHPIX_HEADER_LENGTH, partial(replace_previews, turn=turn))
    for segment in segments:
        _replace_jfif_thumbnail(segment, turn)
    return patch_packets(segments, partial(xmp.patch_xmp, turn=turn))
