"""What a turn makes stale is corrected, or named and kept in the original."""

import io
import struct
from pathlib import Path

import numpy as np
import pytest
from conftest import seascape
from libraries import (
    CLIP,
    camera_exif,
    chunk,
    contents,
    cropped_avif,
    encoded,
    mark_in,
    marked,
    packet,
    put,
    raw_tiff,
    segment,
    with_segments,
    xmp_segment,
)
from PIL import Image, ImageDraw

from semline import level_photos
from semline.outputs.rewrite.heif import _jpeg_quality
from semline.photos.reading import read_picture

CROP = 'crs:HasCrop="True" crs:CropAngle="-4" crs:CropLeft="0.1" crs:Exposure2012="+0.35"'
DARKTABLE_CROP = """<darktable:history><rdf:Seq>
    <rdf:li darktable:operation="ashift" darktable:enabled="1"/></rdf:Seq></darktable:history>"""


def level(detector, files, angle=6, **options):
    for name, content in files.items():
        put(f"in/{name}", content)
    (row,) = level_photos("in", "out", detector, angles=angle, **options)
    return row


def photo_with(*segments):
    return with_segments(encoded(marked()), *segments)


def exif_segment(tags):
    exif = Image.Exif()
    exif.update(tags)
    return segment(0xE1, exif.tobytes())


def samsung_trailer(*names):
    records = [struct.pack("<2HI", 0, 1, len(name)) + name + b"some data" for name in names]
    entries = [
        struct.pack("<2H2I", 0, 1, sum(map(len, records[number:])), len(record))
        for number, record in enumerate(records)
    ]
    listing = b"SEFH" + struct.pack("<2I", 106, len(names)) + b"".join(entries)
    return b"".join([*records, listing, struct.pack("<I", len(listing)), b"SEFT"])


def png_with(added):
    plain = encoded(marked(), "PNG")
    return plain[:33] + added + plain[33:]


def webp_with(kind):
    body = encoded(marked(), "WEBP", xmp=packet())[8:] + kind + b"\4\0\0\0data"
    return b"RIFF" + struct.pack("<I", len(body)) + body


def photoshop_resource(number):
    return segment(0xED, b"Photoshop 3.0\08BIM" + struct.pack(">H2xI", number, 2) + b"..")


STALE = {
    "signed.tif": (raw_tiff(np.array(marked()), extra=[(52545, 7, 4, 1)]), "credentials"),
    "private.tif": (raw_tiff(np.array(marked()), extra=[(65000, 4, 1, 1)]), "tag 65000"),
    "drone.jpg": (photo_with(exif_segment({0x10F: "DJI"}), segment(0xE3, b"\x12\x34")), "thermal"),
    "unknown.jpg": (photo_with(segment(0xE9, b"Nobody knows")), "APP9"),
    "resource.jpg": (photo_with(photoshop_resource(0x0401)), "resource 1025"),
    "portrait.jpg": (photo_with() + samsung_trailer(b"MCC_Data", b"DualShot_DepthMap_1"), "depth"),
    "trailer.jpg": (photo_with() + b"secret" + samsung_trailer(b"MCC_Data"), "after the picture"),
    "second.jpg": (photo_with() + encoded(marked(60, 60)), "attached picture"),
    "gain map.jpg": (photo_with() + encoded(marked())[:-900] + b"\xff\xd9", "attached picture"),
    "unsafe.png": (png_with(chunk(b"prVT", b"a mask")), "prVT"),
    "offset.png": (png_with(chunk(b"oFFs", bytes(9))), "oFFs"),
    "unknown.webp": (webp_with(b"DPTH"), "DPTH"),
}


@pytest.mark.parametrize("name", STALE)
def test_a_block_that_is_not_known_to_be_safe_is_named(detector, name):
    content, word = STALE[name]
    planned, row = (level(detector, {name: content}, dry_run=dry) for dry in (True, False))
    (dropped,) = row["dropped"]
    assert word in dropped and planned["dropped"] == [dropped]
    assert contents("out")[name.replace(".", ".original.")] == content
    assert b"prVT" not in contents("out")[name]


