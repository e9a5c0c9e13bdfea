"""A PNG keeps every chunk that does not depend on its old pixels."""

import io
import re
import struct
import zlib
from collections.abc import Callable, Iterator

import numpy as np
from PIL import Image

from semline.core.arrays import Array
from semline.outputs.rewrite.metadata import known_blocks
from semline.outputs.rewrite.metadata.exif import patch_exif
from semline.outputs.rewrite.metadata.photoshop import patch_resources
from semline.outputs.rewrite.metadata.turn import Turn
from semline.outputs.rewrite.metadata.xmp import patch_xmp
from semline.outputs.rewrite.pixels import decode_16_bit, map_bands, turn_bits

SIGNATURE = b"\x89PNG\r\n\x1a\n"
_HEADER = struct.Struct(">IIBB3x")
_COLOUR, _ALPHA, _PALETTE = 2, 4, 3  # colour types; the first two are bits
_OF_PALETTE, _OF_OLD_PIXELS = (b"PLTE", b"tRNS"), (b"hIST", b"iDOT")
_NAMES = {b"caBX": "its content credentials", b"gmAP": "gain map", b"gdAT": "gain map"}
_TEXTS = (b"tEXt", b"zTXt", b"iTXt")
_XMP = b"XML:com.adobe.xmp"
# ImageMagick writes these as hexadecimal text.
_PROFILES: dict[bytes, Callable[[bytes, Turn], bytes]] = {
    b"Raw profile type exif": patch_exif,
    b"Raw profile type APP1": patch_exif,
    b"Raw profile type xmp": patch_xmp,
    b"Raw profile type 8bim": patch_resources,
}
_LONGEST_TEXT = 2**27
_UP_FILTER = 2


def read_chunks(content: bytes) -> Iterator[tuple[bytes, bytes]]:
    position = len(SIGNATURE)
    while position + 12 <= len(content):
        length, kind = struct.unpack_from(">I4s", content, position)
        yield kind, content[position + 8 : position + 8 + length]
        position += length + 12
        if kind == b"IEND":
            return


def _chunk(kind: bytes, data: bytes) -> bytes:
    return struct.pack(">I4s", len(data), kind) + data + struct.pack(">I", zlib.crc32(kind + data))


def _read_text(kind: bytes, data: bytes) -> tuple[bytes, bytes, bool]:
    """What comes before the text, the text, and whether it is stored compressed."""
    layout = {b"tEXt": rb"[^\0]*\0()", b"zTXt": rb"[^\0]*\0(.)"}.get(kind)
    head = re.match(layout or rb"[^\0]*\0(.).[^\0]*\0[^\0]*\0", data, re.DOTALL)
    if head is None:
        return data, b"", False
    is_compressed = kind == b"zTXt" or head[1] == b"\1"
    text = data[head.end() :]
    if is_compressed:
        text = zlib.decompressobj().decompress(text, _LONGEST_TEXT)
    return head[0], text, is_compressed


def _patch_text(kind: bytes, data: bytes, turn: Turn) -> bytes:
    keyword = data.partition(b"\0")[0]
    if keyword != _XMP and keyword not in _PROFILES:
        return data
    head, text, is_compressed = _read_text(kind, data)
    if keyword == _XMP:
        new = patch_xmp(text, turn)
    elif profile := re.fullmatch(rb"(\n.*\n) *\d+\n([0-9a-fA-F\n]*)", text):
        block = _PROFILES[keyword](bytes.fromhex(profile[2].decode()), turn)
        new = b"%s%8d\n%s\n" % (profile[1], len(block), block.hex("\n", -36).encode())
    else:
        return data
    return data if new == text else head + (zlib.compress(new) if is_compressed else new)


def _filtered(band: Array) -> bytes:
    """Each row as its difference from the one above, but for a band's first."""
    rows = band.astype(band.dtype.newbyteorder(">")).view(np.uint8).reshape(len(band), -1)
    lines = np.full((len(rows), 1 + rows.shape[1]), _UP_FILTER, np.uint8)
    lines[0, 0], lines[0, 1:], lines[1:, 1:] = 0, rows[0], rows[1:] - rows[:-1]
    return lines.tobytes()


