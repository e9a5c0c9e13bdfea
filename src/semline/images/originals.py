"""A photo at full resolution and depth, and a way to save new pixels in its format."""

import io
import re
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from PIL import ExifTags, Image, JpegImagePlugin

from semline.base.arrays import Array
from semline.base.errors import SemlineError, cause_of
from semline.images.reading import opened, orientation_of, uprighting

_Tag = ExifTags.Base
_SAVED_AS = {"MPO": "JPEG", "HEIF": "JPEG"}
_DIRECT_MODES = ("L", "LA", "RGB", "RGBA", "CMYK")
_XMP_ORIENTATION = re.compile(rb'(tiff:Orientation(?:="|>))\d')
# Tags that describe how a TIFF's old pixels were laid out, or point at other pixels.
_TIFF_LAYOUT = {*range(254, 267), 273, *range(277, 282), 284, 317, 320, *range(322, 326), 330}
_TIFF_LAYOUT |= {338, 339, 340, 341, 347, *range(512, 533), 37724}


@dataclass(frozen=True)
class Original:
    pixels: Array  # upright, [H, W] or [H, W, channels]
    format: str
    is_cmyk: bool
    exif: Image.Exif
    options: dict[str, Any]  # for Pillow's `save`


def _swap_red_and_blue(pixels: Array) -> Array:
    if pixels.ndim == 2:
        return pixels
    return cv2.cvtColor(pixels, cv2.COLOR_BGR2RGB if pixels.shape[2] == 3 else cv2.COLOR_BGRA2RGBA)


def _upright(pixels: Array, orientation: int) -> Array:
    """With OpenCV, which turns a large photo several times faster than numpy."""
    transpose, flip_rows, flip_columns = uprighting(orientation)
    pixels = cv2.transpose(pixels) if transpose else pixels
    pixels = cv2.flip(pixels, 0) if flip_rows else pixels
    return cv2.flip(pixels, 1) if flip_columns else pixels


def _is_deep(image: Image.Image, content: bytes) -> bool:
    if image.format == "PNG":
        return content[24] == 16  # the bit depth in the header
    return image.format == "TIFF" and np.max(image.getexif().get(_Tag.BitsPerSample, 1)) > 8


def _pixels(image: Image.Image, content: bytes) -> Array:
    if _is_deep(image, content):  # Pillow would drop the low byte of 16-bit colour
        decoded = cv2.imdecode(np.frombuffer(content, np.uint8), cv2.IMREAD_UNCHANGED)
        if decoded is None or image.mode == "CMYK":
            raise OSError("cannot keep the bit depth of this kind of image")
        # Like Pillow, OpenCV turns a TIFF as it decodes.
        return _upright(_swap_red_and_blue(decoded), orientation_of(image))
    orientation = orientation_of(image)
    if isinstance(image, JpegImagePlugin.JpegImageFile) and image.mode == "RGB":
        # Straight into an array: copying out of Pillow takes as long as decoding.
        flags = cv2.IMREAD_COLOR_RGB | cv2.IMREAD_IGNORE_ORIENTATION
        if (decoded := cv2.imdecode(np.frombuffer(content, np.uint8), flags)) is None:
            raise OSError("the JPEG is damaged")
        return _upright(decoded, orientation)
    if image.format == "HEIF":
        image = image.convert("RGB")
    elif image.mode not in _DIRECT_MODES or "transparency" in image.info:
        image = image.convert(
            "RGBA" if image.has_transparency_data else "L" if image.mode == "1" else "RGB"
        )
    return _upright(np.asarray(image), orientation)


def _save_options(image: Image.Image, content: bytes) -> dict[str, Any]:
    options = {
        key: image.info[key] for key in ("icc_profile", "dpi", "comment") if image.info.get(key)
    }
    if xmp := image.info.get("xmp"):
        options["xmp"] = _XMP_ORIENTATION.sub(rb"\g<1>1", xmp)
    if isinstance(image, JpegImagePlugin.JpegImageFile):  # as fine as the original, and no finer
        return options | {
            "qtables": image.quantization,
            "subsampling": JpegImagePlugin.get_sampling(image),
        }
    return options | {
        "quality": 95,
        "lossless": image.format == "WEBP" and b"VP8L" in content[:4096],
        "compressed": image.info.get("compression", "raw") != "raw",
    }


def has_several_frames(path: Path) -> bool:
    """Whether it is an animation or has pages. A camera's previews and depth maps do not count."""
    with opened(path) as image:
        return image.format not in _SAVED_AS and getattr(image, "is_animated", False)