def test_an_ordinary_phones_photo_is_not_doubled(detector):
    trailer = bytes(20) + CLIP + samsung_trailer(b"Image_UTC_Data", b"MCC_Data")
    content = photo_with(segment(0xEA, b"AROT\0\0curve"), segment(0xE4, bytes(40))) + trailer
    assert level(detector, {"a.jpg": content})["dropped"] == []
    assert contents("out").keys() == {"a.jpg"} and contents("out")["a.jpg"].endswith(trailer)


@pytest.mark.parametrize("place", ["maker note", "FlashPix", "trailer"])
def test_a_preview_that_no_standard_tag_lists_shows_the_turned_photo(detector, place):
    preview = encoded(marked(120, 80), quality=95, comment="old")
    stream = b"FPXR\0\0\2" + bytes(6)
    content = {
        "maker note": photo_with(segment(0xE1, b"Exif\0\0" + camera_exif(marked()) + preview)),
        "FlashPix": photo_with(*(segment(0xE2, stream + p) for p in (preview[:99], preview[99:]))),
        "trailer": photo_with() + bytes(9) + preview,
    }[place]
    row = level(detector, {"a.jpg": content}, angle=12)
    turned = Path(row["output"]).read_bytes()
    new = turned[turned.rindex(b"\xff\xd8\xff") :]
    if place == "FlashPix":
        new = new[:99] + new[99 + 4 + len(stream) :]
    expected = mark_in(Image.open(row["output"]))
    assert mark_in(Image.open(io.BytesIO(new))) == pytest.approx(expected, abs=0.01)
    assert not row["dropped"]


def test_the_focal_length_and_xmps_subject_follow_the_crop(detector):
    subject = "<exif:SubjectArea><rdf:Seq><rdf:li>72</rdf:li><rdf:li>40</rdf:li></rdf:Seq>"
    xmp = packet('exif:FocalLengthIn35mmFilm="100"', subject + "</exif:SubjectArea>")
    content = photo_with(exif_segment({0x8769: {0xA405: 100}}), xmp_segment(xmp))
    row = level(detector, {"a.jpg": content})
    turned = Image.open(row["output"])
    focal = round(100 * np.hypot(240, 160) / np.hypot(*turned.size))
    assert read_picture(row["output"], 8).focal_35mm == focal > 105 and not row["dropped"]
    tags = turned.info["xmp"].decode()
    assert f'35mmFilm="{focal}"' in tags
    place = [int(part.partition("<")[0]) for part in tags.split("<rdf:li>")[1:]]
    assert place == pytest.approx(np.multiply(mark_in(turned), turned.size), abs=1.5)


@pytest.mark.parametrize(("in_photo", "in_sidecar", "left"), [(6, 6, 1), (1, 6, 6), (6, 3, 6)])
def test_a_sidecar_shows_the_new_pixels_as_it_showed_the_old(detector, in_photo, in_sidecar, left):
    def sidecar(orientation, width):
        return packet(f'tiff:Orientation="{orientation}" tiff:ImageWidth="{width}" xmp:Rating="4"')

    files = {
        "a.jpg": photo_with(exif_segment({0x112: in_photo})),
        "a.xmp": sidecar(in_sidecar, 240),
    }
    row = level(detector, files)
    assert contents("out").keys() == files.keys()
    assert contents("out")["a.xmp"] == sidecar(left, Image.open(row["output"]).width)


def test_a_sidecars_region_moves_unless_a_raw_shares_it(detector):
    sidecar = packet("", '<mwg-rs:Area stArea:x="0.3" stArea:y="0.25"/>')
    sidecars = dict.fromkeys(("a.xmp", "a.CR2.xmp", "a.jpg.xmp"), sidecar)
    row = level(detector, {"a.jpg": photo_with(), "a.CR2": b"raw", **sidecars})
    copies = contents("out")
    assert copies["a.xmp"] == copies["a.CR2.xmp"] == sidecar
    place = list(map(float, copies["a.jpg.xmp"].split(b'"')[-4::2]))
    assert place == pytest.approx(mark_in(Image.open(row["output"])), abs=0.006)


