"""A JPEG keeps every segment and all that follows its picture."""

from dataclasses import replace
from functools import partial

from semline.outputs.rewrite import jpeg_segments as jpeg
from semline.outputs.rewrite.jpeg_pixels import JpegPixels, preview_of
from semline.outputs.rewrite.jpeg_segments import APP0, APP1, APP13, APP14, Segment, join
from semline.outputs.rewrite.jpeg_trailer import (
    FRAME,
    INDEX,
    PREVIEW,
    Attached,
    Index,
    find_attached,
)
from semline.outputs.rewrite.metadata import exif, photoshop, xmp
from semline.outputs.rewrite.metadata.turn import Turn

_JFIF_THUMBNAIL = b"JFXX\0\x10"
_ADOBE = b"Adobe"
_SAME_SHAPE = 0.02
# Segments that describe the old pixels in ways that we cannot follow. Their bytes stay.
_OUTDATED = {
    (APP1, b"FLIR\0"): "the thermal image's alignment",
    (0xE2, b"IJPEG\0"): "the thermal image's alignment",
    (0xEB, b"JP"): "the validity of its content credentials",
    (0xEB, b"HDR_RI"): "HDR",
}


def _filled(picture: bytes, length: int) -> bytes:
    """Lengthened by fill bytes, which may come before any marker."""
    return picture[: -len(jpeg.END)].ljust(length - len(jpeg.END), b"\xff") + jpeg.END


def _exif_blocks(segments: list[Segment]) -> list[list[Segment]]:
    """A segment without a TIFF header of its own continues the one before."""
    blocks: list[list[Segment]] = []
    for segment in segments:
        if segment.is_a(APP1, b"Exif\0"):
            if not blocks or segment.payload[6:10] in (b"II*\0", b"MM\0*"):
                blocks.append([])
            blocks[-1].append(segment)
    return blocks


def _patch_segments(segments: list[Segment], turn: Turn) -> list[Segment]:
    for block in _exif_blocks(segments):
        jpeg.patch_across(block, len(exif.HEADER), partial(exif.patch_exif, turn=turn))
    resources = [segment for segment in segments if segment.is_a(APP13, photoshop.HEADER)]
    jpeg.patch_across(
        resources, len(photoshop.HEADER), partial(photoshop.patch_resources, turn=turn)
    )
    for segment in segments:
        room = len(segment.payload) - len(_JFIF_THUMBNAIL)
        if segment.is_a(APP0, _JFIF_THUMBNAIL) and (thumbnail := turn.thumbnail(room)):
            segment.payload = _JFIF_THUMBNAIL + thumbnail[0].ljust(room, b"\0")
        for (marker, header), what in _OUTDATED.items():
            if segment.is_a(marker, header):
                turn.drop(what)
    return jpeg.patch_packets(segments, partial(xmp.patch_xmp, turn=turn))


def _declare_colours(segments: list[Segment], mode: str) -> None:
    """Adobe's segment tells decoders whether to convert. We write CMYK and RGB as they are."""
    adobe = [s for s in segments if s.is_a(APP14, _ADOBE) and len(s.payload) > 11]
    if mode in ("CMYK", "RGB"):
        for segment in adobe:
            segment.payload = segment.payload[:11] + b"\0" + segment.payload[12:]
        if not adobe:
            segments.append(Segment(APP14, _ADOBE + b"\0\x64" + bytes(5)))


def _metadata(segments: list[Segment]) -> list[Segment]:
    return [segment for segment in segments if segment.is_metadata]


