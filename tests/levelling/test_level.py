import os
import subprocess
import sys
from pathlib import Path
from unittest.mock import Mock

import cv2
import numpy as np
import pytest
from conftest import seascape
from libraries import contents, encoded, marked, put
from PIL import Image, ImageCms

from semline import Detector, SemlineError, level_photos, levelling
from semline.levelling import decisions

PROFILE = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()


def horizon_rows(picture):
    """Where the sea begins near the left and the right border, as shares of the height."""
    red = np.array(picture.convert("RGB"))[:, [3, -4], 0]
    return (red < 70).argmax(0) / len(red)


def test_photos_that_are_left_alone_are_copied_exactly(cli):
    seascape(0).save("sea.jpg")
    seascape(0.2).save("land.jpg")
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


def test_a_dry_run_decides_the_same_and_names_stay_text(cli):
    seascape(6).save("<b onload=x>.jpg")
    _, (planned,), _ = cli("level", ".", "--out", "out", "--dry-run")
    assert not list(Path("out").rglob("*.jpg"))
    sheet = Path("out/contact-sheet.html").read_text()
    assert "&lt;b onload" in sheet and "<b onload" not in sheet
    _, (done,), _ = cli("level", ".", "--out", "out")
    assert done["levelled"] and planned == done | {"output": None}


def test_own_angles_come_from_a_spreadsheet(cli):
    seascape(5).save("a.jpg")
    Path("angles.csv").write_text("Image;Angle\na.jpg;-1,5\n")
    assert cli("level", "a.jpg", "--out", "out", "--angles", "angles.csv")[1][0]["angle"] == -1.5
    Path("angles.csv").write_text("image,angle\nb.jpg,1\n")
    assert "b.jpg" in cli("level", "a.jpg", "--out", "out", "--angles", "angles.csv")[2]


def angles_of(*arguments, **options):
    return [row["angle"] for row in level_photos(*arguments, **options)]


def test_an_interrupted_folder_resumes_and_a_new_angle_redoes_only_its_photo(detector):
    for number in range(9):
        put(f"in/{number}.jpg")
    first = level_photos("in", "out", detector, angles=3)
    next(first)
    first.close()
    put("out/0.jpg", b"retouched")
    assert angles_of("in", Path("out").absolute(), detector, angles=3) == [3] * 9
    before = contents("out")
    assert angles_of("in", "out", detector, angles={"1.jpg": -2})[:3] == [3, -2, 3]
    assert {name for name, _ in contents("out").items() - before.items()} == {"1.jpg"}
    assert before["0.jpg"] == b"retouched" and "0-2.jpg" in before and len(before) == 10


def test_own_angles_are_remembered_until_they_are_handed_back(detector):
    put("in/2023/a.jpg"), put("in/2024/a.jpg")
    assert angles_of("in", "out", detector, angles={"2023/a.jpg": 2, "in/2024/a.jpg": 3}) == [2, 3]
    assert angles_of("in", "out", detector, angles=7, dry_run=True) == [7, 7]
    assert angles_of("in", "out", detector) == [2, 3]
    assert angles_of("in", "out", detector, angles={"2023/a.jpg": None}) == [0, 3]
    assert angles_of("in", "out", detector, forget_angles=True) == [0, 0]
    assert contents("out") == contents("in")
    for folder, row in (("in/2024", "2023/a.jpg"), ("in", "a.jpg")):
        with pytest.raises(SemlineError, match=r"names [02] of the photos"):
            angles_of(folder, "out", detector, angles={row: 2})


def test_a_rerun_loads_no_image_library_until_the_estimator_changes(cli, monkeypatch):
    put("in/a.jpg")
    first = cli("level", "in", "--out", "out")[1]
    bare = "import runpy, sys; sys.modules['numpy'] = None; runpy.run_module('semline')"
    rerun = subprocess.run([sys.executable, "-c", bare, "level", "in", "--out", "out"])
    assert rerun.returncode == 0
    monkeypatch.setattr(decisions, "plan_level", Mock(side_effect=SemlineError("asked again")))
    assert cli("level", "in", "--out", "out")[1] == first
    monkeypatch.setattr(levelling, "ESTIMATOR_VERSION", "next")
    assert cli("level", "in", "--out", "out")[1][0]["reason"] == "asked again"


def test_companions_dates_and_modes_go_with_their_photo(cli):
    others = ["a.CR2", "a.xmp", "a.jpg.json", "a.MOV", "b.NEF", "b.NEF.xmp", "notes.txt", "c.mp4"]
    for name in others:
        put(f"in/{name}", name.encode())
    put("in/a.jpg").chmod(0o440), put("in/cut.jpg", b"\xff\xd8"), put("out/a.jpg", b"theirs")
    os.utime("in/a.jpg", (10**9, 10**9))
    status, (photo, raw, _), messages = cli("level", "in", "--out", "out", "--angle", "3")
    assert status == 1 and "cut.jpg" in messages and "2 other files passed over" in messages
    assert photo["levelled"] and len(photo["companions"]) == 4 and "RAW" in raw["reason"]
    expected = {name.replace("a.", "a-2."): name.encode() for name in others[:6]}
    assert (
        contents("out").items() > (expected | {"cut.jpg": b"\xff\xd8", "a.jpg": b"theirs"}).items()
    )
    turned = Path(photo["output"]).stat()
    assert (turned.st_mtime, turned.st_mode & 0o777) == (10**9, 0o440)
    put("in/a.xmp", b"rated")
    Path("in/a.MOV").unlink()
    assert cli("level", "in/a.jpg", "in/a.xmp", "--out", "out")[0] == 0
    assert contents("out").items() > (expected | {"a-2.xmp": b"rated"}).items()


