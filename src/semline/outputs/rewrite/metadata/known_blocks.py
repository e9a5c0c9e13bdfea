"""The blocks that a turn cannot make stale: we patch them, or they hold no place in the picture.

Any other block is named in `dropped`, so that the original is kept.
"""

import re

from semline.outputs.rewrite.metadata.turn import Turn

CREDENTIALS = "the validity of its content credentials"
THERMAL_IMAGE = "the thermal image's alignment"
DEPTH_MAP = "the depth map's alignment"
TRAILER = "the alignment of the data after the picture"

# How the payload starts, by the number of the APP marker.
JPEG_SEGMENTS = {
    0: rb"JFIF|JFXX\0|AVI1|Ocad|(II|MM)....HEAPJPGM",
    1: rb"Exif\0|http://ns.adobe.com/(xap/1.0|xmp/extension)/\0|QVCI\0",
    2: rb"ICC_PROFILE\0|MPF\0|FPXR\0|urn:iso:std:iso:ts:21496",
    3: rb"(Meta|META)\0",
    4: rb"FPXR\0",
    5: rb"RMETA\0|ssuniqueid\0",
    6: rb"EPPIM\0|GoPro\0|MMIMETA\0",
    7: rb"PENTAX \0|RICOH\0|HUAWEI\0|\x1aQualcomm Camera Attributes|DJI-DBG\0",
    9: rb"Media Jukebox\0",
    10: rb"UNICODE\0|AROT\0",  # a comment, and an iPhone's tone curve
    12: rb"Ducky|.{0,99}\[picture info\]",
    13: rb"Photoshop 3.0\0|Adobe_CM",
    14: rb"Adobe",
    15: rb"Q *\d|TEXT\0",
}

SAMSUNG_RECORDS = re.compile(
    rb"Image_UTC_Data|MCC_Data|Color_Display_P3|Original_Path_Hash_Key|SoundShot_\w+"
    rb"|MotionPhoto_(Data|Version|AutoPlay)"
    rb"|(Camera_Capture_Mode|Camera_Scene|Photo_HDR|Burst_Shot|Front_Cam_Selfie)_Info"
)

PNG_CHUNKS = {
    *(b"IHDR", b"PLTE", b"IDAT", b"IEND", b"tRNS", b"hIST", b"iDOT", b"sBIT", b"bKGD", b"sPLT"),
    *(b"gAMA", b"cHRM", b"sRGB", b"iCCP", b"cICP", b"mDCV", b"mDCv", b"cLLI", b"cLLi"),
    *(b"tIME", b"pCAL", b"sCAL"),
}
# A PNG chunk's name says whether it is safe to copy to other pixels. These say so wrongly.
PNG_PLACES = {b"oFFs", b"vpAg", b"caNv", b"orNT", b"npTc"}

WEBP_CHUNKS = {b"VP8X", b"ICCP", b"ALPH", b"VP8 ", b"VP8L", b"EXIF", b"XMP "}

# Those that the decoder applies, or that we carry.
HEIF_PROPERTIES = {b"ispe", b"pixi", b"colr", b"irot", b"imir", b"clap", b"pasp", b"hvcC", b"av1C"}
HEIF_BOXES = {b"ftyp", b"meta", b"mdat", b"free", b"skip"}

GIF_EXTENSIONS = re.compile(rb"!\xfe|!\xff\x0b(XMP DataXMP|ICCRGBG1|NETSCAPE|ImageMagick)")

TIFF_TAGS = {
    *range(254, 343),  # the baseline's layout, colour and text
    *(347, *range(512, 533)),  # JPEG and YCbCr
    *(
        700,
        33432,
        33723,
        34377,
        34665,
        34675,
        34853,
    ),  # XMP, rights, IPTC, Photoshop, EXIF, ICC, GPS
    *(18246, 18249, *range(40091, 40096), 59932),  # Windows' rating, text and padding
    *(33434, 33437, 34850, 34855, 36867, 36868, *range(37377, 37387), 37398),  # TIFF/EP's exposure
    *(32995, 32996, 32997, 32998),  # SGI's names for the layout
    *(50341, 50735),  # Epson's print settings, the camera's serial number
} - {286, 287}  # the picture's position on a page

PHOTOSHOP_RESOURCES = {
    *range(0x03E8, 0x044A),  # captions, colour and print settings, the state of the editor
    *(0x0BB7, 0x0BB8, 0x2710),
    *range(0x0FA0, 0x1388),  # plug-ins' settings
} - {0x0401, 0x0424, 0x0431, 0x0438}  # the working path, a second XMP, samplers, counted points


def drop_unknown(kind: str, turn: Turn) -> None:
    turn.drop(f"the alignment of an unknown {kind}")


def is_padding(data: bytes) -> bool:
    return not data.strip(b"\0\xff\r\n")
