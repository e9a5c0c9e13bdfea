"""What follows a JPEG's picture: gain maps, previews, clips and makers' own blocks."""

import re
import struct
from dataclasses import dataclass

from semline.outputs.rewrite.metadata import known_blocks
from semline.outputs.rewrite.metadata.directories import Tiff
from semline.outputs.rewrite.metadata.turn import Turn
from semline.photos.jpeg_segments import APP2, START, Segment, read_segments

MPF = b"MPF\0"  # CIPA DC-007's list of the pictures in a file
_ENTRIES, _ENTRY_SIZE = 0xB002, 16
UNLISTED, PREVIEW, FRAME = -1, 1, 2  # classes of picture; frames are of stereo pairs and the like
_NEXT_PICTURE = re.compile(rb"[\0\xff]*?(?=\xff\xd8\xff)")
_CLIP = re.compile(rb"[\0\xff]*.{1,4}ftyp", re.DOTALL)


@dataclass
class SecondaryImage:
    """A further JPEG in the file."""

    start: int
    end: int
    kind: int
    listed_length: int
    listed_start: int


class MpIndex:
    """Empty where the file has none, or one that cannot be read."""

    def __init__(self, segments: list[Segment]) -> None:
        self.segment = next((s for s in segments if s.is_a(APP2, MPF)), None)
        self._places: list[int] = []
        if self.segment and self.segment.payload[4:6] in (b"II", b"MM"):
            self._tiff = Tiff(self.segment.payload[4:].ljust(8, b"\0"))
            self._origin = self.segment.position + len(MPF)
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
        self.segment.payload = MPF + bytes(data)


def find_secondary_images(content: bytes, main_end: int, index: MpIndex) -> list[SecondaryImage]:
    """In the file's order. An editor that did not know the index leaves its offsets wrong or
    removes it, so pictures that directly follow one another are also found by their place."""
    attached, position = [], main_end
    for kind, length, listed in sorted(index.entries(), key=lambda entry: entry[2]):
        is_right = listed >= position and content.startswith(START, listed)
        start = listed if is_right else position
        if length and content.startswith(START, start):
            position = read_segments(content, start)[1]
            attached.append(SecondaryImage(start, position, kind, length, listed))
    while gap := _NEXT_PICTURE.match(content, position):
        position = read_segments(content, gap.end())[1]
        attached.append(SecondaryImage(gap.end(), position, UNLISTED, 0, 0))
    return attached


def _samsung_records(trailer: bytes) -> tuple[list[bytes], bytes]:
    """The names in Samsung's directory, which ends the file, and all that lies before them."""
    directory = len(trailer) - 8 - int.from_bytes(trailer[-8:-4], "little")
    if not trailer.endswith(b"SEFT") or not trailer.startswith(b"SEFH", directory):
        return [], trailer
    names, first = [], directory
    for entry in range(directory + 12, len(trailer) - 8 - 11, 12):
        start = max(0, directory - int.from_bytes(trailer[entry + 4 : entry + 8], "little"))
        name_length = int.from_bytes(trailer[start + 4 : start + 8], "little")
        names.append(trailer[start + 8 : start + 8 + min(name_length, 99)])
        first = min(first, start)
    return names, trailer[:first]


def drop_unknown_trailer(trailer: bytes, turn: Turn) -> None:
    """`trailer` lies between the pictures or after them. A clip is a recording of its own."""
    names, rest = _samsung_records(trailer)
    unknown = [name for name in names if not known_blocks.SAMSUNG_RECORDS.fullmatch(name)]
    if any(b"Depth" in name for name in unknown):
        turn.drop(known_blocks.DEPTH_MAP)
    elif unknown or not (known_blocks.is_padding(rest) or _CLIP.match(rest)):
        turn.drop(known_blocks.TRAILER)