@pytest.mark.parametrize("place", ["photo", "sidecar", "darktable"])
def test_a_pending_crop_keeps_a_photo_unturned_or_else_goes(detector, place):
    tilted = encoded(seascape(4))
    files = {
        "photo": {"a.jpg": with_segments(tilted, xmp_segment(packet(CROP)))},
        "sidecar": {"a.jpg": tilted, "a.xmp": packet(CROP)},
        "darktable": {"a.jpg": tilted, "a.jpg.xmp": packet("", DARKTABLE_CROP)},
    }[place]
    row = level(detector, files, angle=None)
    assert not row["levelled"] and "crop" in row["reason"] and contents("out") == files
    row, holder = level(detector, files, angle=4), list(files)[-1]
    assert row["levelled"] and "crop" in row["dropped"][0]
    copy = contents("out")[holder]
    assert b"Crop" not in copy and b'enabled="1"' not in copy
    assert (b"Exposure2012" in copy) == (b"Exposure2012" in files[holder])
    assert contents("out")[holder.replace(".", ".original.", 1)] == files[holder]


def test_the_crop_that_an_export_has_applied_is_no_obstacle(detector):
    exported = xmp_segment(packet(f'{CROP} crs:AlreadyApplied="True"'))
    row = level(detector, {"a.jpg": with_segments(encoded(seascape(4)), exported)}, angle=None)
    assert row["levelled"] and not row["dropped"]


def test_what_an_avifs_owner_cropped_away_stays_away(detector):
    framed = Image.new("RGB", (320, 240), "lime")
    framed.paste(marked(), (20, 60))
    row = level(detector, {"a.avif": cropped_avif(framed, (20, 60, 260, 220))})
    turned = np.asarray(Image.open(row["output"])).astype(int)
    assert turned.shape[1] < 240 and (turned[..., 1] - turned[..., 2]).max() < 100


def scanned_page():
    page, rng = Image.new("1", (400, 560), 1), np.random.default_rng(0)
    for top in range(20, 540, 20):
        words = "".join(rng.choice(list("scanned words "), 50))
        ImageDraw.Draw(page).text((10, top), words, font_size=16)
    return (
        page.convert("L")
        .rotate(4, Image.Resampling.BICUBIC, fillcolor=255)
        .point(lambda level: 255 * (level > 127), "1")
    )


@pytest.mark.parametrize(
    ("kind", "options"),
    [
        ("TIFF", {"compression": "group4"}),
        ("TIFF", {"compression": "group3", "tiffinfo": {262: 0}}),
        ("TIFF", {"compression": "tiff_lzw"}),
        ("TIFF", {}),
        ("PNG", {}),
        ("BMP", {}),
        ("PPM", {}),
    ],
)
def test_a_bilevel_scan_stays_bilevel_and_small(detector, kind, options):
    page = scanned_page()
    content = encoded(page, kind, **options)
    output = Path(level(detector, {f"a.{kind}": content}, angle=4)["output"])
    turned = Image.open(output)
    assert turned.mode == "1" and output.stat().st_size < 1.1 * len(content)
    assert np.mean(turned) == pytest.approx(np.mean(page), abs=0.03)
    assert np.asarray(turned).all(axis=1).mean() > 0.15  # the gaps between lines are level


def test_a_jpegs_quality_follows_the_rate_that_it_is_given(landscape):
    pixels = landscape.width * landscape.height
    rate = len(encoded(landscape, quality=85, optimize=True)) / pixels
    assert [_jpeg_quality(landscape, given) for given in (0, rate, 3)] == [75, 85, 95]


def test_a_phones_heic_becomes_a_jpeg_of_about_its_size(shared, detector):
    source = shared / "data/formats/heif/arrow.heic"
    (row,) = level_photos(source, "out", detector, angles=2)
    assert 0.9 < Path(row["output"]).stat().st_size / source.stat().st_size < 1.4
