"""Which files go with which photo."""

from pathlib import Path

import pytest
from libraries import contents, put

from semline import level_photos

LONG = "PXL_20240817_101530123.PORTRAIT.ORIGINAL_holiday"


def library(*names):
    for name in names:
        put(f"in/{name}", None if name.endswith(".jpg") else name.encode())


def companions(detector, path="in"):
    rows = level_photos(path, "out", detector, angles=0)
    return {Path(r["image"]).name: [Path(c).name for c in r.get("companions", [])] for r in rows}


def test_case_is_ignored_only_where_it_does_not_tell_photos_apart(detector):
    library(*(stem + end for stem in ("IMG_1", "img_1") for end in (".jpg", ".CR2", ".xmp")))
    library("B.jpg", "b.xmp", "C.jpg", "C.NEF", "c.NEF", "c.xmp", "d.jpg", "d.XMP", "d.xmp")
    expected = {
        "B.jpg": ["b.xmp"],
        "C.jpg": ["C.NEF"],
        "IMG_1.jpg": ["IMG_1.CR2", "IMG_1.xmp"],
        "c.NEF": ["c.xmp"],
        "d.jpg": ["d.XMP", "d.xmp"],
        "img_1.jpg": ["img_1.CR2", "img_1.xmp"],
    }
    assert companions(detector) == companions(detector) == expected
    assert companions(detector, "in/IMG_1.jpg") == {"IMG_1.jpg": expected["IMG_1.jpg"]}
    copied = contents("out")
    assert sorted(copied.values()) == sorted(contents("in").values())
    assert (copied["IMG_1.CR2"], copied["img_1-2.CR2"]) == (b"IMG_1.CR2", b"img_1.CR2")
    assert len({name.lower() for name in copied}) == len(copied)


@pytest.mark.parametrize(
    "families",
    [
        {"a.jpg": ["a.jpg.json"], "a(1).jpg": ["a.jpg(1).json"], "a(2).jpg": ["a(2).jpg.json"]},
        {"a.jpg": ["a.jpg.supplemental-metadata.json"], "a(1).jpg": ["a.jpg.supplem(1).json"]},
        {"a.jpg": ["a.jpg.supplemental-me.json"], "a-edited.jpg": ["a.jpg.supplemental-me.json"]},
        {"a-bearbeitet(1).jpg": ["a.jpg(1).json"]},
        {"a(1).jpg": ["a(1).MP4", "a.jpg(1).json", "a.MP4(1).json"]},
        {f"{LONG}.jpg": [f"{LONG[:46]}.json"], f"{LONG}(1).jpg": [f"{LONG[:46]}(1).json"]},
        {f"{LONG[:44]}.jpg": [f"{LONG[:44]}.j.json"], "PXL_20240817_101530123.jpg": []},
    ],
)
def test_takeouts_json_files_go_with_their_photos_under_their_own_names(detector, families):
    library(*families, *(name for names in families.values() for name in names))
    assert companions(detector) == companions(detector) == families
    assert contents("out") == contents("in")


def test_a_takeout_file_follows_its_photos_number_and_a_short_name_is_not_a_shortened_one(detector):
    library("abc(1).jpg", "abc.jpg(1).json", "ab(1).json"), put("out/abc(1).jpg", b"theirs")
    companions(detector)
    assert set(contents("out")) == {"abc(1).jpg", "abc(1)-2.jpg", "abc(1)-2.jpg.json"}