def read_original(path: Path) -> Original:
    with opened(path) as image:
        content = path.read_bytes()
        exif = Image.Exif()
        exif.load(image.getexif().tobytes())  # a copy that outlives the file
        kind = _SAVED_AS.get(str(image.format), str(image.format))
        options = _save_options(image, content)
        return Original(_pixels(image, content), kind, image.mode == "CMYK", exif, options)


def _encode_tiff(original: Original, pixels: Array) -> bytes:
    """EXIF data is itself a TIFF directory, so describing the pixels in it makes the file.

    No library at hand writes 16-bit colour together with the camera's tags.
    """
    tags, (height, width, channels) = original.exif, np.atleast_3d(pixels).shape
    for tag in _TIFF_LAYOUT & set(tags):
        del tags[tag]
    tags.endian = "<"
    data = pixels.astype(pixels.dtype.newbyteorder("<"), copy=False).tobytes()
    data = zlib.compress(data, 1) if original.options["compressed"] else data
    tags.update(
        {
            _Tag.ImageWidth: width,
            _Tag.ImageLength: height,
            _Tag.BitsPerSample: (8 * pixels.itemsize,) * channels,
            _Tag.Compression: 8 if original.options["compressed"] else 1,
            _Tag.PhotometricInterpretation: 5 if original.is_cmyk else 2 if channels > 2 else 1,
            _Tag.StripOffsets: 0,  # Pillow adds the directory's length
            _Tag.SamplesPerPixel: channels,
            _Tag.RowsPerStrip: height,
            _Tag.StripByteCounts: len(data),
            _Tag.SampleFormat: ("uif".index(pixels.dtype.kind) + 1,) * channels,
        }
    )
    if channels in (2, 4) and not original.is_cmyk:
        tags[_Tag.ExtraSamples] = 2
    if "xmp" in original.options:
        tags[_Tag.XMLPacket] = original.options["xmp"]
    return tags.tobytes().removeprefix(b"Exif\0\0") + data


def _encode_png(original: Original, pixels: Array) -> bytes:
    extras = {
        cv2.IMAGE_METADATA_EXIF: original.exif
        and original.exif.tobytes().removeprefix(b"Exif\0\0"),
        cv2.IMAGE_METADATA_ICCP: original.options.get("icc_profile"),
        cv2.IMAGE_METADATA_XMP: original.options.get("xmp"),
    }
    kept = {kind: np.frombuffer(value, np.uint8) for kind, value in extras.items() if value}
    _, encoded = cv2.imencodeWithMetadata(
        ".png", _swap_red_and_blue(pixels), list(kept), list(kept.values())
    )
    return encoded.tobytes()


def _as_image(original: Original) -> Image.Image:
    pixels, size = original.pixels, original.pixels.shape[1::-1]
    if original.is_cmyk:
        return Image.frombuffer("CMYK", size, pixels)
    if original.format == "JPEG" and pixels.shape[2:] == (3,):
        # Pillow shares four-channel memory, but copies three channels slowly.
        return Image.frombuffer("RGBX", size, cv2.cvtColor(pixels, cv2.COLOR_RGB2RGBA))
    return Image.fromarray(pixels)


def encode(original: Original, name: Path) -> bytes:
    """The pixels as a file of the photo's format, with its metadata. `name` is for errors."""
    exif, pixels = original.exif, original.pixels
    height, width = pixels.shape[:2]
    if _Tag.Orientation in exif:
        exif[_Tag.Orientation] = 1
    sizes = {_Tag.ImageWidth: width, _Tag.ImageLength: height}
    sizes |= {_Tag.ExifImageWidth: width, _Tag.ExifImageHeight: height}
    for directory in (exif, exif.get_ifd(ExifTags.IFD.Exif) if ExifTags.IFD.Exif in exif else {}):
        directory.update({tag: size for tag, size in sizes.items() if tag in directory})
    try:
        if original.format == "TIFF":
            return _encode_tiff(original, pixels)
        if pixels.dtype == np.uint16:
            return _encode_png(original, pixels)
        image = _as_image(original)
        buffer = io.BytesIO()
        image.save(
            buffer, original.format, **original.options, exif=exif.tobytes() if exif else b""
        )
    except (OSError, ValueError, KeyError, cv2.error) as error:
        raise SemlineError(
            f"{name}: cannot save it as {original.format}: {cause_of(error)}"
        ) from error
    return buffer.getvalue()
