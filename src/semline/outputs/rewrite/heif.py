"""HEIC becomes JPEG, and AVIF is encoded anew. Whatever else they hold is named as dropped."""

import io
import math
import struct
from bisect import bisect

import numpy as np
import pi_heif
from PIL import Image

from semline.outputs.rewrite import jpeg_blocks
from semline.outputs.rewrite.metadata import exif, nclx, xmp
from semline.outputs.rewrite.metadata.known_blocks import HEIF_BOXES, HEIF_PROPERTIES
from semline.outputs.rewrite.metadata.turn import Turn
from semline.outputs.rewrite.pixels import Channels, to_image, turn_samples
from semline.photos.heif_items import Item, clean_aperture, read_boxes, read_items
from semline.photos.jpeg_segments import APP1, LONGEST, join

_AVIF_QUALITY = 95
_JPEG_QUALITIES = range(75, 96)
_JPEG_EXCESS = 1.25  # JPEG is the weaker coder, so it may spend this many of the HEIC's bits
_TRIAL_PIXELS = 500_000
_ALPHA_NAMES = (b"auxid:1\0", b"auxiliary:alpha")
_AUXILIARIES = {
    b"auxid:2\0": "depth map",
    b"depth": "depth map",
    b"gainmap": "gain map",
    b"matte": "mattes",
}
_EMPTY_TIFF = b"MM\0*\0\0\0\x08\0\0\0\0\0\0"


def _bits(properties: dict[bytes, bytes]) -> int:
    if hevc := properties.get(b"hvcC"):
        return 8 + hevc[17] % 8
    flags = properties.get(b"av1C", bytes(3))[2]
    return 12 if flags & 0x20 else 10 if flags & 0x40 else 8


def _name_of(item: Item) -> str:
    """What to call an item that is lost."""
    if purpose := dict(item.properties).get(b"auxC"):
        return next(
            (name for key, name in _AUXILIARIES.items() if key in purpose), "auxiliary image"
        )
    if item.kind == b"tmap":
        return "gain map"
    return "further metadata" if b"cdsc" in item.references else "further images"


