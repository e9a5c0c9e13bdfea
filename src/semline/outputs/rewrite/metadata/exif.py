"""Patch EXIF's orientation, sizes, focal length, subject area and previews, in place."""

import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import accumulate

from PIL.ExifTags import IFD
from PIL.ExifTags import Base as Tag

from semline.outputs.rewrite.metadata.directories import LONG, Directory, Tiff, Value
from semline.outputs.rewrite.metadata.previews import replace_previews
from semline.outputs.rewrite.metadata.turn import Turn

HEADER = b"Exif\0\0"
_SUBJECT_AREA, _SUBJECT_LOCATION = 0x9214, 0xA214
_JPEG_COMPRESSION = 6


def _set_size(
    tiff: Tiff, directory: Directory, tags: tuple[int, int], size: tuple[int, int]
) -> None:
    for tag, side in zip(tags, size, strict=True):
        tiff.overwrite(directory, tag, side)


def move_subject(values: Sequence[float], size: Sequence[float], turn: Turn) -> list[int]:
    """A point, a circle or a box, in the pixels of a picture of `size`. Zeros if it is gone."""
    if not 2 <= len(values) <= 4 or not any(values):
        return list(map(round, values))
    (x, y, *sides), (width, height) = values, size
    across, down = (sides[0], sides[-1]) if sides else (0, 0)
    box = turn.move_box((x / width, y / height, across / width, down / height))
    if box is None:
        turn.drop("a region outside the crop")
        return [0] * len(values)
    return [round(value * side) for value, side in zip(box, 2 * turn.size, strict=True)][
        : len(values)
    ]


def _patch_photo_directory(tiff: Tiff, photo: Directory, turn: Turn) -> None:
    width = tiff.number(photo, Tag.ExifImageWidth) or turn.stored_size[0]
    height = tiff.number(photo, Tag.ExifImageHeight) or turn.stored_size[1]
    for tag in (_SUBJECT_AREA, _SUBJECT_LOCATION):
        if values := tiff.numbers(photo, tag):
            tiff.overwrite(photo, tag, *move_subject(values, (width, height), turn))
    _set_size(tiff, photo, (Tag.ExifImageWidth, Tag.ExifImageHeight), turn.size)
    if focal := tiff.number(photo, Tag.FocalLengthIn35mmFilm):
        tiff.overwrite(photo, Tag.FocalLengthIn35mmFilm, round(focal * turn.crop_factor))


def _thumbnail_slot(tiff: Tiff, directory: Directory) -> tuple[int, int]:
    """The offset and length of its picture, or no length if they cannot be trusted."""
    if Tag.JpegIFOffset in directory:
        start = tiff.number(directory, Tag.JpegIFOffset)
        old = tiff.data[start : start + tiff.number(directory, Tag.JpegIFByteCount)]
        # Some cameras give a length that runs on into other data, and some pad it with zeros.
        whole = re.match(rb"\xff\xd8.*\xff\xd9\0*", old, re.DOTALL)
        return start, whole.end() if whole else 0
    start = tiff.number(directory, Tag.StripOffsets)
    lengths = tiff.numbers(directory, Tag.StripByteCounts)
    *starts, end = accumulate(lengths, initial=start)
    is_one_block = tuple(starts) == tiff.numbers(directory, Tag.StripOffsets)
    return start, end - start if is_one_block and end <= len(tiff.data) else 0


def replace_thumbnail(tiff: Tiff, directory: Directory, turn: Turn) -> None:
    """The new one takes the place of the old, which showed what has been cropped away."""
    start, capacity = _thumbnail_slot(tiff, directory)
    if capacity <= 0 and Tag.StripOffsets in directory:
        turn.drop("thumbnail")
    if capacity <= 0 or start < 8 or not (thumbnail := turn.thumbnail(capacity)):
        return
    jpeg, size = thumbnail
    tiff.overwrite(directory, Tag.Orientation, 1)
    _set_size(tiff, directory, (Tag.ImageWidth, Tag.ImageLength), size)
    if Tag.JpegIFOffset in directory:
        tiff.overwrite(directory, Tag.JpegIFByteCount, len(jpeg))
    else:  # early cameras stored bare pixels
        changes: dict[int, Value] = {
            Tag.JpegIFOffset: (LONG, [start]),
            Tag.JpegIFByteCount: (LONG, [len(jpeg)]),
        }
        tiff.overwrite(directory, Tag.Compression, _JPEG_COMPRESSION)
        table = tiff.table(
            directory, {Tag.StripOffsets: None, Tag.StripByteCounts: None, **changes}
        )
        tiff.data[directory.offset : directory.offset + len(table)] = table
    tiff.data[start : start + capacity] = jpeg.ljust(capacity, b"\0")


def patch_main_directory(tiff: Tiff, main: Directory, turn: Turn) -> None:
    # One that our decoder did not see, and so did not apply, still holds for other readers.
    if turn.orientation != 1 or not 2 <= tiff.number(main, Tag.Orientation) <= 8:
        tiff.overwrite(main, Tag.Orientation, 1)
    photo = tiff.child(main, IFD.Exif)
    if photo:
        _patch_photo_directory(tiff, photo, turn)
    if related := tiff.child(photo, IFD.Interop):
        _set_size(tiff, related, (Tag.RelatedImageWidth, Tag.RelatedImageLength), turn.size)


def make_of(block: bytes) -> bytes:
    """The camera's maker."""
    with suppress(ValueError):
        tiff = Tiff(block.removeprefix(HEADER))
        main, *_ = tiff.chain()
        return bytes(tiff.data[tiff.span(main, Tag.Make)])
    return b""


def may_point_beyond(block: bytes) -> bool:
    """Whether it has a maker note or a preview's directory, whose offsets may lead out of it."""
    with suppress(ValueError):
        tiff = Tiff(block)
        main, *others = tiff.chain()
        photo = tiff.child(main, IFD.Exif)
        return len(others) > 1 or bool(photo and Tag.MakerNote in photo)
    return False


def patch_exif(block: bytes, turn: Turn) -> bytes:
    """`block` may start with EXIF's header. Tags that no reader can open are left as they are."""
    header = HEADER * block.startswith(HEADER)
    try:
        tiff = Tiff(block.removeprefix(header))
    except ValueError:
        return replace_previews(block, turn)
    directories, replaced = list(tiff.chain()), []
    for main in directories[:1]:
        patch_main_directory(tiff, main, turn)
        _set_size(tiff, main, (Tag.ImageWidth, Tag.ImageLength), turn.size)
    for directory in directories[1:3]:  # a thumbnail, and from some makers a preview
        replace_thumbnail(tiff, directory, turn)
        replaced.append(tiff.number(directory, Tag.JpegIFOffset))
    return header + replace_previews(bytes(tiff.data[: len(block) - len(header)]), turn, replaced)
