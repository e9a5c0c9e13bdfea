"""A TIFF keeps every byte where it was, and its new strips take the place of the old ones."""

import io
import zlib
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import pairwise

import cv2
import numpy as np
from PIL import Image
from PIL.ExifTags import IFD
from PIL.ExifTags import Base as Tag

from semline.core.arrays import Array
from semline.outputs.rewrite.metadata import known_blocks
from semline.outputs.rewrite.metadata.directories import BYTE, LONG, SHORT, Directory, Tiff, Value
from semline.outputs.rewrite.metadata.exif import patch_main_directory, replace_thumbnail
from semline.outputs.rewrite.metadata.photoshop import patch_resources
from semline.outputs.rewrite.metadata.previews import replace_previews
from semline.outputs.rewrite.metadata.turn import Turn
from semline.outputs.rewrite.metadata.xmp import patch_xmp
from semline.outputs.rewrite.pixels import BAND_ROWS, Channels, map_bands, turn_bits
from semline.outputs.rewrite.tiff_decoding import (
    BLOCKS,
    CMYK,
    LAB,
    LAB_SIGNS,
    PREMULTIPLIED,
    RGB,
    STRAIGHT,
    YCBCR,
    decode_samples,
)

_UNCOMPRESSED, _GROUP_4, _DEFLATE = 1, 4, 8
_FAX_COMPRESSIONS = (2, 3, _GROUP_4)
_LAYERS, _CREDENTIALS = 37724, 52545
_GEOGRAPHIC = (33550, 33922, 34264)
# Tags that say only how the old pixels were laid out.
_LAYOUT = {288, 289, 292, 293, 317, Tag.ColorMap, *range(322, 326), 347}
_LAYOUT |= {*range(512, 522), *range(529, 533)}  # of JPEG and YCbCr


def _is_thumbnail(tiff: Tiff, directory: Directory) -> bool:
    is_reduced = tiff.number(directory, Tag.NewSubfileType) & 1
    is_exifs = Tag.JpegIFOffset in directory and Tag.StripOffsets not in directory
    return bool(is_reduced) or tiff.number(directory, Tag.SubfileType) == 2 or is_exifs


def _strip(band: Array, order: str, is_signed_lab: bool, compress: bool) -> bytes:
    if is_signed_lab:
        band = band ^ LAB_SIGNS
    if compress and band.dtype.kind != "f":  # the horizontal predictor
        band = np.concatenate([band[:, :1], np.diff(band, axis=1)], axis=1)
    data = band.astype(band.dtype.newbyteorder(order), copy=False).tobytes()  # type: ignore[arg-type]
    return zlib.compress(data, 1) if compress else data


def _bilevel_strip(band: Array, width: int, compression: int) -> bytes:
    if compression != _GROUP_4:
        return zlib.compress(band.tobytes()) if compression == _DEFLATE else band.tobytes()
    image = Image.frombytes("1", (width, len(band)), band.tobytes())
    image.save(buffer := io.BytesIO(), "TIFF", compression="group4", strip_size=band.nbytes)
    coded = Tiff(buffer.getvalue())
    (directory,) = coded.chain()
    start = coded.number(directory, Tag.StripOffsets)
    return bytes(coded.data[start : start + coded.number(directory, Tag.StripByteCounts)])


def _new_compression(old: int, is_bilevel: bool) -> int:
    if old == _UNCOMPRESSED:
        return old
    return _GROUP_4 if is_bilevel and old in _FAX_COMPRESSIONS else _DEFLATE


