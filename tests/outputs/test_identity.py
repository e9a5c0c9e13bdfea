"""A photo is the same photo after its tags are edited, and another picture is a stranger."""

import shutil
from pathlib import Path

import pytest
from libraries import contents, encoded, exiftool, marked, put, segment, with_segments
from PIL import Image, ImageOps

from semline import level_photos
from semline.outputs.pictures import picture_digest

FORMATS = {"jpg": "JPEG", "png": "PNG", "tif": "TIFF", "webp": "WEBP", "avif": "AVIF"}
FORMATS |= {"gif": "GIF", "ppm": "PPM", "bmp": "BMP"}


def tagged(kind, text, picture=None):
    exif = Image.Exif()
    exif[0x010E] = text
    return encoded(picture or marked(90, 60), kind, exif=exif.tobytes(), comment=text)


def level(detector, **options):
    return [(row["angle"], row["output"]) for row in level_photos("in", "out", detector, **options)]


@pytest.mark.parametrize("suffix", FORMATS)
def test_a_retagged_photo_keeps_its_angle_and_its_output_is_replaced(detector, suffix):
    put(f"in/a.{suffix}", tagged(FORMATS[suffix], "at my home"))
    level(detector, angles=7)
    put(f"in/a.{suffix}", tagged(FORMATS[suffix], "away"))
    assert level(detector) == [(7, f"out/a.{suffix}")]
    assert not any(b"at my home" in content for content in contents("out").values())
    put(f"in/a.{suffix}", tagged(FORMATS[suffix], "away", ImageOps.mirror(marked(90, 60))))
    assert level(detector) == [(0, f"out/a-2.{suffix}")]


@pytest.mark.slow
def test_exiftool_changes_no_real_photos_identity(shared):
    shutil.copytree(shared / "data/formats", "in", copy_function=shutil.copyfile)
    photos = [p for p in Path("in").rglob("*.*") if p.suffix not in (".txt", ".bmp")]
    before = list(map(picture_digest, photos))
    for edit in (["-GPSLatitude=50", "-XMP:Title=" + "long" * 99], ["-exif:all=", "-xmp:all="]):
        exiftool("-m", "-overwrite_original", *edit, *photos)
        assert list(map(picture_digest, photos)) == before and all(before)


@pytest.mark.parametrize("only_changed", [False, True])
def test_no_kept_original_or_companion_keeps_the_old_tags(detector, only_changed):
    signed = with_segments(tagged("JPEG", "at my home"), segment(0xEB, b"JP\0\1\0\0\0\1jumbc2pa"))
    put("in/a.jpg", signed), put("in/a.CR2", b"raw")
    level(detector, angles=7)
    assert set(contents("out")) == {"a.jpg", "a.original.jpg", "a.CR2"}
    put("in/a.jpg", tagged("JPEG", "away")), put("in/a.CR2", b"retagged")
    level(detector, only_changed=only_changed)
    assert set(contents("out")) == {"a.jpg", "a.CR2"}
    assert contents("out")["a.CR2"] == (b"raw" if only_changed else b"retagged")


def test_an_output_whose_tags_were_edited_is_still_the_result(detector):
    put("in/a.jpg"), put("in/a.xmp", b"unrated")
    level(detector, angles=7)
    put("out/a.jpg", with_segments(Path("out/a.jpg").read_bytes(), segment(0xFE, b"caption")))
    put("out/a.xmp", b"five stars")
    before = contents("out")
    assert level(detector) == level(detector, rule="primary") == [(7, "out/a.jpg")]
    assert contents("out") == before


def test_copies_with_other_tags_each_keep_their_output_in_any_order(detector):
    put("x/a.jpg", tagged("JPEG", "one")), put("y/a.jpg", tagged("JPEG", "two"))
    for folders in ("xy", "yx"):
        list(level_photos(list(folders), "out", detector))
        assert contents("out") == {"a.jpg": tagged("JPEG", "one"), "a-2.jpg": tagged("JPEG", "two")}
