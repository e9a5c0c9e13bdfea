"""The forms in which a caller may hand over an image, brought down to those that we read."""

import sys
from collections.abc import Iterable
from types import SimpleNamespace
from typing import Any, Protocol, TypeAlias

import numpy as np

from semline.core.arrays import Array
from semline.core.errors import SemlineError
from semline.photos.opening import decoding

_BYTES = bytes | bytearray | memoryview
_CHANNELS = (1, 3, 4)


class Readable(Protocol):
    def read(self) -> bytes: ...


class TorchTensor(Protocol):  # the base install cannot import the real one
    def numpy(self) -> Array: ...


Foreign: TypeAlias = bytes | bytearray | memoryview | Readable | TorchTensor


class FileInMemory(bytes):
    """A file's content. It answers what reading asks of a Path, so both go the same way."""

    name: str

    def __new__(cls, content: bytes, name: str = "") -> "FileInMemory":
        file = super().__new__(cls, content)
        file.name = name or "the image in memory"
        return file

    def __str__(self) -> str:
        return self.name

    def is_file(self) -> bool:
        return True

    def stat(self) -> SimpleNamespace:
        return SimpleNamespace(st_size=len(self))

    def read_bytes(self) -> bytes:
        return self


def _is_tensor(source: object) -> bool:
    torch = sys.modules.get("torch")  # whoever has a tensor has imported it
    return torch is not None and isinstance(source, torch.Tensor)


def _from_tensor(image: Any) -> Array:
    if image.ndim != 3 or len(image) not in _CHANNELS:
        shape = tuple(image.shape)
        raise SemlineError(f"an image tensor has shape (3, height, width), not {shape}")
    image = image.float() if image.is_floating_point() else image  # numpy has no bf16
    return image.permute(1, 2, 0).numpy(force=True)


def _from_stream(stream: Any) -> FileInMemory:
    name = getattr(stream, "name", None)
    name = name if isinstance(name, str) else "the file object"
    with decoding(name):
        if not isinstance(stream.read(0), bytes):
            raise SemlineError(f'{name}: is open as text; open it with "rb"')
        if hasattr(stream, "seekable") and stream.seekable():
            stream.seek(0)  # as Pillow does: one that was just written to is at its end
        return FileInMemory(stream.read(), name)


def rereadable(source: Any) -> Any:
    """Bytes and file objects as a `FileInMemory`, a tensor as an array, and the rest as it is."""
    if isinstance(source, _BYTES) and not isinstance(source, FileInMemory):
        return FileInMemory(bytes(source))
    if hasattr(source, "read"):
        return _from_stream(source)
    return _from_tensor(source) if _is_tensor(source) else source


def is_one(source: Any) -> bool:
    """Whether it is one image, and not several, though both can be iterated over."""
    if isinstance(source, np.ndarray):
        is_image = source.ndim < 3 or (source.ndim == 3 and source.shape[2] <= max(_CHANNELS))
        return is_image and source.dtype.kind not in "OSU"
    if _is_tensor(source):
        return bool(source.ndim < 4)
    is_file = isinstance(source, _BYTES) or hasattr(source, "read")
    return is_file or not isinstance(source, Iterable)