class TiffFile:
    def __init__(self, content: bytes) -> None:
        self._tiff = tiff = Tiff(content)
        self._main, *self._chained = tiff.chain()
        children = map(tiff.directory, tiff.numbers(self._main, Tag.SubIFDs))
        self._children = [child for child in children if child]
        self.packets = [bytes(tiff.data[tiff.span(self._main, Tag.XMLPacket)])]
        self.has_frames = not all(_is_thumbnail(tiff, d) for d in self._chained + self._children)
        self.is_map = any(tag in self._main for tag in _GEOGRAPHIC)
        self.is_raw = Tag.DNGVersion in self._main or content[8:10] == b"CR"
        self._extra = tiff.number(self._main, Tag.ExtraSamples, STRAIGHT)
        self._changes: dict[int, Value | None] = {}
        self._free: list[list[int]] = []  # the starts and ends of what the old pixels filled

    def patch(self, turn: Turn) -> None:
        tiff, main = self._tiff, self._main
        patch_main_directory(tiff, main, turn)
        resources = tiff.span(main, Tag.ImageResources)
        tiff.data[resources] = patch_resources(bytes(tiff.data[resources]), turn)
        if (packet := patch_xmp(self.packets[0], turn)) != self.packets[0]:
            self._changes[Tag.XMLPacket] = BYTE, packet
        if photo := tiff.child(main, IFD.Exif):
            notes = tiff.span(photo, Tag.MakerNote)
            tiff.data[notes] = replace_previews(bytes(tiff.data[notes]), turn)
        for tag in sorted(main.entries.keys() - known_blocks.TIFF_TAGS):
            if tag == _LAYERS:
                self._changes[_LAYERS] = None
                turn.drop("layers")
            elif tag == _CREDENTIALS:
                turn.drop(known_blocks.CREDENTIALS)
            else:
                known_blocks.drop_unknown(f"tag {tag}", turn)
        photometric = tiff.number(main, Tag.PhotometricInterpretation)
        colours = {RGB: 3, YCBCR: 3, LAB: 3, CMYK: 4}.get(photometric, 1)
        if tiff.number(main, Tag.SamplesPerPixel) > min(colours + 1, 4):
            turn.drop("extra channels")

    def _free_old_pixels(self, directories: Iterable[Directory]) -> None:
        tiff, blocks = self._tiff, list[tuple[int, int]]()
        for directory in directories:
            for offsets, lengths in BLOCKS:
                places = tiff.numbers(directory, offsets), tiff.numbers(directory, lengths)
                blocks += zip(*places, strict=False)
        for start, length in sorted(blocks):
            end = min(start + length, len(tiff.data))
            if self._free and start <= self._free[-1][1] + 1:
                self._free[-1][1] = max(end, self._free[-1][1])
            elif 8 <= start < end:
                self._free.append([start, end])
        for start, end in self._free:
            tiff.data[start:end] = bytes(end - start)
        if self._free and self._free[-1][1] == len(tiff.data):
            del tiff.data[self._free.pop()[0] :]

    def _store(self, strip: bytes) -> int:
        for gap in self._free:
            if (start := gap[0]) + len(strip) <= gap[1]:
                gap[0] += len(strip)
                self._tiff.data[start : gap[0]] = strip
                return start
        return self._tiff.append(strip)

    def _strips(
        self, samples: Array, photometric: int, turn: Turn, compression: int
    ) -> Iterator[bytes]:
        if samples.dtype == bool:
            width, _ = turn.size_for((samples.shape[1], samples.shape[0]))
            return (_bilevel_strip(band, width, compression) for band in turn_bits(samples, turn))
        channels: Channels = "plain"
        if samples.shape[2] in (2, 4) and photometric != CMYK and self._extra:
            channels = "premultiplied alpha" if self._extra == PREMULTIPLIED else "straight alpha"
        is_signed_lab, compress = photometric == LAB, compression == _DEFLATE
        finish = partial(
            _strip, order=self._tiff.order, is_signed_lab=is_signed_lab, compress=compress
        )
        return map_bands(finish, samples, turn, channels)

    def _replace_pixels(
        self, directory: Directory, samples: Array, photometric: int, turn: Turn
    ) -> dict[int, Value | None]:
        """Stores the strips, and returns the tags that describe them."""
        tiff, count = self._tiff, samples.shape[2]
        is_bilevel = samples.dtype == bool
        old_compression = tiff.number(directory, Tag.Compression, _UNCOMPRESSED)
        compression = _new_compression(old_compression, is_bilevel)
        strips = [
            (self._store(s), len(s)) for s in self._strips(samples, photometric, turn, compression)
        ]
        width, height = turn.size_for((samples.shape[1], samples.shape[0]))
        has_extra = count in (2, 4) and photometric != CMYK
        changes: dict[int, Value | None] = dict.fromkeys(_LAYOUT)
        if is_bilevel:  # its bits keep their meaning
            del changes[Tag.ColorMap]
        changes |= {
            Tag.ImageWidth: (LONG, [width]),
            Tag.ImageLength: (LONG, [height]),
            Tag.BitsPerSample: (SHORT, [1 if is_bilevel else 8 * samples.itemsize] * count),
            Tag.Compression: (SHORT, [compression]),
            Tag.PhotometricInterpretation: (SHORT, [photometric]),
            Tag.StripOffsets: (tiff.offset_type, [start for start, _ in strips]),
            Tag.SamplesPerPixel: (SHORT, [count]),
            Tag.RowsPerStrip: (LONG, [min(BAND_ROWS, height)]),
            Tag.StripByteCounts: (tiff.offset_type, [length for _, length in strips]),
            Tag.ExtraSamples: (SHORT, [self._extra]) if has_extra else None,
        }
        if compression == _DEFLATE and samples.dtype.kind in "ui":
            changes[Tag.Predictor] = SHORT, [2]
        sample_format = {"i": 2, "f": 3}.get(samples.dtype.kind, 1)
        if Tag.SampleFormat in directory or sample_format != 1:
            changes[Tag.SampleFormat] = SHORT, [sample_format] * count
        tiff.overwrite(directory, Tag.PlanarConfiguration, 1)
        tiff.overwrite(directory, Tag.FillOrder, 1)
        tiff.overwrite(directory, Tag.Orientation, 1)
        return changes

    def _turn_thumbnail(
        self, directory: Directory, samples: Array, photometric: int, turn: Turn
    ) -> int:
        """Returns the offset of its new directory."""
        tiff = self._tiff
        if not any(offsets in directory for offsets, _ in BLOCKS):
            replace_thumbnail(tiff, directory, turn)
            return tiff.append(tiff.table(directory, {}))
        side = max(tiff.number(directory, tag) for tag in (Tag.ImageWidth, Tag.ImageLength))
        scale = min(1, side / max(samples.shape[:2]))
        size = [max(1, round(length * scale)) for length in samples.shape[1::-1]]
        values = samples.astype(np.uint8) if samples.dtype == bool else samples
        small = cv2.resize(values, size, interpolation=cv2.INTER_AREA)
        small = np.atleast_3d(small).astype(samples.dtype)
        changes = self._replace_pixels(directory, small, photometric, turn)
        return tiff.append(tiff.table(directory, changes))

    def encode(self, turn: Turn) -> bytes:
        tiff, main = self._tiff, self._main
        samples, photometric = decode_samples(tiff, main)
        if samples.shape[1::-1] != turn.stored_size:
            raise ValueError("its size is not what its tags say")
        self._free_old_pixels([main, *self._chained, *self._children])
        changes = self._changes | self._replace_pixels(main, samples, photometric, turn)
        if children := [
            self._turn_thumbnail(d, samples, photometric, turn) for d in self._children
        ]:
            changes[Tag.SubIFDs] = tiff.offset_type, children
        # From the last, since each new directory is copied with its link to the next.
        for before, directory in reversed(list(pairwise([main, *self._chained]))):
            tiff.relink(before.link, self._turn_thumbnail(directory, samples, photometric, turn))
        tiff.relink(tiff.first_link, tiff.append(tiff.table(main, changes)))
        return bytes(tiff.data)