def test_only_changed_writes_just_the_turned_photos(detector):
    put("in/a.jpg"), put("in/a.xmp", b"rated"), put("in/b.jpg"), put("in/c.NEF", b"raw")

    def outputs(angles):
        rows = level_photos("in", "out", detector, angles=angles, only_changed=True)
        return [row["output"] for row in rows], list(contents("out"))

    assert outputs({"a.jpg": 3, "b.jpg": 0}) == (["out/a.jpg", None, None], ["a.jpg"])
    assert outputs({"a.jpg": 0}) == ([None] * 3, [])


def test_a_dry_run_remembers_angles_for_single_photos_but_no_trial_for_all(detector):
    put("in/a.jpg", encoded(seascape(6))), put("in/b.jpg", encoded(seascape(-6)))
    measured = angles_of("in", "out", detector, dry_run=True)
    angles_of("in", "out", detector, angles={"a.jpg": 0}, dry_run=True)
    angles_of("in", "out", detector, angles=4, dry_run=True)
    angles_of("in", "out", detector, forget_angles=True, dry_run=True)
    assert all(measured) and angles_of("in", "out", detector) == [0, measured[1]]


def test_angles_follow_their_photos_through_subfolders_and_renaming(detector):
    for name in ("2023/a.jpg", "2024/a.jpg", "2024/b.jpg"):
        put(f"in/{name}", encoded(marked(90, 60)))
    assert angles_of("in", "out", detector, angles={"2023/a.jpg": 2, "2024/a.jpg": 3}) == [2, 3, 0]
    assert angles_of("in/2023", "out", detector) == [2]
    assert angles_of("in/2023", "out", detector, angles=5) == [5]
    Path("in").rename("renamed")
    assert angles_of("renamed", "out", detector) == [5, 3, 0]
    put("card/IMG_1.jpg")
    angles_of("card", "out", detector, angles=6)
    Path("card/IMG_1.jpg").rename("beach.jpg")
    assert angles_of("beach.jpg", "out", detector) == [6]


def test_decisions_are_made_again_for_another_snap_edge_map_or_gravity(detector, monkeypatch):
    def decides(detector):
        calls.clear()
        angles_of("in", "out", detector, dry_run=True)
        return bool(calls)

    calls, plan = [], decisions.plan_level
    monkeypatch.setattr(decisions, "plan_level", lambda *a, **k: calls.append(1) or plan(*a, **k))
    monkeypatch.setattr("semline.levelling.folder.SHIPPED", put("w/gravity.json", b"1").parent)
    put("in/a.jpg")
    assert [decides(detector), decides(None)] == [True, False]
    put("w/gravity.json", b"refitted")
    assert decides(detector)
    snapping = Detector(snap=not detector.decoding.snap)
    assert [decides(snapping), decides(snapping)] == [True, False]
    for channel in (0, 1):
        snapping.edge_map = lambda pixels, channel=channel: pixels[..., channel]
        assert decides(snapping)


def test_a_photo_that_fails_gets_a_row_too(cli):
    put("in/cut.jpg", b"\xff\xd8")
    for _ in range(2):
        status, (cut, missing), messages = cli("level", "in", "gone.jpg", "--out", "out")
        assert status == 1 and all(
            f"{r['image']}: {r['reason']}" in messages for r in (cut, missing)
        )
        assert (cut["levelled"], cut["output"], missing["output"]) == (False, "out/cut.jpg", None)
    (error,) = level_photos("in", "out", dry_run=True)
    assert isinstance(error, SemlineError) and error.row == cut | {"output": None}


def test_previews_and_the_page_are_as_private_as_their_photos_and_go_with_them(detector):
    def shown_after_run(path):
        angles_of(path, "out", detector, dry_run=True)
        files = [*Path("out/.semline/previews").iterdir(), Path("out/contact-sheet.html")]
        return sorted(file.stat().st_mode & 0o004 for file in files)

    put("in/a.jpg").chmod(0o644), put("in/b.jpg").chmod(0o644), put("c.jpg").chmod(0o600)
    assert shown_after_run("in") == [4, 4, 4]
    Path("in/b.jpg").chmod(0o600)
    assert shown_after_run("in") == [0, 0, 4]
    assert shown_after_run("c.jpg") == [0, 0, 0, 4]
    Path("in/a.jpg").unlink()
    assert shown_after_run("c.jpg") == [0, 0, 0]


def test_previews_and_the_page_go_with_the_last_photo(cli):
    Path("in").mkdir()
    seascape(3).save("in/a.jpg")
    cli("level", "in", "--out", "out", "--dry-run")
    assert len(list(Path("out").rglob("*.preview"))) == 1
    Path("in/a.jpg").unlink()
    assert "no photos found" in cli("level", "in", "--out", "out")[2]
    assert not [*Path("out").rglob("*.preview"), *Path("out").glob("*.html")]
