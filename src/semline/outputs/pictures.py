"""A digest of a photo's coded picture, which no edit of its tags changes."""

import hashlib
import struct
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from PIL import ImageSequence
from PIL.ExifTags import Base as Tag

from semline.core.errors import SemlineError
from semline.outputs.rewrite import png, webp
from semline.outputs.rewrite.metadata.directories import Tiff
from semline.photos import heif_items, jpeg_segments
from semline.photos.opening import opened

_TIFF_STARTS = (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")
_TIFF_LAYOUT = (Tag.ImageWidth, Tag.ImageLength, Tag.PhotometricInterpretation, Tag.ColorMap)
_TIFF_BLOCKS = {Tag.StripOffsets: Tag.StripByteCounts, Tag.TileOffsets: Tag.TileByteCounts}


def _jpeg(path: Path) -> Iterator[bytes]:
    content = path.read_bytes()
    segments, end = jpeg_segments.read_segments(content)
    scans = [segment for segment in segments if segment.marker == jpeg_segments.SCAN]
    yield from (segment.payload for segment in segments if not segment.is_metadata)
    yield content[scans[0].position : end]


def _png(path: Path) -> Iterator[bytes]:
    kinds = (b"IHDR", b"PLTE", b"tRNS", b"IDAT", b"fdAT")
    return (data for kind, data in png.read_chunks(path.read_bytes()) if kind in kinds)


def _webp(path: Path) -> Iterator[bytes]:
    kinds = (b"VP8 ", b"VP8L", b"ALPH", b"ANMF")
    return (data for kind, data in webp.read_chunks(path.read_bytes()) if kind in kinds)


def _tiff(path: Path) -> Iterator[bytes]:
    """All pages, and their children, which is where RAW files keep the sensor's data."""
    tiff = Tiff(path.read_bytes())
    pages = list(tiff.chain())
    children = [tiff.directory(at) for page in pages for at in tiff.numbers(page, Tag.SubIFDs)]
    unread = len(tiff.data)
    for page in filter(None, [*pages, *children]):
        for starts, lengths in _TIFF_BLOCKS.items():
            if starts in page:
                yield ascii([tiff.numbers(page, tag) for tag in _TIFF_LAYOUT]).encode()
            blocks = zip(tiff.numbers(page, starts), tiff.numbers(page, lengths), strict=True)
            for start, length in blocks:
                if (unread := unread - length) < 0:
                    raise ValueError("its blocks are larger than the file")
                yield bytes(tiff.data[start : start + length])


def _heif(path: Path) -> Iterator[bytes]:
    """EXIF and XMP lie among the coded pictures."""
    content = path.read_bytes()
    media = b"".join(data for kind, data in heif_items.read_boxes(content) if kind == b"mdat")
    items, _ = heif_items.read_items(content)
    for item in items.values():
        if item.kind in (b"Exif", b"mime"):
            media = media.replace(item.data, b"", 1)
    yield media


def _decoded(path: Path) -> Iterator[bytes]:
    """For GIF and PPM, which decode about as fast as they could be parsed."""
    with opened(path) as image:
        for frame in ImageSequence.Iterator(image):
            yield ascii((frame.size, frame.getpalette())).encode() + frame.tobytes()


def _picture_parts(path: Path) -> Iterator[bytes]:
    with path.open("rb") as file:
        head = file.read(64)
    if head.startswith(jpeg_segments.START):
        return _jpeg(path)
    if head.startswith(png.SIGNATURE):
        return _png(path)
    if head[8:12] == b"WEBP":
        return _webp(path)
    if head.startswith(_TIFF_STARTS):
        return _tiff(path)
    if head[4:8] == b"ftyp" and any(brand in head for brand in (b"mif1", b"heic", b"avif")):
        return _heif(path)
    return _decoded(path) if head.startswith((b"GIF8", b"P5", b"P6")) else iter(())


def picture_digest(path: Path) -> str | None:
    """None if the file's picture cannot be told from its tags."""
    digest, length = hashlib.sha256(), 0
    with suppress(ValueError, LookupError, struct.error, MemoryError, SemlineError):
        for part in _picture_parts(path):
            digest.update(part)
            length += len(part)
        return digest.hexdigest() if length else None
    return None
