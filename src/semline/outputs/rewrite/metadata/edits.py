"""An editor's crops and masks, which XMP records and which the editor applies only on display."""

from semline.outputs.rewrite.metadata.packets import Packet, Property
from semline.outputs.rewrite.metadata.turn import Turn

_CAMERA_RAW, _DARKTABLE = "ns.adobe.com/camera-raw-settings/", "darktable.sf.net"
_FRAMING = ("HasCrop", "Crop", "Perspective", "Upright")  # how the names of its settings start
_STRAIGHTENING = ("PerspectiveUpright", "PerspectiveRotate")
_KEYSTONE = ("PerspectiveVertical", "PerspectiveHorizontal")
_LOCAL_EDITS = (
    *("RetouchAreas", "RetouchInfo", "RedEyeInfo", "MaskGroupBasedCorrections"),
    *("PaintBasedCorrections", "GradientBasedCorrections", "CircularGradientBasedCorrections"),
)
_DARKTABLE_FRAMING = (b"ashift", b"clipping", b"crop")


def _pending_settings(packet: Packet) -> dict[str, Property]:
    """Lightroom's, by name. An exported photo lists them too, but its pixels already show them."""
    settings = {
        found.name: found
        for found in packet.find(_CAMERA_RAW)
        if not any(_CAMERA_RAW in above.namespace for above in found.ancestors())  # a snapshot's
    }
    return {} if packet.text(settings.get("AlreadyApplied")).lower() == b"true" else settings


def _has_lightroom_crop(packet: Packet) -> bool:
    settings = _pending_settings(packet)
    has_crop = packet.text(settings.get("HasCrop")).lower()
    amounts = [*_STRAIGHTENING, *_KEYSTONE, *([] if has_crop else ["CropAngle"])]
    return has_crop == b"true" or any(abs(packet.number(settings.get(n))) > 0 for n in amounts)


def _darktable_switches(packet: Packet) -> list[Property]:
    """The `enabled` of each module that crops or turns, where its last step has it on."""
    last = {
        packet.text(operation): operation.parent.fields.get("enabled")
        for operation in packet.find(_DARKTABLE, "operation")
        if operation.parent
    }
    switches = (last.get(module) for module in _DARKTABLE_FRAMING)
    return [switch for switch in switches if switch and packet.text(switch) == b"1"]


def has_pending_crop(content: bytes, *, is_sidecar: bool = False) -> bool:
    """darktable's history is pending only in a sidecar: inside a photo it tells of an export."""
    packet = Packet(content)
    return _has_lightroom_crop(packet) or (is_sidecar and bool(_darktable_switches(packet)))


def remove_lightroom_crop(packet: Packet, turn: Turn) -> None:
    settings = _pending_settings(packet)
    if _has_lightroom_crop(packet):
        turn.drop("Lightroom's crop")
        for name, found in settings.items():
            if name.startswith(_FRAMING):
                packet.remove(found)
    if any(b":li" in packet.text(settings.get(name)) for name in _LOCAL_EDITS):  # a list's item
        turn.drop("the alignment of Lightroom's local edits")


def disable_darktable_crop(packet: Packet, turn: Turn) -> None:
    for switch in _darktable_switches(packet):
        packet.set(switch, 0)
        turn.drop("darktable's crop")
    if packet.find(_DARKTABLE, "mask_points"):
        turn.drop("the alignment of darktable's masks")
