"""Patch XMP's orientation, sizes, regions and thumbnails, and its notes of attached data."""

import base64
import math
from collections.abc import Mapping

import numpy as np

from semline.outputs.rewrite.metadata.edits import disable_darktable_crop, remove_lightroom_crop
from semline.outputs.rewrite.metadata.exif import move_subject
from semline.outputs.rewrite.metadata.known_blocks import DEPTH_MAP
from semline.outputs.rewrite.metadata.packets import Packet
from semline.outputs.rewrite.metadata.regions import move_regions
from semline.outputs.rewrite.metadata.turn import Turn
from semline.photos.reading import upright

_TIFF, _EXIF = "ns.adobe.com/tiff/", "ns.adobe.com/exif/"
_CAMERA = "ns.google.com/photos/1.0/camera"
_CONTAINERS = ("ns.google.com/photos/1.0/container", "ns.google.com/photos/dd/1.0/container")
# Pictures inside the packet, or listed by it, that stay as they are and so no longer line up.
_DEPTH_MAPS = ("ns.google.com/photos/1.0/depthmap", "ns.google.com/photos/dd/1.0/depthmap")
_SECOND_IMAGE = "ns.google.com/photos/1.0/image"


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


def _move_subject(packet: Packet, turn: Turn) -> None:
    sides = [packet.find(_EXIF, name) for name in ("PixelXDimension", "PixelYDimension")]
    declared = [packet.number(found[0]) for found in sides if found]
    size = declared if len(declared) == 2 and all(n > 0 for n in declared) else turn.stored_size
    for subject in packet.find(_EXIF, "SubjectArea", "SubjectLocation"):
        items = [p for p in packet.properties if p.name == "li" and subject in p.ancestors()]
        values = list(map(packet.number, items))
        if all(map(math.isfinite, values)):
            for item, value in zip(items, move_subject(values, size, turn), strict=True):
                packet.set(item, value)


def _patch_geometry(packet: Packet, turn: Turn) -> None:
    width, height = turn.size
    for found in packet.find(_TIFF, "ImageWidth") + packet.find(_EXIF, "PixelXDimension"):
        packet.set(found, width)
    heights = packet.find(_TIFF, "ImageLength", "ImageHeight")
    for found in heights + packet.find(_EXIF, "PixelYDimension"):
        packet.set(found, height)
    for found in packet.find(_EXIF, "FocalLengthIn35mmFilm"):
        if math.isfinite(focal := packet.number(found)):
            packet.set(found, round(focal * turn.crop_factor))
    _move_subject(packet, turn)
    move_regions(packet, turn)
    _replace_thumbnails(packet, turn)
    remove_lightroom_crop(packet, turn)
    if any(packet.find(namespace) for namespace in _DEPTH_MAPS):
        turn.drop(DEPTH_MAP)
    elif packet.find(_SECOND_IMAGE, "Data"):
        turn.drop("an attached picture's alignment")


def patch_xmp(content: bytes, turn: Turn) -> bytes:
    packet = Packet(content)
    for found in packet.find(_TIFF, "Orientation"):
        packet.set(found, 1)
    _patch_geometry(packet, turn)
    return packet.to_bytes()


def _remaining_orientation(wanted: int, applied: int) -> int:
    """The orientation that shows pixels, to which one was applied, as `wanted` shows the old."""
    probe = np.arange(4).reshape(2, 2)
    goal, turned = upright(probe, wanted), upright(probe, applied)
    return next(each for each in range(1, 9) if np.array_equal(upright(turned, each), goal))


def patch_sidecar(content: bytes, turn: Turn) -> bytes:
    """An editor may have recorded a quarter turn here that the photo's own tags lack."""
    packet = Packet(content)
    for found in packet.find(_TIFF, "Orientation"):
        if (wanted := packet.number(found)) in range(1, 9):
            packet.set(found, _remaining_orientation(int(wanted), turn.orientation))
    _patch_geometry(packet, turn)
    disable_darktable_crop(packet, turn)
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
