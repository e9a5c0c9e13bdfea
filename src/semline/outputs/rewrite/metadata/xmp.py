"""Patch XMP's orientation, sizes, regions and thumbnails, and its notes of attached data."""

import base64
from collections.abc import Mapping

from semline.outputs.rewrite.metadata.packets import Packet
from semline.outputs.rewrite.metadata.regions import move_regions
from semline.outputs.rewrite.metadata.turn import Turn

_TIFF, _EXIF = "ns.adobe.com/tiff/", "ns.adobe.com/exif/"
_CAMERA = "ns.google.com/photos/1.0/camera"
_CONTAINERS = ("ns.google.com/photos/1.0/container", "ns.google.com/photos/dd/1.0/container")
# Pictures inside the packet, or listed by it, that stay as they are and so no longer line up.
_DEPTH_MAPS = ("ns.google.com/photos/1.0/depthmap", "ns.google.com/photos/dd/1.0/depthmap")


def is_panorama(content: bytes) -> bool:
    """Whether viewers wrap the picture around a sphere, which a flat turn would tear."""
    layout = ("ProjectionType", "FullPanoWidthPixels", "UsePanoramaViewer")
    return b"panorama" in content and bool(Packet(content).find("/photos/1.0/panorama", *layout))


def declares_clip(content: bytes) -> bool:
    return bool(Packet(content).find(_CAMERA, "MotionPhoto", "MicroVideo"))


def _replace_thumbnails(packet: Packet, turn: Turn) -> None:
    for image in packet.find("ns.adobe.com/xap/1.0/g/img", "image"):
        if image.parent and (thumbnail := turn.thumbnail(len(packet.text(image)) * 3 // 4, 256)):
            jpeg, (width, height) = thumbnail
            packet.set(image, base64.b64encode(jpeg))
            packet.set(image.parent.fields.get("width"), width)
            packet.set(image.parent.fields.get("height"), height)


def patch_xmp(content: bytes, turn: Turn) -> bytes:
    packet, (width, height) = Packet(content), turn.size
    for found, value in (
        (packet.find(_TIFF, "Orientation"), 1),
        (packet.find(_TIFF, "ImageWidth") + packet.find(_EXIF, "PixelXDimension"), width),
        (
            packet.find(_TIFF, "ImageLength", "ImageHeight")
            + packet.find(_EXIF, "PixelYDimension"),
            height,
        ),
    ):
        for each in found:
            packet.set(each, value)
    move_regions(packet, turn)
    _replace_thumbnails(packet, turn)
    if any(packet.find(namespace) for namespace in _DEPTH_MAPS):
        turn.drop("the depth map's alignment")
    return packet.to_bytes()


def patch_item_lengths(content: bytes, lengths: Mapping[int, int]) -> bytes:
    """Android lists what follows the picture by length. `lengths` maps old ones to new."""
    packet = Packet(content)
    for length in packet.find("ns.google.com/photos/", "Length"):
        if new := lengths.get(packet.number(length)):  # type: ignore[call-overload]
            packet.set(length, new)
    return packet.to_bytes()


def without_attachments(content: bytes) -> bytes:
    """For a copy that has lost the clip or gain map to which these properties point."""
    packet = Packet(content)
    clip = [p for p in packet.find(_CAMERA) if p.name.startswith(("MotionPhoto", "MicroVideo"))]
    lists = [p for namespace in _CONTAINERS for p in packet.find(namespace, "Directory")]
    for found in clip + lists + packet.find("ns.adobe.com/hdr-gain-map"):
        packet.remove(found)
    return packet.to_bytes()
