"""A TIFF's samples as they are stored, from decoders that are shown altered tags."""

import io

import numpy as np
from PIL import Image
from PIL.ExifTags import Base as Tag

from semline.core.arrays import Array
from semline.outputs.rewrite.metadata.directories import SHORT, Directory, Tiff, Value
from semline.outputs.rewrite.pixels import decode_16_bit

GREY, RGB, CMYK, YCBCR, LAB = 1, 2, 5, 6, 8  # photometric interpretations
PREMULTIPLIED, STRAIGHT = 1, 2
BLOCKS = ((Tag.StripOffsets, Tag.StripByteCounts), (Tag.TileOffsets, Tag.TileByteCounts))
LAB_SIGNS = np.array([0, 128, 128], np.uint8)  # signed values would wrap around as they are mixed
_DIRECT_MODES = ("L", "LA", "RGB", "RGBA", "CMYK", "LAB")


def _with_tags(original: Tiff, main: Directory, changes: dict[int, Value | None]) -> bytearray:
    """A copy for a decoder. They turn what they read, unless the orientation is taken out."""
    tiff = Tiff(bytes(original.data))
    table = tiff.table(main, {Tag.XMLPacket: None, Tag.Orientation: None, **changes})
    tiff.relink(tiff.first_link, tiff.append(table))
    return tiff.data


def _decode_planes(tiff: Tiff, main: Directory) -> Array:
    """Each as a grey picture, since OpenCV takes deep planes for interleaved samples."""
    count, planes = tiff.number(main, Tag.SamplesPerPixel), []
    for plane in range(min(count, 4)):
        changes: dict[int, Value | None] = {Tag.ExtraSamples: None}
        for tag in (Tag.SamplesPerPixel, Tag.PlanarConfiguration, Tag.PhotometricInterpretation):
            changes[tag] = SHORT, [1]
        for tag in (Tag.BitsPerSample, Tag.SampleFormat):
            changes[tag] = SHORT, [tiff.number(main, tag, 1)]
        for tag in (tag for tags in BLOCKS for tag in tags if tag in main):
            values = np.array_split(tiff.numbers(main, tag), count)[plane].tolist()
            changes[tag] = tiff.offset_type, values
        planes.append(decode_16_bit(_with_tags(tiff, main, changes)))
    return np.dstack(planes)


def decode_samples(tiff: Tiff, main: Directory) -> tuple[Array, int]:
    """The samples, which are booleans if they have 1 bit, and their photometric interpretation."""
    photometric = tiff.number(main, Tag.PhotometricInterpretation)
    bits = max(tiff.numbers(main, Tag.BitsPerSample), default=1)
    is_bilevel = bits == 1 and tiff.number(main, Tag.SamplesPerPixel, 1) == 1
    changes: dict[int, Value | None] = {
        Tag.PhotometricInterpretation: (SHORT, [GREY if is_bilevel else photometric])
    }
    if len(tiff.numbers(main, Tag.ExtraSamples)) == 1 and photometric != CMYK:
        changes[Tag.ExtraSamples] = SHORT, [STRAIGHT]  # which decoders leave as it is
    if bits > 8:
        if tiff.number(main, Tag.PlanarConfiguration) == 2:
            return _decode_planes(tiff, main), photometric
        if photometric == CMYK:  # OpenCV reads four deep channels only as RGBA
            changes[Tag.PhotometricInterpretation] = SHORT, [RGB]
            changes[Tag.ExtraSamples] = SHORT, [STRAIGHT]
        return decode_16_bit(_with_tags(tiff, main, changes)), photometric
    with Image.open(io.BytesIO(_with_tags(tiff, main, changes))) as image:
        if is_bilevel:
            return np.atleast_3d(np.asarray(image)), photometric
        if image.mode in _DIRECT_MODES and photometric != YCBCR:
            samples = np.atleast_3d(np.asarray(image))
            return samples ^ LAB_SIGNS if photometric == LAB else samples, photometric or GREY
        mode = "RGBA" if image.has_transparency_data else "L" if photometric <= GREY else "RGB"
        return np.atleast_3d(np.asarray(image.convert(mode))), GREY if mode == "L" else RGB
