"""Replace the previews inside a camera's own data, which show what has been cropped away."""

from collections.abc import Collection

from semline.outputs.rewrite.metadata.turn import Turn
from semline.photos.jpeg_decoding import open_without_metadata
from semline.photos.jpeg_segments import END, START, read_segments
from semline.photos.opening import FAULTS

_SIGNATURE = START + b"\xff"


def padded(jpeg: bytes, length: int) -> bytes:
    """Lengthened by fill bytes, which may come before any marker."""
    return jpeg.removesuffix(END).ljust(length - len(END), b"\xff") + END


def _size_of(jpeg: bytes) -> tuple[int, int] | None:
    try:
        return open_without_metadata(jpeg).size if jpeg.endswith(END) else None
    except FAULTS:
        return None


def replace_previews(block: bytes, turn: Turn, done: Collection[int] = ()) -> bytes:
    """Each JPEG keeps its place and length, so we need not know which tags point at it.

    done: the starts of those that are already new.
    """
    patched, start = bytearray(block), block.find(_SIGNATURE)
    while start >= 0:
        _, end = read_segments(block, start)
        if not (size := _size_of(block[start:end])):
            end = start + len(_SIGNATURE)
        elif start not in done and (thumbnail := turn.thumbnail(end - start, max(size))):
            patched[start:end] = padded(thumbnail[0], end - start)
        start = block.find(_SIGNATURE, end)
    return bytes(patched)