def _jpeg_quality(image: Image.Image, bytes_per_pixel: float) -> int:
    """The highest within that rate, tried on rows of blocks from all over the picture."""
    pixels, step = np.asarray(image), max(1, image.width * image.height // _TRIAL_PIXELS)
    trial = Image.fromarray(pixels[np.arange(len(pixels)) // 16 % step == 0])

    def rate(quality: int) -> float:
        trial.save(buffer := io.BytesIO(), "JPEG", quality=quality, optimize=True)
        return buffer.tell() / (trial.width * trial.height)

    return _JPEG_QUALITIES[max(0, bisect(_JPEG_QUALITIES, bytes_per_pixel, key=rate) - 1)]


class _Heif:
    def __init__(self, content: bytes) -> None:
        self._content = content
        self._items, self._main = read_items(content)
        tiles = self._items[self._main].references.get(b"dimg", [])
        parts = [self._items[number] for number in [*tiles[:1], self._main]]
        self._coded_length = sum(self._items[number].length for number in [*tiles, self._main])
        self._properties = [box for part in parts for box in part.properties]
        tags = [data for kind, data in self._properties if kind == b"colr" and data[:4] == b"nclx"]
        self._primaries, self._curve = struct.unpack_from(">HH", tags[-1], 4) if tags else (2, 2)
        describing = [
            i for i in self._items.values() if self._main in i.references.get(b"cdsc", [self._main])
        ]
        self._exif = next((i for i in describing if i.kind == b"Exif"), Item(b""))
        self._xmp = next(
            (i for i in describing if i.content_type == b"application/rdf+xml"), Item(b"")
        )
        self.packets = [self._xmp.data]
        self.has_frames = any(kind == b"moov" for kind, _ in read_boxes(content))

    def patch(self, turn: Turn) -> None:
        tags = self._exif.data[4 + int.from_bytes(self._exif.data[:4]) :]
        self._exif.data = exif.patch_exif(tags.removeprefix(exif.HEADER), turn)
        self._xmp.data = xmp.patch_xmp(xmp.without_attachments(self._xmp.data), turn)
        if (bits := _bits(dict(self._properties))) > 8:
            turn.drop(f"{bits} bits")
        for kind, _ in read_boxes(self._content):
            if kind not in HEIF_BOXES:
                turn.drop("motion clip" if kind == b"mpvd" else "the maker's own data")
        for kind, _ in self._properties:
            if kind not in HEIF_PROPERTIES:
                turn.drop("HDR light levels" if kind in (b"clli", b"mdcv") else "further metadata")
        grids = [item for item in self._items.values() if item.kind == b"grid"]
        tiles = {number for grid in grids for number in grid.references.get(b"dimg", [])}
        for number, item in self._items.items():
            purpose = dict(item.properties).get(b"auxC", b"") + b"\0"
            is_carried = item is self._exif or item is self._xmp or number == self._main
            is_alpha = any(name in purpose for name in _ALPHA_NAMES)
            if not (is_carried or is_alpha or number in tiles or b"thmb" in item.references):
                turn.drop(_name_of(item))


class Heic(_Heif):
    """No HEVC encoder has a licence that suits ours."""

    def __init__(self, content: bytes) -> None:
        super().__init__(content)
        self._image = pi_heif.open_heif(io.BytesIO(content), convert_hdr_to_8bit=False)

    def decoded(self) -> Image.Image | None:
        """The pixels, if Pillow can hold them. They are decoded only once, as that is slow."""
        return self._image.to_pillow() if self._image.mode in ("RGB", "RGBA") else None

    def patch(self, turn: Turn) -> None:
        super().patch(turn)
        self._profile = self._image.info.get("icc_profile")
        self._is_hdr = self._curve in (nclx.PQ, nclx.HLG)
        is_known = self._curve in nclx.SRGB_CURVES and self._primaries in (2, *nclx.PRIMARIES)
        if self._is_hdr:
            turn.drop("HDR")
        elif not self._profile and not is_known:
            turn.drop("colour tag")
        elif not self._profile and self._primaries not in nclx.SRGB_PRIMARIES:
            self._profile = nclx.icc_profile(self._primaries)
        if self._image.has_alpha:
            turn.drop("transparency")
        if len(jpeg_blocks.XMP + self._xmp.data) > LONGEST:
            self._xmp.data = b""
            turn.drop("XMP")

    def encode(self, turn: Turn) -> bytes:
        samples = np.atleast_3d(np.asarray(self._image))[:, : self._image.size[0]]
        if self._is_hdr and samples.shape[2] >= 3:
            samples = nclx.hdr_to_srgb(samples[..., :3], self._primaries, self._curve)
            self._profile = None
        turned = turn_samples(samples, turn, is_upright=True)
        turned = (turned >> 8 * (turned.itemsize - 1)).astype(np.uint8, copy=False)
        image = to_image(turned)
        if image.has_transparency_data:
            white = Image.new("RGBA", image.size, "white")
            image = Image.alpha_composite(white, image.convert("RGBA")).convert("RGB")
        buffer = io.BytesIO()
        source_rate = self._coded_length / math.prod(self._image.size)
        quality = _jpeg_quality(image, _JPEG_EXCESS * source_rate)
        image.save(buffer, "JPEG", quality=quality, optimize=True, icc_profile=self._profile)
        segments = jpeg_blocks.split(APP1, exif.HEADER, self._exif.data)
        segments += jpeg_blocks.split(APP1, jpeg_blocks.XMP, self._xmp.data)
        encoded = buffer.getvalue()
        after_jfif = 4 + int.from_bytes(encoded[4:6])
        return encoded[:after_jfif] + join(segments) + encoded[after_jfif:]


class Avif(_Heif):
    def encode(self, turn: Turn) -> bytes:
        with Image.open(io.BytesIO(self._content)) as image:
            channels: Channels = "straight alpha" if image.mode == "RGBA" else "plain"
            left, top, right, bottom = clean_aperture(self._content, image.size)
            turned = turn_samples(np.asarray(image)[top:bottom, left:right], turn, channels)
            profile = image.info.get("icc_profile")
        # Pillow would rebuild EXIF, so it gets a placeholder of the same length.
        placeholder = _EMPTY_TIFF.ljust(len(self._exif.data), b"\xa5") if self._exif.data else b""
        is_subsampled = dict(self._properties)[b"av1C"][2] & 0x0C
        buffer = io.BytesIO()
        to_image(turned).save(
            buffer,
            "AVIF",
            quality=_AVIF_QUALITY,
            subsampling="4:0:0" if turned.shape[2] == 1 else "4:2:0" if is_subsampled else "4:4:4",
            icc_profile=profile,
            exif=placeholder,
            xmp=self._xmp.data,
        )
        encoded = buffer.getvalue().replace(
            placeholder, self._exif.data.ljust(len(placeholder), b"\0"), 1
        )
        before, tag, after = encoded.partition(b"colrnclx")
        colours = struct.pack(">HH", self._primaries, self._curve)
        return before + tag + colours + after[len(colours) :] if tag else encoded