class Jpeg:
    def __init__(self, content: bytes) -> None:
        segments, self._end = jpeg.read_segments(content)
        self._content, self._segments = content, _metadata(segments)
        self.pixels = JpegPixels(content)
        self._index = Index(self._segments)
        self._attached = find_attached(content, self._end, self._index)
        self.packets = [s.payload for s in self._segments if s.is_a(APP1, jpeg.XMP)]
        self.has_frames = any(picture.kind == FRAME for picture in self._attached) or any(
            segment.is_a(0xE3, b"_JPSJPS_") for segment in segments
        )

    def patch(self, turn: Turn) -> None:
        self._segments = _patch_segments(self._segments, turn)
        for picture in self._attached:
            if picture.kind != PREVIEW and not self._twin(picture, turn):
                turn.drop("an attached picture's alignment")

    def _twin(self, picture: Attached, turn: Turn) -> JpegPixels | None:
        """Its pixels, if they lie over the main picture's as a gain map's or a depth map's do."""
        try:
            pixels = JpegPixels(self._content[picture.start : picture.end])
        except (SyntaxError, OSError):
            return None
        (width, height), (main_width, main_height) = pixels.size, turn.stored_size
        mismatch = abs(width * main_height - height * main_width) / max(turn.stored_size)
        return pixels if mismatch <= 1 + _SAME_SHAPE * min(width, height) else None

    def _turn_attached(self, picture: Attached, turn: Turn, main: bytes) -> bytes:
        old = self._content[picture.start : picture.end]
        segments = _metadata(jpeg.read_segments(old)[0])
        if pixels := self._twin(picture, turn):
            size, stream = turn.size_for(pixels.size), pixels.turned(turn, optimise=True)
            _declare_colours(segments, pixels.mode)
        elif picture.kind == PREVIEW:  # it has black bars, so it is made anew
            size, stream = preview_of(main, old, room=len(old) - len(jpeg.START + join(segments)))
        else:
            return old
        to_upright = turn.to_source(turn.upright_size, size, orientation=1)
        own_turn = replace(turn, to_upright=to_upright, size=size, dropped=[])
        return jpeg.START + join(_patch_segments(segments, own_turn)) + stream

    def _has_hidden_offsets(self, rest: bytes) -> bool:
        """Whether a maker note or an AFCP block may give the place of what follows the picture."""
        has_preview = any(picture.kind == PREVIEW for picture in self._attached)
        is_unknown = bool(rest.strip(b"\0\xff")) and not any(map(xmp.declares_clip, self.packets))
        blocks = [block[0].payload[len(exif.HEADER) :] for block in _exif_blocks(self._segments)]
        may_point = any(map(exif.may_point_beyond, blocks)) or b"AXS" in rest[-12:]
        return may_point and (has_preview or is_unknown)

    def encode(self, turn: Turn) -> bytes:
        pixels = self.pixels
        _declare_colours(self._segments, pixels.mode)
        stream = pixels.turned(turn)
        colours = [segment for segment in self._segments if segment.marker in (APP0, APP14)]
        main = jpeg.START + join(colours) + stream if self._attached else b""
        rest = self._content[self._attached[-1].end if self._attached else self._end :]
        # Offsets that we cannot find stay right if every picture keeps its length.
        is_pinned = self._has_hidden_offsets(rest)

        lengths: dict[int, int] = {}
        trailer, places, position = bytearray(), {}, self._end
        for picture in self._attached:
            old_length = picture.end - picture.start
            new = _filled(self._turn_attached(picture, turn, main), old_length * is_pinned)
            trailer += self._content[position : picture.start]
            listed_length = len(new) + max(0, picture.listed_length - old_length)
            places[picture.listed_start] = len(trailer), listed_length
            lengths |= {old_length: len(new), picture.listed_length: listed_length}
            trailer += new
            position = picture.end
        if lengths:
            patch = partial(xmp.patch_item_lengths, lengths=lengths)
            self._segments = jpeg.patch_packets(self._segments, patch)
        if is_pinned:
            room = self._end - len(jpeg.START + join(self._segments))
            stream = stream if len(stream) <= room else pixels.turned(turn, optimise=True)
            stream = _filled(stream, room)
            if len(stream) > room or len(trailer) > position - self._end:
                turn.drop("the place of the camera's data after the picture")
        self._update_index(len(stream), places)
        return b"".join([jpeg.START, join(self._segments), stream, trailer, rest])

    def _update_index(self, stream_length: int, places: dict[int, tuple[int, int]]) -> None:
        if self._index.segment is None:
            return
        before = self._segments[: self._segments.index(self._index.segment)]
        origin = len(jpeg.START + join(before)) + 4 + len(INDEX)
        end = len(jpeg.START + join(self._segments)) + stream_length
        moved = {old: (end + start, length) for old, (start, length) in places.items()}
        self._index.update(origin, end, moved)
