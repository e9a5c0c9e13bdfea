import os
from pathlib import Path

import cv2
import numpy as np
import pytest
from conftest import seascape
from PIL import Image, ImageCms

from semline import level_photos

PROFILE = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()


def horizon_rows(picture):
    """Where the sea begins near the left and the right border, as shares of the height."""
    red = np.array(picture.convert("RGB"))[:, [3, -4], 0]
    return (red < 70).argmax(0) / len(red)


def test_photos_that_are_left_alone_are_copied_exactly(cli, landscape):
    seascape(0).save("sea.jpg")
    landscape.save("land.jpg")
    Image.new("RGB", (90, 60)).save("blank.png")
    status, rows, _ = cli("level", "sea.jpg", "land.jpg", "blank.png", "--out", "out")
    assert status == 0 and len(rows) == 3
    for row in rows:
        assert (row["levelled"], row["angle"]) == (False, 0)
        assert Path(row["output"]).read_bytes() == Path(row["image"]).read_bytes()


@pytest.mark.parametrize("suffix", ["jpg", "png", "tif", "webp", "avif"])
def test_the_format_and_metadata_are_kept_and_the_orientation_is_reset(suffix, cli):
    exif = Image.Exif()
    exif.update({0x0112: 6, 0x010F: "Maker", 0x8769: {0x9003: "2020:01:02 03:04:05"}})
    name = f"sea.{suffix}"
    seascape(5).transpose(Image.Transpose.ROTATE_90).save(
        name, exif=exif.tobytes(), icc_profile=PROFILE
    )
    _, (row,), _ = cli("level", name, "--out", "out", "--angle", "5")
    with Image.open(row["output"]) as saved, Image.open(name) as original:
        tags = saved.getexif()
        assert (saved.format, saved.info["icc_profile"]) == (original.format, PROFILE)
        assert (tags.get(0x0112, 1), tags[0x010F]) == (1, "Maker")
        assert tags.get_ifd(0x8769)[0x9003] == "2020:01:02 03:04:05"
        assert saved.size == (532, 354) and np.ptp(horizon_rows(saved)) < 0.01


@pytest.mark.parametrize("suffix", ["png", "tif"])
def test_sixteen_bit_colour_keeps_its_depth(suffix, cli):
    cv2.imwrite(f"deep.{suffix}", np.full((60, 90, 3), [1001, 20002, 60003], np.uint16))
    _, (row,), _ = cli("level", f"deep.{suffix}", "--out", "out", "--angle", "3")
    assert np.abs(cv2.imread(row["output"], cv2.IMREAD_UNCHANGED) - [1001, 20002, 60003]).max() <= 1


def test_every_sample_format_is_levelled(cli, shared):
    status, rows, messages = cli("level", shared / "data/formats", "--out", "out", "--angle", "3")
    assert status == 0, messages
    assert Image.open("out/heif/arrow.jpg").format == "JPEG"
    assert len({row["output"] for row in rows}) == len(rows) > 40


def test_an_animation_is_not_cut_to_one_frame(cli):
    seascape(5).save("film.gif", save_all=True, append_images=[seascape(6)])
    _, (row,), _ = cli("level", "film.gif", "--out", "out", "--angle", "5")
    assert not row["levelled"] and "frames" in row["reason"]


def test_a_dry_run_decides_the_same_and_names_stay_text(cli):
    seascape(6).save("<b onload=x>.jpg")
    _, (planned,), _ = cli("level", ".", "--out", "out", "--dry-run")
    assert not list(Path("out").glob("*.jpg"))
    sheet = Path("out/contact-sheet.html").read_text()
    assert "&lt;b onload" in sheet and "<b onload" not in sheet and planned["reason"] in sheet
    _, (done,), _ = cli("level", ".", "--out", "out")
    assert done["levelled"] and planned == done | {"output": None}


def test_an_interrupted_folder_resumes_and_a_new_angle_redoes_only_its_photo(detector):
    Path("in").mkdir()
    for number in range(9):
        seascape(5, 150, 100).save(f"in/{number}.jpg")
    first = level_photos(["in"], "out", detector)
    next(first)
    first.close()
    os.utime("out/0.jpg", (1, 1))
    assert len(list(level_photos(["in"], "out", detector))) == 9
    os.utime("out/1.jpg", (1, 1))
    rows = list(level_photos(["in"], "out", detector, angles={"1.jpg": -2}))
    assert rows[1]["angle"] == -2
    assert [Path(f"out/{number}.jpg").stat().st_mtime == 1 for number in (0, 1)] == [True, False]


def test_own_angles_come_from_a_spreadsheet(cli):
    seascape(5).save("a.jpg")
    Path("angles.csv").write_text("Image;Angle\na.jpg;-1,5\n")
    assert cli("level", "a.jpg", "--out", "out", "--angles", "angles.csv")[1][0]["angle"] == -1.5
    Path("angles.csv").write_text("image,angle\nb.jpg,1\n")
    assert "b.jpg" in cli("level", "a.jpg", "--out", "out", "--angles", "angles.csv")[2]


def test_the_originals_folder_is_refused_as_the_output(cli):
    seascape(5).save("a.jpg")
    before = Path("a.jpg").read_bytes()
    status, _, message = cli("level", "a.jpg", "--out", ".")
    assert status == 1 and "holds the original" in message and Path("a.jpg").read_bytes() == before
