"""Lines over a picture, for people to look at."""

import base64
import io

from PIL import Image, ImageDraw

from semline.core.arrays import Array
from semline.geometry.lines import scale, to_frame

PRIMARY, OTHER, TRUTH = "#ff3b30", "#ffd60a", "#30d158"
_SMOOTHING = 3  # Pillow does not antialias lines, so they are drawn larger and then shrunk


def draw_lines(
    picture: Image.Image, lines: Array, colour: str | None = None, thinnest: int = 2
) -> Image.Image:
    """Draw unit-square lines in place: in one colour, or the first red and the others yellow."""
    width, height = (side * _SMOOTHING for side in picture.size)
    thickness = max(thinnest * _SMOOTHING, round(max(width, height) / 200))
    ends = scale(to_frame(lines), width, height)
    for ink, group in ((colour or OTHER, ends[1:]), (colour or PRIMARY, ends[:1])):
        if len(group):
            mask = Image.new("L", (width, height))
            for line in group.tolist():
                ImageDraw.Draw(mask).line(line, 255, thickness)
            picture.paste(ink, mask=mask.reduce(_SMOOTHING))
    return picture


def to_jpeg(picture: Image.Image, quality: int = 88) -> bytes:
    buffer = io.BytesIO()
    picture.save(buffer, "JPEG", quality=quality)
    return buffer.getvalue()


def to_png(pixels: Array) -> bytes:
    buffer = io.BytesIO()
    Image.fromarray(pixels).save(buffer, "PNG", compress_level=1)
    return buffer.getvalue()


def data_uri(content: bytes, kind: str = "jpeg") -> str:
    return f"data:image/{kind};base64,{base64.b64encode(content).decode()}"
