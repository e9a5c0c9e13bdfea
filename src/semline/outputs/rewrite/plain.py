"""GIF, BMP and PPM, which have little room for metadata."""

import io
import re
from collections.abc import Iterator

import numpy as np
from PIL import Image

from semline.outputs.rewrite.metadata.turn import Turn
from semline.outputs.rewrite.pixels import decode_deep, turn_samples

_SRGB_NAMES = (b"BGRs", b" niW", bytes(4))
_GIF_HEADER, _GIF_IMAGE, _GIF_EXTENSION, _GIF_FRAME_CONTROL = 13, 0x2C, 0x21, 0xF9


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


class Plain:
    def __init__(self, content: bytes) -> None:
        self._content, self._image = content, Image.open(io.BytesIO(content))
        self.packets: list[bytes] = []
        self.has_frames = bool(getattr(self._image, "is_animated", False))

    def patch(self, turn: Turn) -> None:
        if self._image.format == "BMP":
            header_length = int.from_bytes(self._content[14:18], "little")
            if header_length >= 108 and self._content[70:74] not in _SRGB_NAMES:
                turn.drop("colour profile")
            if self._image.has_transparency_data:
                turn.drop("transparency")

    def _encode_netpbm(self, turn: Turn) -> bytes:
        header = self._content[: self._image.tile[0].offset]
        comments = b"".join(line + b"\n" for line in re.findall(rb"#[^\r\n]*", header))
        fields = re.sub(rb"#[^\r\n]*", b" ", header).split()
        highest = int(fields[3]) if len(fields) > 3 else 1
        if highest > 255:
            samples = decode_deep(self._content)
        else:
            samples, highest = (
                np.asarray(self._image.convert(Image.getmodebase(self._image.mode))),
                255,
            )
        turned = np.minimum(turn_samples(samples, turn), highest)
        kind = b"P6" if turned.shape[2] == 3 else b"P5"
        head = b"%s\n%s%d %d\n%d\n" % (kind, comments, *turn.size, highest)
        return head + turned.astype(turned.dtype.newbyteorder(">")).tobytes()

    def encode(self, turn: Turn) -> bytes:
        image = self._image
        if image.format == "PPM":
            return self._encode_netpbm(turn)
        options = {"dpi": image.info["dpi"]} if "dpi" in image.info else {}
        if image.has_transparency_data:
            turned = turn_samples(np.asarray(image.convert("RGBA")), turn, "straight alpha")
            turned[turned[..., 3] < 128] = 0  # a GIF's pixel is either seen or not
        else:
            turned = turn_samples(
                np.asarray(image.convert("L" if image.mode in "1L" else "RGB")), turn
            )
        buffer = io.BytesIO()
        result = Image.fromarray(turned[..., 0] if turned.shape[2] == 1 else turned)
        result.save(buffer, image.format, **options)
        encoded = buffer.getvalue()
        if image.format != "GIF":
            return encoded
        start = _GIF_HEADER + _palette_length(encoded[10])
        extensions = b"".join(_gif_extensions(self._content))
        return b"GIF89a" + encoded[6:start] + extensions + encoded[start:]
