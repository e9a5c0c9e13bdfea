"""Choose a file's container by its content, and say when it must not be turned."""

import struct
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Protocol

from semline.outputs.rewrite.heif import Avif, Heic
from semline.outputs.rewrite.jpeg import Jpeg
from semline.outputs.rewrite.metadata.turn import Turn
from semline.outputs.rewrite.metadata.xmp import is_panorama
from semline.outputs.rewrite.plain import Bmp, Gif, Netpbm
from semline.outputs.rewrite.png import Png
from semline.outputs.rewrite.tiff import TiffFile
from semline.outputs.rewrite.webp import WebP
from semline.photos.opening import open_image, opened


class Container(Protocol):
    packets: list[bytes]  # of XMP
    has_frames: bool

    def patch(self, turn: Turn) -> None:
        """Patch the metadata and note what is dropped. A dry run goes this far."""

    def encode(self, turn: Turn) -> bytes:
        """After `patch`: the whole file, with turned pixels."""


# By Pillow's name for the format.
_CONTAINERS: dict[str | None, Callable[[bytes], Container]] = {
    "JPEG": Jpeg,
    "MPO": Jpeg,
    "PNG": Png,
    "TIFF": TiffFile,
    "WEBP": WebP,
    "HEIF": Heic,
    "AVIF": Avif,
    "GIF": Gif,
    "BMP": Bmp,
    "PPM": Netpbm,
}


class CannotTurn(Exception):
    """The file is sound as a picture, but turning it would spoil it. The message says why."""


@contextmanager
def parsing() -> Iterator[None]:
    try:
        yield
    except (ValueError, LookupError, struct.error, zlib.error) as error:
        raise CannotTurn("has a damaged structure, so rewriting it could lose data") from error


def encode_checked(container: Container, turn: Turn) -> bytes:
    """A file whose own structure lied to us must not pass for a photo."""
    content = container.encode(turn)
    with open_image(content) as image:
        if image.size != turn.size:
            raise ValueError("its structure is damaged")
    return content


def open_container(path: Path) -> Container:
    with opened(path) as image:
        kind, content = image.format, path.read_bytes()
        if kind not in _CONTAINERS:
            raise CannotTurn(f"is a {kind} file, which cannot be rewritten")
        with parsing():
            container = _CONTAINERS[kind](content)
    if isinstance(container, TiffFile) and container.is_raw:
        raise CannotTurn("is a RAW file inside, which only a RAW developer can turn")
    if isinstance(container, TiffFile) and container.is_map:
        raise CannotTurn("is tied to map coordinates, which a turn would make wrong")
    if container.has_frames:
        raise CannotTurn("has several frames, which levelling would lose")
    if any(map(is_panorama, container.packets)):
        raise CannotTurn("is a 360-degree panorama, which a flat turn would tear")
    return container
