"""Open a photo as upright 8-bit RGB, decoding no more of it than the job needs."""

import io
import os
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeAlias, cast

import numpy as np
from PIL import ExifTags, Image

from semline.core.arrays import Array
from semline.core.errors import SemlineError
from semline.photos.heif_items import clean_aperture
from semline.photos.jpeg_decoding import decode_jpeg
from semline.photos.opening import FAULTS, JPEG_FORMATS, decoding, opened
from semline.photos.sources import FileInMemory, Foreign, rereadable

# For each EXIF orientation: transpose, then flip top to bottom, then flip left to right.
_UPRIGHTING = {
    2: (False, False, True),
    3: (False, True, True),
    4: (False, True, False),
    5: (True, False, False),
    6: (True, False, True),
    7: (True, True, True),
    8: (True, True, False),
}


@dataclass(frozen=True)
class Picture:
    """Upright RGB pixels, perhaps resized, and the size of the upright original."""

    pixels: Array
    width: int
    height: int
    focal_35mm: float | None = None  # the lens's length in mm, were the frame's diagonal 43.3 mm
    orientation: int = 1  # the EXIF turn from the file's own pixels to upright ones


Source: TypeAlias = str | os.PathLike[str] | Image.Image | Array | Picture | Foreign


def _from_array(pixels: Array) -> Image.Image:
    if pixels.ndim == 3 and pixels.shape[2] == 1:
        pixels = pixels[..., 0]
    if not pixels.size or pixels.ndim not in (2, 3) or pixels.shape[2:] not in ((), (3,), (4,)):
        raise SemlineError(f"an image array has shape (height, width, 3), not {pixels.shape}")
    if pixels.dtype == np.uint16:
        pixels = (pixels >> 8).astype(np.uint8)
    elif pixels.dtype.kind == "f" and pixels.min() >= 0 and pixels.max() <= 1:
        pixels = (pixels * 255).round().astype(np.uint8)
    elif pixels.dtype != np.uint8:
        raise SemlineError(f"an image array is uint8, uint16 or 0 to 1 floats, not {pixels.dtype}")
    return Image.fromarray(pixels)


def _orientation_tag(image: Image.Image) -> int:
    with suppress(*FAULTS):  # damaged tags are no reason to refuse the pixels
        tag = image.getexif().get(ExifTags.Base.Orientation)
        return int(tag) if tag in _UPRIGHTING else 1
    return 1


def orientation_of(image: Image.Image) -> int:
    """The EXIF turn that the decoded pixels still need."""
    if image.format == "TIFF":
        image.load()  # Pillow turns a TIFF while it decodes, and then drops the tag
    return _orientation_tag(image)


def _focal_35mm(image: Image.Image) -> float | None:
    with suppress(*FAULTS):
        focal = image.getexif().get_ifd(ExifTags.IFD.Exif).get(ExifTags.Base.FocalLengthIn35mmFilm)
        return float(focal) if isinstance(focal, int) and focal > 0 else None
    return None


def uprighting(orientation: int) -> tuple[bool, bool, bool]:
    return _UPRIGHTING.get(orientation, (False, False, False))


def upright(pixels: Array, orientation: int) -> Array:
    transpose, flip_rows, flip_columns = uprighting(orientation)
    pixels = pixels.swapaxes(0, 1) if transpose else pixels
    return np.ascontiguousarray(pixels[:: -1 if flip_rows else 1, :: -1 if flip_columns else 1])


def _resizable(image: Image.Image) -> Image.Image:
    """The image in a mode with 8 bits a channel that can be interpolated."""
    if image.mode.startswith("I") or image.mode == "F":
        values = np.asarray(image)
        white = 1 if image.mode == "F" and values.max() <= 1 else 65535
        if image.mode.startswith("I;16"):
            return Image.fromarray((values >> 8).astype(np.uint8))
        return Image.fromarray((values * (255 / max(white, values.max()))).clip(0).astype(np.uint8))
    if image.has_transparency_data:
        return image if image.mode in ("RGBA", "LA") else image.convert("RGBA")
    return image if image.mode in ("RGB", "L", "CMYK") else image.convert("RGB")


def _to_rgb(image: Image.Image, profile: bytes | None) -> Image.Image:
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    elif image.mode == "CMYK" and profile:  # inks mean little without their profile
        from PIL import ImageCms

        srgb = ImageCms.createProfile("sRGB")
        try:
            image = (
                ImageCms.profileToProfile(image, io.BytesIO(profile), srgb, outputMode="RGB")
                or image
            )
        except ImageCms.PyCMSError as error:
            raise OSError("its CMYK colour profile is damaged") from error
    return image if image.mode == "RGB" else image.convert("RGB")


