"""A JPEG keeps every segment and all that follows its picture."""

from dataclasses import replace
from functools import partial

from semline.outputs.rewrite.jpeg_blocks import XMP, patch_packets
from semline.outputs.rewrite.jpeg_metadata import exif_blocks, patch_segments
from semline.outputs.rewrite.jpeg_pixels import JpegPixels, preview_of
from semline.outputs.rewrite.jpeg_trailer import (
    FRAME,
    MPF,
    PREVIEW,
    UNLISTED,
    MpIndex,
    SecondaryImage,
    drop_unknown_trailer,
    find_secondary_images,
)
from semline.outputs.rewrite.metadata import exif, xmp
from semline.outputs.rewrite.metadata.known_blocks import is_padding
from semline.outputs.rewrite.metadata.previews import padded
from semline.outputs.rewrite.metadata.turn import Turn
from semline.photos.jpeg_segments import APP0, APP1, APP14, START, Segment, join, read_segments
from semline.photos.opening import FAULTS

_ADOBE = b"Adobe"
_ASPECT_TOLERANCE = 0.02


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
        segments, self._end = read_segments(content)
        self._content, self._segments = content, _metadata(segments)
        self.pixels = JpegPixels(content)
        self._index = MpIndex(self._segments)
        self._secondary = find_secondary_images(content, self._end, self._index)
        self._aligned: dict[int, JpegPixels] = {}  # by their starts
        self.packets = [s.payload for s in self._segments if s.is_a(APP1, XMP)]
        self.has_frames = any(picture.kind == FRAME for picture in self._secondary) or any(
            segment.is_a(0xE3, b"_JPSJPS_") for segment in segments
        )

    def patch(self, turn: Turn) -> None:
        self._segments = patch_segments(self._segments, turn)
        for picture in self._secondary:
            if pixels := self._aligned_pixels(picture, turn):
                self._aligned[picture.start] = pixels
            elif picture.kind != PREVIEW:
                turn.drop("an attached picture's alignment")
        ends = [self._end, *(picture.end for picture in self._secondary)]
        starts = [*(picture.start for picture in self._secondary), len(self._content)]
        for end, start in zip(ends, starts, strict=True):
            drop_unknown_trailer(self._content[end:start], turn)

    def _aligned_pixels(self, picture: SecondaryImage, turn: Turn) -> JpegPixels | None:
        """Its pixels, if they lie over the main picture's as a gain map's or a depth map's do."""
        try:
            pixels = JpegPixels(self._content[picture.start : picture.end])
            height, width, _ = pixels.samples.shape  # a damaged one must not fail the photo
        except FAULTS:
            return None
        main_width, main_height = turn.stored_size
        mismatch = abs(width * main_height - height * main_width) / max(turn.stored_size)
        return pixels if mismatch <= 1 + _ASPECT_TOLERANCE * min(width, height) else None

    def _turn_secondary(self, picture: SecondaryImage, turn: Turn, main: bytes) -> bytes:
        old = self._content[picture.start : picture.end]
        segments = _metadata(read_segments(old)[0])
        if pixels := self._aligned.get(picture.start):
            size, stream = turn.size_for(pixels.size), pixels.turned(turn, optimise=True)
            _declare_colours(segments, pixels.mode)
        elif picture.kind == PREVIEW:  # it has black bars, so it is made anew
            size, stream = preview_of(main, old, capacity=len(old) - len(START + join(segments)))
        else:
            return old
        to_upright = turn.to_source(turn.upright_size, size, orientation=1)
        own_turn = replace(turn, to_upright=to_upright, size=size, dropped=[])
        return START + join(patch_segments(segments, own_turn)) + stream

    def _has_hidden_offsets(self, rest: bytes) -> bool:
        """Whether a maker note or an AFCP block may give the place of what follows the picture."""
        has_preview = any(picture.kind in (PREVIEW, UNLISTED) for picture in self._secondary)
        is_unknown = not is_padding(rest) and not any(map(xmp.declares_clip, self.packets))
        blocks = [block[0].payload[len(exif.HEADER) :] for block in exif_blocks(self._segments)]
        may_point = any(map(exif.may_point_beyond, blocks)) or b"AXS" in rest[-12:]
        return may_point and (has_preview or is_unknown)

    def encode(self, turn: Turn) -> bytes:
        pixels = self.pixels
        _declare_colours(self._segments, pixels.mode)
        stream = pixels.turned(turn)
        colours = [segment for segment in self._segments if segment.marker in (APP0, APP14)]
        main = START + join(colours) + stream if self._secondary else b""
        rest = self._content[self._secondary[-1].end if self._secondary else self._end :]
        # Offsets that we cannot find stay right if every picture keeps its length.
        keeps_lengths = self._has_hidden_offsets(rest)

        lengths: dict[int, int] = {}
        trailer, places, position = bytearray(), {}, self._end
        for picture in self._secondary:
            old_length = picture.end - picture.start
            new = padded(self._turn_secondary(picture, turn, main), old_length * keeps_lengths)
            trailer += self._content[position : picture.start]
            listed_length = len(new) + max(0, picture.listed_length - old_length)
            places[picture.listed_start] = len(trailer), listed_length
            lengths |= {old_length: len(new), picture.listed_length: listed_length}
            trailer += new
            position = picture.end
        if lengths:
            patch = partial(xmp.patch_item_lengths, lengths=lengths)
            self._segments = patch_packets(self._segments, patch)
        if keeps_lengths:
            capacity = self._end - len(START + join(self._segments))
            stream = stream if len(stream) <= capacity else pixels.turned(turn, optimise=True)
            stream = padded(stream, capacity)
            if len(stream) > capacity or len(trailer) > position - self._end:
                turn.drop("the place of the camera's data after the picture")
        self._update_index(len(stream), places)
        return b"".join([START, join(self._segments), stream, trailer, rest])

    def _update_index(self, stream_length: int, places: dict[int, tuple[int, int]]) -> None:
        if self._index.segment is None:
            return
        before = self._segments[: self._segments.index(self._index.segment)]
        origin = len(START + join(before)) + 4 + len(MPF)
        end = len(START + join(self._segments)) + stream_length
        moved = {old: (end + start, length) for old, (start, length) in places.items()}
        self._index.update(origin, end, moved)