class Png:
    def __init__(self, content: bytes) -> None:
        self._content, self._chunks = content, list(read_chunks(content))
        self._trailer = content[len(SIGNATURE) + sum(len(data) + 12 for _, data in self._chunks) :]
        self._first = dict(reversed(self._chunks))
        _, _, self._depth, self._type = _HEADER.unpack(self._first[b"IHDR"])
        texts = [(k, data) for k, data in self._chunks if k in _TEXTS and data.startswith(_XMP)]
        self.packets = [_read_text(*text)[1] for text in texts]
        self.has_frames = b"acTL" in self._first

    def patch(self, turn: Turn) -> None:
        kept = []
        for kind, data in self._chunks:
            is_safe_to_copy = kind[3:].islower()
            is_known = kind in known_blocks.PNG_CHUNKS
            if kind == b"eXIf":
                data = patch_exif(data, turn)
            elif kind in _TEXTS:
                data = _patch_text(kind, data, turn)
            elif kind in known_blocks.PNG_PLACES:
                turn.drop(f"the alignment of its {kind.decode()} chunk")
            if is_known or is_safe_to_copy:
                kept.append((kind, data))
            else:  # the standard forbids copying it to other pixels
                turn.drop(_NAMES.get(kind, f"its {kind.decode('latin-1')} chunk"))
        self._chunks = kept
        if not known_blocks.is_padding(self._trailer):
            turn.drop(known_blocks.TRAILER)

    def _decode(self, has_colour: bool, has_alpha: bool) -> Array:
        if self._depth < 16:
            with Image.open(io.BytesIO(self._content)) as image:
                return np.asarray(image.convert(("RGB" if has_colour else "L") + "A" * has_alpha))
        # Without its other chunks, lest the decoder act on them.
        bare = [_chunk(k, data) for k, data in self._chunks if k in (b"IHDR", b"IDAT", b"IEND")]
        samples = decode_16_bit(b"".join([SIGNATURE, *bare]))
        if self._type == _ALPHA:
            return samples[..., [0, -1]]
        if has_alpha and not self._type & _ALPHA:
            is_seen = (samples != np.frombuffer(self._first[b"tRNS"], ">u2")).any(2, keepdims=True)
            return np.dstack([samples, is_seen * np.uint16(65535)])
        return samples

    def _in_new_samples(self, kind: bytes, data: bytes, channels: int) -> bytes:
        """For the chunks whose layout depends on the colour type and depth."""
        if kind == b"sBIT":
            return data.ljust(channels, bytes([max(8, self._depth)]))
        if kind == b"bKGD" and self._type == _PALETTE:
            return struct.pack(">3H", *self._first[b"PLTE"][3 * data[0] :][:3])
        if kind == b"bKGD" and self._depth < 8:
            return struct.pack(">H", int.from_bytes(data) * 255 // (2**self._depth - 1))
        return data

    def _turn_bilevel(self, turn: Turn) -> tuple[list[tuple[bytes, bytes]], list[bytes]]:
        """The chunks and the compressed rows. The bits may be a palette's indices."""
        with Image.open(io.BytesIO(self._content)) as image:
            bands = turn_bits(image, turn)
        rows = (np.pad(band, [(0, 0), (1, 0)]).tobytes() for band in bands)  # with no filter
        header = _HEADER.pack(*turn.size, 1, self._type)
        chunks = [(kind, header if kind == b"IHDR" else data) for kind, data in self._chunks]
        return chunks, [zlib.compress(b"".join(rows))]

    def _turn_expanded(self, turn: Turn) -> tuple[list[tuple[bytes, bytes]], list[bytes]]:
        """The chunks and the compressed rows, with at least 8 bits and no palette."""
        has_colour = bool(self._type & _COLOUR)
        has_alpha = bool(self._type & _ALPHA) or b"tRNS" in self._first
        samples = np.atleast_3d(self._decode(has_colour, has_alpha))
        compressor = zlib.compressobj(1)
        bands = map_bands(_filtered, samples, turn, "straight alpha" if has_alpha else "plain")
        stream = [*map(compressor.compress, bands), compressor.flush()]
        colour_type = _COLOUR * has_colour + _ALPHA * has_alpha
        header = _HEADER.pack(*turn.size, max(8, self._depth), colour_type)
        chunks = [
            (
                kind,
                header if kind == b"IHDR" else self._in_new_samples(kind, data, samples.shape[2]),
            )
            for kind, data in self._chunks
            if kind not in _OF_PALETTE
        ]
        return chunks, stream

    def encode(self, turn: Turn) -> bytes:
        chunks, stream = self._turn_bilevel(turn) if self._depth == 1 else self._turn_expanded(turn)
        parts = [SIGNATURE]
        for kind, data in chunks:
            if kind == b"IDAT":
                parts += [_chunk(kind, part) for part in stream if part]
                stream = []
            elif kind not in (*_OF_OLD_PIXELS, b"IEND"):
                parts.append(_chunk(kind, data))
        return b"".join([*parts, _chunk(b"IEND", b""), self._trailer])
