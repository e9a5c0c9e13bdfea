"""Small photos with every kind of metadata, made byte by byte, and ways to look at folders."""

import io
import json
import shutil
import struct
import subprocess
import zlib
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from conftest import seascape

MARK = (0.3, 0.25)  # the centre of the red square, in the upright picture
CLIP = b"\0\0\0\x18ftypmp42" + bytes(range(256)) * 4
NAMESPACES = {
    "tiff": "http://ns.adobe.com/tiff/1.0/",
    "exif": "http://ns.adobe.com/exif/1.0/",
    "dc": "http://purl.org/dc/elements/1.1/",
    "mwg-rs": "http://www.metadataworkinggroup.com/schemas/regions/",
    "stArea": "http://ns.adobe.com/xmp/sType/Area#",
    "stDim": "http://ns.adobe.com/xap/1.0/sType/Dimensions#",
    "MP": "http://ns.microsoft.com/photo/1.2/",
    "MPRI": "http://ns.microsoft.com/photo/1.2/t/RegionInfo#",
    "MPReg": "http://ns.microsoft.com/photo/1.2/t/Region#",
    "Iptc4xmpExt": "http://iptc.org/std/Iptc4xmpExt/2008-02-29/",
    "xmpNote": "http://ns.adobe.com/xmp/note/",
    "GCamera": "http://ns.google.com/photos/1.0/camera/",
    "GPano": "http://ns.google.com/photos/1.0/panorama/",
    "Container": "http://ns.google.com/photos/1.0/container/",
    "Item": "http://ns.google.com/photos/1.0/container/item/",
    "xmp": "http://ns.adobe.com/xap/1.0/",
    "crs": "http://ns.adobe.com/camera-raw-settings/1.0/",
    "darktable": "http://darktable.sf.net/",
    "hdrgm": "http://ns.adobe.com/hdr-gain-map/1.0/",
}


@cache
def _marked(width, height):
    picture = seascape(0, width, height)
    x, y, half = MARK[0] * width, MARK[1] * height, width // 30
    picture.paste("red", tuple(map(round, (x - half, y - half, x + half, y + half))))
    return picture


def marked(width=240, height=160):
    return _marked(width, height).copy()


def mark_in(picture):
    """Where the red square is, as shares of the width and the height."""
    red, green, _ = np.array(picture.convert("RGB")).astype(int).T
    columns, rows = np.nonzero(red - green > 120)
    return (columns.mean() + 0.5) / picture.width, (rows.mean() + 0.5) / picture.height


def encoded(picture, kind="JPEG", **options):
    picture.save(buffer := io.BytesIO(), kind, **options)
    return buffer.getvalue()


def put(name, content=None):
    """A file with this content, or else a photo unlike that of any other name."""
    if content is None:
        picture = marked(90, 60)
        picture.putpixel((0, 0), tuple(zlib.crc32(name.encode()).to_bytes(4)[:3]))
        content = (
            encoded(picture, "PNG") if name.endswith(".png") else encoded(picture, comment=name)
        )
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(content)
    return Path(name)


def contents(folder):
    """What a person sees in an output folder, apart from the review page."""
    paths = (p.relative_to(folder) for p in Path(folder).rglob("*") if p.is_file())
    shown = (p for p in paths if p.parts[0] != ".semline" and "contact-sheet" not in p.name)
    return {p.as_posix(): Path(folder, p).read_bytes() for p in shown}


def packet(attributes="", elements=""):
    names = "".join(f" xmlns:{prefix}='{uri}'" for prefix, uri in NAMESPACES.items())
    return (
        '<x:xmpmeta xmlns:x="adobe:ns:meta/">'
        '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">'
        f'<rdf:Description rdf:about=""{names} {attributes}>{elements}</rdf:Description>'
        "</rdf:RDF></x:xmpmeta>"
    ).encode()


def segment(marker, payload):
    return struct.pack(">BBH", 0xFF, marker, len(payload) + 2) + payload


def with_segments(jpeg, *segments):
    return jpeg[:2] + b"".join(segments) + jpeg[2:]


def xmp_segment(content):
    return segment(0xE1, b"http://ns.adobe.com/xap/1.0/\0" + content)


