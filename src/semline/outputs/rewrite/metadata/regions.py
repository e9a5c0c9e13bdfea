"""Move the faces and other regions of an XMP packet with the picture."""

import math
from collections.abc import Sequence

import numpy as np

from semline.outputs.rewrite.metadata.packets import Packet, Property
from semline.outputs.rewrite.metadata.turn import Box, Turn

_IPTC = "iptc.org/std/Iptc4xmpExt"


def _moved(
    packet: Packet, area: Property, values: Sequence[float], turn: Turn, *, from_corner: bool
) -> Box | None:
    """A region that is cropped away is removed, with its name."""
    x, y, width, height = values
    if not all(abs(value) < 1e6 for value in values):
        return None
    box = turn.move_box((x + from_corner * width / 2, y + from_corner * height / 2, width, height))
    if box is None:
        packet.remove(next((above for above in area.ancestors() if above.name == "li"), area))
        turn.drop("a region outside the crop")
        return None
    x, y, width, height = box
    return x - from_corner * width / 2, y - from_corner * height / 2, width, height


def _move_fields(
    packet: Packet,
    area: Property,
    names: Sequence[str],
    pixels: Sequence[float] | None,
    turn: Turn,
    *,
    from_corner: bool = False,
) -> None:
    """`names` are of x, y, width and height, in a picture of `pixels` or else the unit square."""
    fields = [area.fields.get(name) for name in names]
    old, new = (np.tile(pixels, 2), np.tile(turn.size, 2)) if pixels else (np.ones(4), np.ones(4))
    values = [packet.number(f) if f or i < 2 else 0 for i, f in enumerate(fields)] / old
    if box := _moved(packet, area, values.tolist(), turn, from_corner=from_corner):
        for found, value in zip(fields, (box * new).tolist(), strict=True):
            packet.set(found, round(value) if pixels else value)


def _scale_circle(packet: Packet, radius: Property | None, is_pixels: bool, turn: Turn) -> None:
    """A relative one is taken as a share of the shorter side."""
    if not is_pixels and math.isfinite(old := packet.number(radius)):
        packet.set(radius, old * min(turn.stored_size) / min(turn.size))


def _is_in_pixels(packet: Packet, unit: Property | None) -> bool:
    return packet.text(unit).lower().startswith(b"pixel")


def _move_areas(packet: Packet, turn: Turn) -> None:
    """The Metadata Working Group's, which Lightroom, digiKam and phones write, and ACDSee's."""
    declared = [p for p in packet.properties if p.name == "AppliedToDimensions"]
    sides = [packet.number(p.fields.get(name)) for p in declared[:1] for name in "wh"]
    pixels = sides if sides and all(side > 0 for side in sides) else turn.stored_size
    for dimensions in declared:
        for name, side in zip("wh", turn.size, strict=True):
            packet.set(dimensions.fields.get(name), side)
    for x in packet.find("/Area", "x"):
        if area := x.parent:
            is_pixels = _is_in_pixels(packet, area.fields.get("unit"))
            _move_fields(packet, area, "xywh", pixels if is_pixels else None, turn)
            _scale_circle(packet, area.fields.get("d"), is_pixels, turn)


def _move_microsoft_rectangles(packet: Packet, turn: Turn) -> None:
    for rectangle in packet.find("ns.microsoft.com/photo", "Rectangle"):
        try:
            x, y, width, height = map(float, packet.text(rectangle).split(b","))
        except ValueError:
            continue
        if box := _moved(packet, rectangle, (x, y, width, height), turn, from_corner=True):
            packet.set(rectangle, ", ".join(f"{value:.6f}" for value in box).encode())


def _move_iptc_boundaries(packet: Packet, turn: Turn) -> None:
    """Rectangles, circles and the vertices of polygons."""
    for x in packet.find(_IPTC, "rbX"):
        boundary = next((above for above in x.ancestors() if "rbUnit" in above.fields), None)
        if boundary is None or x.parent is None:
            continue
        is_pixels = _is_in_pixels(packet, boundary.fields["rbUnit"])
        pixels = turn.stored_size if is_pixels else None
        _move_fields(packet, x.parent, ("rbX", "rbY", "rbW", "rbH"), pixels, turn, from_corner=True)
        _scale_circle(packet, x.parent.fields.get("rbRx"), is_pixels, turn)


def move_regions(packet: Packet, turn: Turn) -> None:
    _move_areas(packet, turn)
    _move_microsoft_rectangles(packet, turn)
    _move_iptc_boundaries(packet, turn)
