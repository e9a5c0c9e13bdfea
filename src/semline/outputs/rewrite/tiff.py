"""A TIFF keeps every byte where it was, and its new strips take the place of the old ones."""

import io
import zlib
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import pairwise

import cv2
import numpy as np
from PIL import Image
from PIL.ExifTags import Base as Tag

from semline.core.arrays import Array
from semline.outputs.rewrite.metadata.directories import (
    BYTE,
    LONG,
    LONG8,
    SHORT,
    Directory,
    Tiff,
    Value,
)
from semline.outputs.rewrite.metadata.exif import patch_main_directory, replace_thumbnail
from semline.outputs.rewrite.metadata.photoshop import patch_resources
from semline.outputs.rewrite.metadata.turn import Turn
from semline.outputs.rewrite.metadata.xmp import patch_xmp
from semline.outputs.rewrite.pixels import BAND_ROWS, Channels, decode_deep, map_bands

_GREY, _RGB, _CMYK, _YCBCR, _LAB = 1, 2, 5, 6, 8
_UNCOMPRESSED, _DEFLATE = 1, 8
_PREMULTIPLIED, _STRAIGHT = 1, 2
_LAYERS = 37724
_GEOGRAPHIC = (33550, 33922, 34264)
_BLOCKS = ((Tag.StripOffsets, Tag.StripByteCounts), (Tag.TileOffsets, Tag.TileByteCounts))
# Tags that say only how the old pixels were laid out.
_LAYOUT = {288, 289, 292, 293, 317, 320, *range(322, 326), 347}
_LAYOUT |= {*range(512, 522), *range(529, 533)}  # of JPEG and YCbCr
_LAB_SIGNS = np.array([0, 128, 128], np.uint8)  # signed values would wrap around as they are mixed
_DIRECT_MODES = ("L", "LA", "RGB", "RGBA", "CMYK", "LAB")


def _is_thumbnail(tiff: Tiff, directory: Directory) -> bool:
    is_reduced = tiff.number(directory, Tag.NewSubfileType) & 1
    is_exifs = Tag.JpegIFOffset in directory and Tag.StripOffsets not in directory
    return bool(is_reduced) or tiff.number(directory, Tag.SubfileType) == 2 or is_exifs