def chunk(kind, data):
    return struct.pack(">I4s", len(data), kind) + data + struct.pack(">I", zlib.crc32(kind + data))


def directory(entries, link=0):
    """Of (tag, type, count, value or offset), little-endian."""
    rows = b"".join(struct.pack("<HHII", *entry) for entry in entries)
    return struct.pack("<H", len(entries)) + rows + struct.pack("<I", link)


def camera_exif(stored, orientation=1):
    """With UTF-8 text, a thumbnail, and a maker note whose offset counts from the header."""
    owner, thumbnail = "© Jörg 写真\0".encode(), encoded(stored.resize((120, 80)), quality=95)
    main = [(0x10F, 2, 6, 400), (0x112, 3, 1, orientation), (0x8298, 2, len(owner), 420)]
    photo = [(0x927C, 7, 18, 300), (0xA002, 3, 1, stored.width), (0xA003, 3, 1, stored.height)]
    parts = {
        0: b"II*\0\x08\0\0\0" + directory([*main, (0x8769, 4, 1, 100)], link=200),
        100: directory(photo),
        200: directory([(0x103, 3, 1, 6), (0x201, 4, 1, 500), (0x202, 4, 1, len(thumbnail))]),
        300: directory([(6, 2, 12, 460)]),
        400: b"Canon\0",
        420: owner,
        460: b"IMG:A maker\0",
        500: thumbnail,
    }
    block = b""
    for offset, part in parts.items():
        block = block.ljust(offset, b"\0") + part
    return block


def with_attached(main, attached, kind=0, rest=b""):
    """A JPEG with a second one behind it, and the index that lists both."""

    def index(length):
        entries = struct.pack("<3I4x3I4x", 0x30000, length, 0, kind, len(attached), length - 10)
        tags = [(0xB000, 7, 4, 0x30303130), (0xB001, 4, 1, 2), (0xB002, 7, 32, 50)]
        return segment(0xE2, b"MPF\0II*\0\x08\0\0\0" + directory(tags) + entries)

    return with_segments(main, index(len(main) + len(index(10)))) + attached + rest


def raw_tiff(samples, photometric=2, extra=(), thumbnail=None):
    """Uncompressed, with the directories last."""
    content, link = bytearray(b"II*\0\0\0\0\0"), 4
    for is_thumbnail, pixels in enumerate([samples] + [thumbnail] * (thumbnail is not None)):
        (height, width, count), start = pixels.shape, len(content)
        content += pixels.tobytes() + struct.pack("<4H", *[8 * pixels.itemsize] * 4)
        tags = [(254, 4, 1, is_thumbnail), (256, 4, 1, width), (257, 4, 1, height)]
        tags += [(258, 3, count, len(content) - 8), (262, 3, 1, photometric), (273, 4, 1, start)]
        tags += [(277, 3, 1, count), (278, 4, 1, height), (279, 4, 1, pixels.nbytes)]
        struct.pack_into("<I", content, link, len(content))
        content += directory(tags + list(extra))
        link = len(content) - 4
    return bytes(content)


def cropped_avif(picture, box, **options):
    """Pillow writes no clean aperture, so one takes the place of a profile of the same length."""
    left, top, right, bottom = box
    offsets = left + right - picture.width, 2, top + bottom - picture.height, 2
    aperture = b"clap" + struct.pack(">4I4i", right - left, 1, bottom - top, 1, *offsets)
    content = encoded(picture, "AVIF", icc_profile=bytes(28), speed=10, **options)
    content = bytearray(content.replace(b"colrprof" + bytes(28), aperture))
    content[content.index(b"ipma") + 18] |= 0x80  # the fourth property is now essential
    return bytes(content)


def exiftool(*arguments):
    if not shutil.which("exiftool"):
        pytest.skip("exiftool is not installed")
    return subprocess.run(["exiftool", *arguments], capture_output=True, check=True).stdout


def tags_of(*paths):
    """For each file, every tag that exiftool finds in it, by group and name."""
    rows = json.loads(
        exiftool("-j", "-a", "-u", "-n", "-G1", "--System:all", "--Composite:all", *paths)
    )
    return [{tag: value for tag, value in row.items() if tag != "SourceFile"} for row in rows]
