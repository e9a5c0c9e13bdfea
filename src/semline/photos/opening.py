"""Open a photo's file, within the limits of size, and report its faults by its name."""

import io
import struct
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pi_heif
from PIL import Image, PngImagePlugin, UnidentifiedImageError

from semline.core.errors import SemlineError, cause_of, memory_for
from semline.photos.jpeg_decoding import open_without_metadata
from semline.photos.jpeg_segments import APP1, START, read_segments

MAX_PIXELS = 260_000_000
JPEG_FORMATS = ("JPEG", "MPO")
_JPEG_PIXELS_PER_BYTE = 512  # a block of 64 takes at least a bit
# Other formats have no such bound, but only a blank picture comes near this one.
_SAMPLES_PER_BYTE, _ALWAYS_ALLOWED_SAMPLES = 4096, 64_000_000

pi_heif.register_heif_opener()
# Pillow's own limit is below what phones now take.
if Image.MAX_IMAGE_PIXELS is not None:
    Image.MAX_IMAGE_PIXELS = max(Image.MAX_IMAGE_PIXELS, MAX_PIXELS)
PngImagePlugin.MAX_TEXT_CHUNK = PngImagePlugin.MAX_TEXT_MEMORY  # editors write megabytes of XMP
# Pillow's remarks on odd tags name no file. `catch_warnings` is not safe among threads.
warnings.filterwarnings("ignore", category=UserWarning, module=r"PIL\.(Tiff|Jpeg)ImagePlugin")
warnings.filterwarnings("ignore", category=Image.DecompressionBombWarning)

# Pillow reports a file's faults with all of these. Only the first kind says so in words.
_EXPLAINED_FAULTS = (OSError, ValueError, SyntaxError, EOFError, RuntimeError)
FAULTS = (*_EXPLAINED_FAULTS, struct.error, LookupError, TypeError, ArithmeticError)


@contextmanager
def decoding(name: object) -> Iterator[None]:
    """Around a decoder, and no more: what fails is reported as a fault of the image `name`."""
    try:
        with memory_for(name):
            yield
    except UnidentifiedImageError as error:
        raise SemlineError(f"{name}: not an image, or a damaged one") from error
    except Image.DecompressionBombError as error:
        limit = f"the limit of {MAX_PIXELS // 10**6} megapixels"
        raise SemlineError(f"{name}: larger than {limit}") from error
    except _EXPLAINED_FAULTS as error:
        raise SemlineError(f"{name}: {cause_of(error)}") from error
    except FAULTS as error:
        raise SemlineError(f"{name}: the image is damaged: {cause_of(error)}") from error


def open_image(file: Path | bytes) -> Image.Image:
    """As `Image.open`, but a JPEG whose metadata Pillow cannot parse is still a photo."""
    try:
        return Image.open(file if isinstance(file, Path) else io.BytesIO(file))
    except FAULTS as fault:
        with file.open("rb") if isinstance(file, Path) else io.BytesIO(file) as stream:
            if stream.read(len(START)) != START:
                raise
            content = START + stream.read()
        try:
            image = open_without_metadata(content)
        except FAULTS:
            raise fault from None
    tags = [s.payload for s in read_segments(content)[0] if s.is_a(APP1, b"Exif\0\0")]
    image.info["exif"] = tags[0] if tags else b""
    return image


def _check_size(image: Image.Image, path: Path) -> None:
    """Decoders fill in whatever a header promises, at the full cost in time and memory."""
    pixels = image.width * image.height
    if pixels > MAX_PIXELS:
        raise Image.DecompressionBombError
    if not path.is_file():  # a pipe has no size
        return
    file_size = path.stat().st_size
    if image.format in JPEG_FORMATS:
        most = file_size * _JPEG_PIXELS_PER_BYTE
    else:
        most = max(file_size * _SAMPLES_PER_BYTE, _ALWAYS_ALLOWED_SAMPLES) // len(image.getbands())
    if pixels > most:
        claim = f"{image.width} x {image.height} pixels"
        raise OSError(f"claims {claim}, too many for a photo of {file_size} bytes")


@contextmanager
def opened(path: Path) -> Iterator[Image.Image]:
    """The file as a lazy Pillow image. Whatever fails in the block is reported with its name."""
    with decoding(path):
        if path.is_file() and not path.stat().st_size:
            raise SemlineError(f"{path}: the file is empty")
        with open_image(path) as image:
            _check_size(image, path)
            yield image