def _strip(band: Array, order: str, is_signed_lab: bool, compress: bool) -> bytes:
    if is_signed_lab:
        band = band ^ _LAB_SIGNS
    if compress and band.dtype.kind != "f":  # the horizontal predictor
        band = np.concatenate([band[:, :1], np.diff(band, axis=1)], axis=1)
    data = band.astype(band.dtype.newbyteorder(order), copy=False).tobytes()  # type: ignore[arg-type]
    return zlib.compress(data, 1) if compress else data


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
        self._offset_type = LONG8 if tiff.is_big else LONG
        self._extra = tiff.number(self._main, Tag.ExtraSamples, _STRAIGHT)
        self._changes: dict[int, Value | None] = {}
        self._room: list[list[int]] = []  # the starts and ends of what the old pixels filled

    def patch(self, turn: Turn) -> None:
        tiff, main = self._tiff, self._main
        patch_main_directory(tiff, main, turn)
        resources = tiff.span(main, Tag.ImageResources)
        tiff.data[resources] = patch_resources(bytes(tiff.data[resources]), turn)
        if (packet := patch_xmp(self.packets[0], turn)) != self.packets[0]:
            self._changes[Tag.XMLPacket] = BYTE, packet
        if _LAYERS in main:
            self._changes[_LAYERS] = None
            turn.drop("layers")
        colours = {_RGB: 3, _YCBCR: 3, _LAB: 3, _CMYK: 4}.get(self._photometric, 1)
        if tiff.number(main, Tag.SamplesPerPixel) > min(colours + 1, 4):
            turn.drop("extra channels")

    @property
    def _photometric(self) -> int:
        return self._tiff.number(self._main, Tag.PhotometricInterpretation)

    def _with_tags(self, changes: dict[int, Value | None]) -> bytearray:
        """A copy for a decoder. They turn what they read, unless the orientation is taken out."""
        tiff = Tiff(bytes(self._tiff.data))
        table = tiff.table(self._main, {Tag.XMLPacket: None, Tag.Orientation: None, **changes})
        tiff.relink(tiff.first_link, tiff.append(table))
        return tiff.data

    def _decode_planes(self) -> Array:
        """Each as a grey picture, since OpenCV takes deep planes for interleaved samples."""
        tiff, main, planes = self._tiff, self._main, []
        count = tiff.number(main, Tag.SamplesPerPixel)
        for plane in range(min(count, 4)):
            changes: dict[int, Value | None] = {Tag.ExtraSamples: None}
            for tag in (
                Tag.SamplesPerPixel,
                Tag.PlanarConfiguration,
                Tag.PhotometricInterpretation,
            ):
                changes[tag] = SHORT, [1]
            for tag in (Tag.BitsPerSample, Tag.SampleFormat):
                changes[tag] = SHORT, [tiff.number(main, tag, 1)]
            for tag in (tag for tags in _BLOCKS for tag in tags if tag in main):
                values = np.array_split(tiff.numbers(main, tag), count)[plane].tolist()
                changes[tag] = self._offset_type, values
            planes.append(decode_deep(self._with_tags(changes)))
        return np.dstack(planes)

    def _decode(self) -> tuple[Array, int]:
        """The samples as they are stored, and their photometric interpretation."""
        tiff, main, photometric = self._tiff, self._main, self._photometric
        changes: dict[int, Value | None] = {Tag.PhotometricInterpretation: (SHORT, [photometric])}
        if len(tiff.numbers(main, Tag.ExtraSamples)) == 1 and photometric != _CMYK:
            changes[Tag.ExtraSamples] = SHORT, [_STRAIGHT]  # which decoders leave as it is
        if max(tiff.numbers(main, Tag.BitsPerSample), default=1) > 8:
            if tiff.number(main, Tag.PlanarConfiguration) == 2:
                return self._decode_planes(), photometric
            if photometric == _CMYK:  # OpenCV reads four deep channels only as RGBA
                changes[Tag.PhotometricInterpretation] = SHORT, [_RGB]
                changes[Tag.ExtraSamples] = SHORT, [_STRAIGHT]
            return decode_deep(self._with_tags(changes)), photometric
        with Image.open(io.BytesIO(self._with_tags(changes))) as image:
            if image.mode in _DIRECT_MODES and photometric != _YCBCR:
                samples = np.atleast_3d(np.asarray(image))
                return (
                    samples ^ _LAB_SIGNS if photometric == _LAB else samples,
                    photometric or _GREY,
                )
            mode = "RGBA" if image.has_transparency_data else "L" if photometric <= _GREY else "RGB"
            return np.atleast_3d(np.asarray(image.convert(mode))), _GREY if mode == "L" else _RGB

    def _free_old_pixels(self, directories: Iterable[Directory]) -> None:
        tiff, blocks = self._tiff, list[tuple[int, int]]()
        for directory in directories:
            for offsets, lengths in _BLOCKS:
                places = tiff.numbers(directory, offsets), tiff.numbers(directory, lengths)
                blocks += zip(*places, strict=False)
        for start, length in sorted(blocks):
            end = min(start + length, len(tiff.data))
            if self._room and start <= self._room[-1][1] + 1:
                self._room[-1][1] = max(end, self._room[-1][1])
            elif 8 <= start < end:
                self._room.append([start, end])
        for start, end in self._room:
            tiff.data[start:end] = bytes(end - start)
        if self._room and self._room[-1][1] == len(tiff.data):
            del tiff.data[self._room.pop()[0] :]

    def _store(self, strip: bytes) -> int:
        for room in self._room:
            if (start := room[0]) + len(strip) <= room[1]:
                room[0] += len(strip)
                self._tiff.data[start : room[0]] = strip
                return start
        return self._tiff.append(strip)

    def _strips(
        self, samples: Array, photometric: int, turn: Turn, compress: bool
    ) -> Iterator[bytes]:
        channels: Channels = "plain"
        if samples.shape[2] in (2, 4) and photometric != _CMYK and self._extra:
            channels = "premultiplied alpha" if self._extra == _PREMULTIPLIED else "straight alpha"
        is_signed_lab = photometric == _LAB
        finish = partial(
            _strip, order=self._tiff.order, is_signed_lab=is_signed_lab, compress=compress
        )
        return map_bands(finish, samples, turn, channels)

    def _replace_pixels(
        self, directory: Directory, samples: Array, photometric: int, turn: Turn
    ) -> dict[int, Value | None]:
        """Stores the strips, and returns the tags that describe them."""
        tiff, count = self._tiff, samples.shape[2]
        compress = tiff.number(directory, Tag.Compression, _UNCOMPRESSED) != _UNCOMPRESSED
        strips = [
            (self._store(s), len(s)) for s in self._strips(samples, photometric, turn, compress)
        ]
        width, height = turn.size_for((samples.shape[1], samples.shape[0]))
        has_extra = count in (2, 4) and photometric != _CMYK
        changes: dict[int, Value | None] = dict.fromkeys(_LAYOUT)
        changes |= {
            Tag.ImageWidth: (LONG, [width]),
            Tag.ImageLength: (LONG, [height]),
            Tag.BitsPerSample: (SHORT, [8 * samples.itemsize] * count),
            Tag.Compression: (SHORT, [_DEFLATE if compress else _UNCOMPRESSED]),
            Tag.PhotometricInterpretation: (SHORT, [photometric]),
            Tag.StripOffsets: (self._offset_type, [start for start, _ in strips]),
            Tag.SamplesPerPixel: (SHORT, [count]),
            Tag.RowsPerStrip: (LONG, [min(BAND_ROWS, height)]),
            Tag.StripByteCounts: (self._offset_type, [length for _, length in strips]),
            Tag.ExtraSamples: (SHORT, [self._extra]) if has_extra else None,
        }
        if compress and samples.dtype.kind != "f":
            changes[Tag.Predictor] = SHORT, [2]
        if Tag.SampleFormat in directory or samples.dtype.kind != "u":
            changes[Tag.SampleFormat] = SHORT, ["uif".index(samples.dtype.kind) + 1] * count
        tiff.overwrite(directory, Tag.PlanarConfiguration, 1)
        tiff.overwrite(directory, Tag.FillOrder, 1)
        tiff.overwrite(directory, Tag.Orientation, 1)
        return changes

    def _turn_thumbnail(
        self, directory: Directory, samples: Array, photometric: int, turn: Turn
    ) -> int:
        """Returns the offset of its new directory."""
        tiff = self._tiff
        if not any(offsets in directory for offsets, _ in _BLOCKS):
            replace_thumbnail(tiff, directory, turn)
            return tiff.append(tiff.table(directory, {}))
        side = max(tiff.number(directory, tag) for tag in (Tag.ImageWidth, Tag.ImageLength))
        scale = min(1, side / max(samples.shape[:2]))
        size = [max(1, round(length * scale)) for length in samples.shape[1::-1]]
        small = np.atleast_3d(cv2.resize(samples, size, interpolation=cv2.INTER_AREA))
        changes = self._replace_pixels(directory, small, photometric, turn)
        return tiff.append(tiff.table(directory, changes))

    def encode(self, turn: Turn) -> bytes:
        tiff, main = self._tiff, self._main
        samples, photometric = self._decode()
        if samples.shape[1::-1] != turn.stored_size:
            raise ValueError("its size is not what its tags say")
        self._free_old_pixels([main, *self._chained, *self._children])
        changes = self._changes | self._replace_pixels(main, samples, photometric, turn)
        if children := [
            self._turn_thumbnail(d, samples, photometric, turn) for d in self._children
        ]:
            changes[Tag.SubIFDs] = self._offset_type, children
        # From the last, since each new directory is copied with its link to the next.
        for before, directory in reversed(list(pairwise([main, *self._chained]))):
            tiff.relink(before.link, self._turn_thumbnail(directory, samples, photometric, turn))
        tiff.relink(tiff.first_link, tiff.append(tiff.table(main, changes)))
        return bytes(tiff.data)
