"""List what a HEIF or AVIF file holds (ISO/IEC 23008-12), since its decoders tell only part."""

import io
import math
import struct
from collections.abc import Iterator
from dataclasses import dataclass, field
from operator import truediv

Box = tuple[bytes, bytes]  # a type and its content


@dataclass
class Item:
    kind: bytes
    content_type: bytes = b""
    data: bytes = b""  # of metadata only
    length: int = 0  # of its data in the file
    properties: list[Box] = field(default_factory=list)
    references: dict[bytes, list[int]] = field(default_factory=dict)


class _Reader(io.BytesIO):
    def number(self, size: int) -> int:
        if len(data := self.read(size)) < size:
            raise ValueError("a box is cut short")
        return int.from_bytes(data)

    def version(self) -> int:
        return self.number(4) >> 24


def read_boxes(content: bytes) -> Iterator[Box]:
    position = 0
    while position + 8 <= len(content):
        size, start = int.from_bytes(content[position : position + 4]), position + 8
        if size == 1:
            size, start = int.from_bytes(content[start : start + 8]), start + 8
        end = max(start, position + size) if size else len(content)
        yield content[position + 4 : position + 8], content[start:end]
        position = end


def _read_infos(box: bytes) -> dict[int, Item]:
    items, reader = {}, _Reader(box)
    reader.number(4 if reader.version() else 2)
    for _, content in read_boxes(reader.read()):
        info = _Reader(content)
        number, _, kind = info.number(4 if info.version() > 2 else 2), info.number(2), info.read(4)
        items[number] = Item(kind, info.read().partition(b"\0")[2].partition(b"\0")[0])
    return items


def _read_references(box: bytes, items: dict[int, Item]) -> None:
    size = 4 if box[0] else 2
    for kind, content in read_boxes(box[4:]):
        reader = _Reader(content)
        item = items.get(reader.number(size), Item(b""))
        item.references[kind] = [reader.number(size) for _ in range(reader.number(2))]


def _read_properties(box: bytes, items: dict[int, Item]) -> None:
    boxes = list(read_boxes(box))
    properties = list(read_boxes(dict(boxes).get(b"ipco", b"")))
    for reader in (_Reader(content) for kind, content in boxes if kind == b"ipma"):
        flags = reader.number(4)
        id_size, index_size = 4 if flags >> 24 else 2, 2 if flags & 1 else 1
        for _ in range(reader.number(4)):
            item = items.get(reader.number(id_size), Item(b""))
            for _ in range(reader.number(1)):
                index = reader.number(index_size) % 2 ** (8 * index_size - 1)
                item.properties += properties[index - 1 : index]


def _read_locations(box: bytes, items: dict[int, Item], content: bytes, inline: bytes) -> None:
    reader = _Reader(box)
    version = reader.version()
    offset_size, length_size = divmod(reader.number(1), 16)
    base_size, index_size = divmod(reader.number(1), 16)
    id_size = 4 if version == 2 else 2
    for _ in range(reader.number(id_size)):
        item = items.get(reader.number(id_size), Item(b""))
        source = inline if version and reader.number(2) % 16 == 1 else content
        _, base = reader.number(2), reader.number(base_size)
        for _ in range(reader.number(2)):
            reader.number(index_size if version else 0)
            start, length = base + reader.number(offset_size), reader.number(length_size)
            item.length += length
            if item.kind in (b"Exif", b"mime") and len(item.data) < len(content):
                item.data += source[start : start + length]


def read_items(content: bytes) -> tuple[dict[int, Item], int]:
    """The items by number, and the number of the main picture."""
    meta = dict(read_boxes(dict(read_boxes(content))[b"meta"][4:]))
    items = _read_infos(meta[b"iinf"])
    _read_references(meta.get(b"iref") or bytes(4), items)
    _read_properties(meta[b"iprp"], items)
    _read_locations(meta[b"iloc"], items, content, meta.get(b"idat", b""))
    return items, int.from_bytes(meta[b"pitm"][4:])


def clean_aperture(content: bytes, size: tuple[int, int]) -> tuple[int, int, int, int]:
    """Left, top, right and bottom of what is to be shown of the main picture, before it is rotated.

    All of it, if the file has no `clap` property or one that does not fit the picture.
    """
    width, height = size
    try:
        items, main = read_items(content)
        fractions = struct.unpack(">4IiIiI", dict(items[main].properties)[b"clap"])
        columns, rows, across, down = map(truediv, fractions[::2], fractions[1::2])
    except (LookupError, ValueError, struct.error, ZeroDivisionError):
        return 0, 0, width, height
    left = math.floor((width - columns) / 2 + across)  # the offsets are between the two centres
    top = math.floor((height - rows) / 2 + down)
    right, bottom = left + round(columns), top + round(rows)
    fits = 0 <= left < right <= width and 0 <= top < bottom <= height
    return (left, top, right, bottom) if fits else (0, 0, width, height)
