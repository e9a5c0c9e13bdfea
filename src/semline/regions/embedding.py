"""Embed each patch of a photo in the space of words, with no torch."""

import zlib
from pathlib import Path

import numpy as np
from PIL import Image

from semline.core.arrays import Array
from semline.core.errors import SemlineError
from semline.core.onnx_sessions import open_session

_PATCH = 16  # pixels
_GZIP = 31  # zlib's code for that container


def to_patches(pixels: Array, count: int) -> Array:
    """The picture resized to about `count` whole patches, in its own proportions."""
    height, width = pixels.shape[:2]
    rows = int(np.clip(round((count * height / width) ** 0.5), 1, count))
    columns = round(count / rows)
    size = (columns * _PATCH, rows * _PATCH)
    return np.asarray(Image.fromarray(pixels).resize(size, Image.Resampling.BICUBIC))


def pack_graph(graph: bytes) -> bytes:
    """As gzip. Quantised weights do not repeat, so a search for repeats makes the file larger."""
    packer = zlib.compressobj(wbits=_GZIP, memLevel=9, strategy=zlib.Z_HUFFMAN_ONLY)
    return packer.compress(graph) + packer.flush()


class Embedder:
    def __init__(self, path: Path, patches: int) -> None:
        try:
            graph = zlib.decompress(path.read_bytes(), _GZIP)
        except (OSError, zlib.error) as error:
            raise SemlineError(f"{path}: is missing or damaged") from error
        self.session, self.patches = open_session(graph, path), patches

    def __call__(self, pixels: Array) -> tuple[Array, Array]:
        """Unit embeddings: [h, w, C] of the patches, zero for a register, and [C] of the photo."""
        resized = to_patches(pixels, self.patches)
        patches, photo = self.session.run(None, {"image": resized[None]})
        return patches.reshape(len(resized) // _PATCH, -1, len(photo)), photo
