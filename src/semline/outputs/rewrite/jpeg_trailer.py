"""What follows a JPEG's picture: gain maps, previews, clips and makers' own blocks."""

import struct
from dataclasses import dataclass

from semline.outputs.rewrite.jpeg_segments import APP2, START, Segment, read_segments
from semline.outputs.rewrite.metadata.directories import Tiff

INDEX = b"MPF\0"  # CIPA DC-007's list of the pictures in a file
_ENTRIES, _ENTRY_SIZE = 0xB002, 16
PREVIEW, FRAME = 1, 2  # classes of picture; frames are of stereo pairs and the like
_GAIN_MAP_NAMES = (b"hdr-gain-map", b"HDRGainMap", b"urn:iso:std:iso:ts:21496")


@dataclass
class Attached:
    """A further JPEG in the file."""

    start: int
    end: int
    kind: int
    listed_length: int
    listed_start: int


class Index:
    """Empty where the file has none, or one that cannot be read."""

    def __init__(self, segments: list[Segment]) -> None:
        self.segment = next((s for s in segments if s.is_a(APP2, INDEX)), None)
        self._places: list[int] = []
        if self.segment and self.segment.payload[4:6] in (b"II", b"MM"):
            self._tiff = Tiff(self.segment.payload[4:].ljust(8, b"\0"))
            self._origin = self.segment.position + len(INDEX)
            for directory in list(self._tiff.chain())[:1]:
                span = self._tiff.span(directory, _ENTRIES)
                self._places = list(range(span.start, span.stop - _ENTRY_SIZE + 1, _ENTRY_SIZE))

    def _entry(self, place: int) -> tuple[int, int, int]:
        """Its class, length and start in the file."""
        flags, length, offset = struct.unpack_from(f"{self._tiff.order}3I", self._tiff.data, place)
        return flags >> 16 & 0xFF, length, self._origin + offset

    def entries(self) -> list[tuple[int, int, int]]:
        return [self._entry(place) for place in self._places[1:]]

    def update(self, origin: int, main_length: int, moved: dict[int, tuple[int, int]]) -> None:
        """`moved` has the new start and length for each old start. `origin` is the index's."""
        if not self.segment or not self._places:
            return
        data, layout = bytearray(self._tiff.data), f"{self._tiff.order}2I"
        struct.pack_into(layout, data, self._places[0] + 4, main_length, 0)
        for place in self._places[1:]:
            if new := moved.get(self._entry(place)[2]):
                struct.pack_into(layout, data, place + 4, new[1], new[0] - origin)
        self.segment.payload = INDEX + bytes(data)


def find_attached(content: bytes, main_end: int, index: Index) -> list[Attached]:
    """In the file's order. An editor that did not know the index leaves its offsets wrong, so
    pictures that directly follow one another are also found by their place in the list."""
    attached, position = [], main_end
    for kind, length, listed in sorted(index.entries(), key=lambda entry: entry[2]) or [(0, 0, 0)]:
        is_right = listed >= position and content.startswith(START, listed)
        start = listed if is_right else position
        if not content.startswith(START, start):
            continue
        segments, end = read_segments(content, start)
        if length or any(name in s.payload for s in segments for name in _GAIN_MAP_NAMES):
            attached.append(Attached(start, end, kind, length, listed))
            position = end
    return attached
