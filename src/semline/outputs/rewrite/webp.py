"""A WebP keeps every chunk but those of its old pixels, and stays lossless if it was."""

import io
import struct
from collections.abc import Iterator

import numpy as np
from PIL import Image

from semline.outputs.rewrite.metadata import known_blocks
from semline.outputs.rewrite.metadata.exif import patch_exif
from semline.outputs.rewrite.metadata.turn import Turn
from semline.outputs.rewrite.metadata.xmp import patch_xmp
from semline.outputs.rewrite.pixels import Channels, turn_samples

_PIXELS = (b"ALPH", b"VP8 ", b"VP8L")


def _end_of(content: bytes) -> int:
    return min(len(content), 8 + int.from_bytes(content[4:8], "little"))


def read_chunks(content: bytes) -> Iterator[tuple[bytes, bytes]]:
    position, end = 12, _end_of(content)
    while position + 8 <= end:
        kind, length = struct.unpack_from("<4sI", content, position)
        yield kind, content[position + 8 : position + 8 + length]
        position += 8 + length + length % 2


class WebP:
    def __init__(self, content: bytes) -> None:
        self._content, self._chunks = content, list(read_chunks(content))
        self._trailer = content[_end_of(content) :]
        self.packets = [data for kind, data in self._chunks if kind == b"XMP "]
        self.has_frames = any(kind == b"ANMF" for kind, _ in self._chunks)

    def patch(self, turn: Turn) -> None:
        for number, (kind, data) in enumerate(self._chunks):
            if kind == b"EXIF":
                self._chunks[number] = kind, patch_exif(data, turn)
            elif kind == b"XMP ":
                self._chunks[number] = kind, patch_xmp(data, turn)
            elif kind == b"C2PA":
                turn.drop(known_blocks.CREDENTIALS)
            elif kind not in known_blocks.WEBP_CHUNKS:
                known_blocks.drop_unknown(f"{kind.decode('latin-1')} chunk", turn)
        if not known_blocks.is_padding(self._trailer):
            turn.drop(known_blocks.TRAILER)

    def encode(self, turn: Turn) -> bytes:
        with Image.open(io.BytesIO(self._content)) as image:
            channels: Channels = "straight alpha" if image.mode == "RGBA" else "plain"
            turned = Image.fromarray(turn_samples(np.asarray(image), turn, channels))
        is_lossless = any(kind == b"VP8L" for kind, _ in self._chunks)
        buffer = io.BytesIO()
        # For lossless pixels, "quality" is only how hard the encoder tries.
        turned.save(buffer, "WEBP", lossless=is_lossless, quality=25 if is_lossless else 95)
        encoded = list(read_chunks(buffer.getvalue()))
        pixels, chunks = [chunk for chunk in encoded if chunk[0] in _PIXELS], []
        for kind, data in self._chunks:
            if kind == b"VP8X":
                sides = b"".join((side - 1).to_bytes(3, "little") for side in turn.size)
                chunks.append((kind, data[:4] + sides))
            elif kind in _PIXELS:
                chunks, pixels = chunks + pixels, []
            else:
                chunks.append((kind, data))
        body = b"".join(
            struct.pack("<4sI", kind, len(data)) + data + bytes(len(data) % 2)
            for kind, data in chunks
        )
        head = struct.pack("<4sI4s", b"RIFF", len(body) + 4, b"WEBP")
        return head + body + self._trailer