def _shown_box(image: Image.Image, path: Path | None) -> tuple[int, int, int, int]:
    """Pillow ignores an AVIF's crop. HEIF's decoder applies it."""
    if path and image.format == "AVIF":
        return clean_aperture(path.read_bytes(), image.size)
    return 0, 0, *image.size


def _decode_reduced(
    image: Image.Image, path: Path, size: tuple[int, int], strict: bool
) -> tuple[Image.Image, tuple[float, float, float, float] | None]:
    """No more of a file than `size` needs, and the part of that which is the picture."""
    if image.format not in JPEG_FORMATS:
        shown = _shown_box(image, path)
        return image if shown == (0, 0, *image.size) else image.crop(shown), None
    width = image.width
    drafted = image.draft(None, size)  # at 1/2, 1/4 or 1/8 scale
    box = drafted[1] if drafted else (0, 0, *image.size)
    if not strict:
        return image, box
    samples = decode_jpeg(path.read_bytes(), reduction=round(width / box[2]))
    layout = "RGBX" if image.mode == "RGB" else image.mode
    return Image.frombytes(image.mode, image.size, samples, "raw", layout), box


def _read(
    image: Image.Image,
    side: int,
    square: bool,
    path: Path | None = None,
    decoded: Image.Image | None = None,
    strict: bool = False,
) -> Picture:
    """Without a `path` the image is a caller's own, and must not be altered."""
    # HEIF and TIFF come upright from their decoders.
    stored = image.info.get("original_orientation") or _orientation_tag(image)
    focal, orientation = _focal_35mm(image), orientation_of(image)
    left, top, right, bottom = _shown_box(image, path)
    width, height = right - left, bottom - top
    shrink = min(1, side / max(width, height))
    size = (
        (side, side) if square else (max(1, round(width * shrink)), max(1, round(height * shrink)))
    )
    source, box = _decode_reduced(image, path, size, strict) if path else (decoded or image, None)
    resized = _resizable(source).resize(size, Image.Resampling.BILINEAR, box, reducing_gap=3)
    pixels = np.array(_to_rgb(resized, image.info.get("icc_profile")))
    if uprighting(orientation)[0]:
        width, height = height, width
    return Picture(upright(pixels, orientation), width, height, focal, stored)


def _name_of(image: Image.Image) -> str:
    return getattr(image, "filename", "") or "the PIL image"


def snapshot(source: Source) -> Source:
    """The image as it is now, whatever its owner does next: reuse a buffer, seek or close."""
    source = rereadable(source)
    if isinstance(source, np.ndarray):
        return source.copy()
    if isinstance(source, Image.Image):
        with decoding(_name_of(source)):
            orientation, copy = orientation_of(source), source.copy()
            with suppress(*FAULTS):
                copy.getexif()[ExifTags.Base.Orientation] = orientation
            return copy
    return source


def read_picture(
    source: Source, side: int, *, square: bool = False, strict: bool = False
) -> Picture:
    """Read a photo shrunk to fit within `side` pixels, or stretched to a square of that side.

    strict: refuse a JPEG file with corrupt data, which is otherwise read as well as it can be.
    """
    source = rereadable(source)
    if isinstance(source, Picture):
        return replace(source, pixels=read_picture(source.pixels, side, square=square).pixels)
    if isinstance(source, np.ndarray):
        source = _from_array(source)
    if isinstance(source, Image.Image):
        with decoding(_name_of(source)):
            return _read(source, side, square)
    if not isinstance(source, str | os.PathLike | FileInMemory):
        kinds = "a path, bytes, a file object, a PIL image, an array or a tensor"
        raise SemlineError(f"expected {kinds}, not {type(source).__name__}")
    file = cast(Path, source) if isinstance(source, FileInMemory) else Path(source)
    with opened(file) as image:
        return _read(image, side, square, file, strict=strict)


def read_decoded(path: Path, decoded: Image.Image, side: int) -> Picture:
    """Like `read_picture`, for a caller who has already decoded its pixels, at any scale."""
    with opened(path) as image:
        return _read(image, side, square=False, decoded=decoded)


def picture_size(path: Path) -> tuple[int, int]:
    """Upright width and height, from the header where the format allows."""
    with opened(path) as image:
        transposed = uprighting(orientation_of(image))[0]
        left, top, right, bottom = _shown_box(image, path)
        width, height = right - left, bottom - top
        return (height, width) if transposed else (width, height)
