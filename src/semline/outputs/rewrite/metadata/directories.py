"""The directories of TIFF and BigTIFF, of which EXIF is made, edited where they lie.

Nothing is ever moved: maker notes hold offsets that only their makers can find.
"""

import struct
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

BYTE, SHORT, LONG, LONG8 = 1, 3, 4, 16
_INTEGERS = {BYTE: "B", SHORT: "H", LONG: "I", 6: "b", 8: "h", 9: "i", 13: "I", LONG8: "Q", 18: "Q"}
_BYTE_ORDERS = {b"II": "<", b"MM": ">"}
_BIG_TIFF = 43

Value = tuple[int, Sequence[int]]  # a type, and numbers or bytes


@dataclass(frozen=True)
class Directory:
    offset: int
    entries: dict[int, int]  # where each tag's entry lies
    link: int  # where the offset of the next directory lies

    def __contains__(self, tag: int) -> bool:
        return tag in self.entries


class Tiff:
    """Damaged parts read as absent, and so are left as they are."""

    def __init__(self, content: bytes) -> None:
        if len(content) < 8 or content[:2] not in _BYTE_ORDERS:
            raise ValueError("no TIFF header")
        self.data, self.order = bytearray(content), _BYTE_ORDERS[bytes(content[:2])]
        self.is_big = self._unpack("H", 2)[0] == _BIG_TIFF
        self._offset, self._count = ("Q", "Q") if self.is_big else ("I", "H")
        self.offset_type = LONG8 if self.is_big else LONG
        self.first_link = self._word = struct.calcsize(self._offset)

    def _unpack(self, layout: str, position: int) -> tuple[int, ...]:
        with suppress(struct.error, OverflowError):
            return struct.unpack_from(self.order + layout, self.data, position)
        return ()

    def _pack(self, kind: int, values: Sequence[int]) -> bytes:
        return struct.pack(f"{self.order}{len(values)}{_INTEGERS[kind]}", *values)

    def directory(self, offset: int) -> Directory | None:
        if offset < 8 or not (count := self._unpack(self._count, offset)):
            return None
        start, step = offset + struct.calcsize(self._count), 4 + 2 * self._word
        end = start + step * min(count[0], (len(self.data) - start) // step)
        entries = {self._unpack("H", position)[0]: position for position in range(start, end, step)}
        return Directory(offset, entries, end)

    def follow(self, link: int) -> Directory | None:
        return self.directory(next(iter(self._unpack(self._offset, link)), 0))

    def chain(self) -> Iterator[Directory]:
        """The main picture's directory, and then those of further pages or thumbnails."""
        seen, directory = set(), self.follow(self.first_link)
        while directory and directory.offset not in seen:
            seen.add(directory.offset)
            yield directory
            directory = self.follow(directory.link)

    def child(self, directory: Directory | None, tag: int) -> Directory | None:
        return self.directory(self.number(directory, tag)) if directory else None

    def _locate(self, directory: Directory, tag: int) -> tuple[int, int, int]:
        """The value's type, count and position. Text and other types count as bytes."""
        entry = directory.entries[tag]
        kind, count, offset = self._unpack("H" + 2 * self._offset, entry + 2)
        size = count * struct.calcsize(_INTEGERS.get(kind, "B"))
        position = entry + 4 + self._word if size <= self._word else offset
        return kind, count if position + size <= len(self.data) else 0, position

    def numbers(self, directory: Directory, tag: int) -> tuple[int, ...]:
        kind, count, position = self._locate(directory, tag) if tag in directory else (0, 0, 0)
        return self._unpack(f"{count}{_INTEGERS[kind]}", position) if kind in _INTEGERS else ()

    def number(self, directory: Directory, tag: int, default: int = 0) -> int:
        return next(iter(self.numbers(directory, tag)), default)

    def span(self, directory: Directory, tag: int) -> slice:
        """Where a block of bytes lies."""
        kind, count, position = self._locate(directory, tag) if tag in directory else (0, 0, 0)
        return slice(position, position + count * struct.calcsize(_INTEGERS.get(kind, "B")))

    def overwrite(self, directory: Directory, tag: int, *values: int) -> None:
        """Change the numbers of a tag that has as many."""
        if len(self.numbers(directory, tag)) != len(values):
            return
        kind, _, position = self._locate(directory, tag)
        try:
            packed = self._pack(kind, values)
        except struct.error:  # too large for its type
            if len(values) > 1:
                return
            position, packed = directory.entries[tag], self._entry(tag, (LONG, values))
        self.data[position : position + len(packed)] = packed

    def append(self, block: bytes) -> int:
        self.data += bytes(len(self.data) % 2)
        self.data += block
        return len(self.data) - len(block)

    def _entry(self, tag: int, value: Value) -> bytes:
        kind, values = value
        packed = self._pack(kind, values)
        if len(packed) > self._word:
            packed = struct.pack(self.order + self._offset, self.append(packed))
        head = struct.pack(f"{self.order}HH{self._offset}", tag, kind, len(values))
        return head + packed.ljust(self._word, b"\0")

    def table(self, directory: Directory, changes: Mapping[int, Value | None]) -> bytes:
        """The directory with tags set or removed. Values too long for an entry are appended."""
        step = 4 + 2 * self._word
        entries = {tag: self.data[at : at + step] for tag, at in directory.entries.items()}
        for tag, value in changes.items():
            entries.pop(tag, None)
            if value is not None:
                entries[tag] = bytearray(self._entry(tag, value))
        link = self.data[directory.link : directory.link + self._word].ljust(self._word, b"\0")
        count = struct.pack(self.order + self._count, len(entries))
        return b"".join([count, *(entries[tag] for tag in sorted(entries)), link])

    def relink(self, link: int, offset: int) -> None:
        struct.pack_into(self.order + self._offset, self.data, link, offset)
