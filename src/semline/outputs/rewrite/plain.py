"""GIF, BMP and PPM, which have little room for metadata."""

import io
import re
from collections.abc import Iterator

import numpy as np
from PIL import Image

from semline.outputs.rewrite.metadata.known_blocks import GIF_EXTENSIONS, drop_unknown
from semline.outputs.rewrite.metadata.turn import Turn
from semline.outputs.rewrite.metadata.xmp import patch_xmp
from semline.outputs.rewrite.pixels import decode_16_bit, to_image, turn_bits, turn_samples

_SRGB_NAMES = (b"BGRs", b" niW", bytes(4))
_GIF_HEADER, _GIF_IMAGE, _GIF_EXTENSION, _GIF_FRAME_CONTROL = 13, 0x2C, 0x21, 0xF9
_GIF_XMP = b"!\xff\x0bXMP DataXMP"


def _palette_length(flags: int) -> int:
    return 3 * 2 ** (flags % 8 + 1) if flags & 0x80 else 0


def _gif_extensions(content: bytes) -> Iterator[bytes]:
    """Comments, XMP, a colour profile and the like."""
    position = _GIF_HEADER + _palette_length(content[10])
    while position < len(content) and content[position] in (_GIF_IMAGE, _GIF_EXTENSION):
        start, is_image = position, content[position] == _GIF_IMAGE
        position += 11 + _palette_length(content[start + 9]) if is_image else 2
        while position < len(content) and content[position]:
            position += 1 + content[position]
        position += 1
        if not is_image and position <= len(content) and content[start + 1] != _GIF_FRAME_CONTROL:
            yield content[start:position]


def _turn_with_pillow(image: Image.Image, turn: Turn) -> bytes:
    if image.mode == "1":
        result = Image.frombytes("1", turn.size, b"".join(map(bytes, turn_bits(image, turn))))
    elif image.has_transparency_data:
        turned = turn_samples(np.asarray(image.convert("RGBA")), turn, "straight alpha")
        turned[turned[..., 3] < 128] = 0  # a GIF's pixel is either seen or not
        result = to_image(turned)
    else:
        samples = np.asarray(image.convert("L" if image.mode == "L" else "RGB"))
        result = to_image(turn_samples(samples, turn))
    options = {"dpi": image.info["dpi"]} if "dpi" in image.info else {}
    result.save(buffer := io.BytesIO(), image.format, **options)
    return buffer.getvalue()


class Gif:
    def __init__(self, content: bytes) -> None:
        self._image = Image.open(io.BytesIO(content))
        self._extensions = list(_gif_extensions(content))
        self.packets = [block for block in self._extensions if block.startswith(_GIF_XMP)]
        self.has_frames = bool(getattr(self._image, "is_animated", False))

    def patch(self, turn: Turn) -> None:
        for number, block in enumerate(self._extensions):
            if block.startswith(_GIF_XMP):  # its padding leads a reader out from any length
                self._extensions[number] = patch_xmp(block, turn)
            elif not GIF_EXTENSIONS.match(block):
                drop_unknown("extension", turn)

    def encode(self, turn: Turn) -> bytes:
        encoded = _turn_with_pillow(self._image, turn)
        start = _GIF_HEADER + _palette_length(encoded[10])
        return b"".join([b"GIF89a", encoded[6:start], *self._extensions, encoded[start:]])


class _WithoutXmp:
    def __init__(self, content: bytes) -> None:
        self._content, self._image = content, Image.open(io.BytesIO(content))
        self.packets: list[bytes] = []
        self.has_frames = False


class Bmp(_WithoutXmp):
    def patch(self, turn: Turn) -> None:
        header_length = int.from_bytes(self._content[14:18], "little")
        if header_length >= 108 and self._content[70:74] not in _SRGB_NAMES:
            turn.drop("colour profile")
        if self._image.has_transparency_data:
            turn.drop("transparency")

    def encode(self, turn: Turn) -> bytes:
        return _turn_with_pillow(self._image, turn)


class Netpbm(_WithoutXmp):
    def patch(self, turn: Turn) -> None:
        """Comments are all the metadata that it has."""

    def encode(self, turn: Turn) -> bytes:
        image = self._image
        header = self._content[: image.tile[0].offset]
        comments = b"".join(line + b"\n" for line in re.findall(rb"#[^\r\n]*", header))
        if image.mode == "1":
            return b"P4\n" + comments + _turn_with_pillow(image, turn).removeprefix(b"P4\n")
        highest = int(re.sub(rb"#[^\r\n]*", b" ", header).split()[3])
        if highest > 255:
            samples = decode_16_bit(self._content)
        else:
            samples, highest = np.asarray(image.convert(Image.getmodebase(image.mode))), 255
        turned = np.minimum(turn_samples(samples, turn), highest)
        kind = b"P6" if turned.shape[2] == 3 else b"P5"
        head = b"%s\n%s%d %d\n%d\n" % (kind, comments, *turn.size, highest)
        return head + turned.astype(turned.dtype.newbyteorder(">")).tobytes()
