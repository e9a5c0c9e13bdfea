"""Which faults are the photo's, and what becomes of them."""

import struct
import subprocess
import sys
from pathlib import Path

import cv2
import numpy as np
import pytest
from libraries import (
    chunk,
    contents,
    cropped_avif,
    directory,
    encoded,
    marked,
    put,
    segment,
    with_segments,
)
from PIL import Image

from semline import SemlineError, level_photos
from semline.core.errors import memory_for
from semline.core.onnx_sessions import open_session
from semline.levelling import saving
from semline.photos.reading import picture_size, read_picture


def with_blank_sectors(jpeg, length):
    return jpeg[:9000] + bytes(length) + jpeg[9000 + length :]


def with_odd_scan_header(jpeg):
    """As in Samsung's panoramas, of which libjpeg warns."""
    return jpeg.replace(b"\x03\x11\0\x3f\0", b"\x03\x11\0\0\0", 1)


@pytest.mark.parametrize("angle", [None, 0, 4])
def test_a_corrupt_jpeg_fails_and_is_copied_as_it_is(landscape, detector, angle):
    sound = encoded(landscape.resize((1600, 900)))
    put("in/blank.jpg", with_blank_sectors(sound, 4096))
    put("in/short.jpg", sound[:9000] + sound[19000:])
    put("in/after a warning.jpg", with_blank_sectors(with_odd_scan_header(sound), 4096))
    for dry_run in (True, False):
        outcomes = list(level_photos("in", "out", detector, angles=angle, dry_run=dry_run))
        assert [isinstance(o, SemlineError) and "corrupt" in str(o) for o in outcomes] == [True] * 3
    assert contents("out") == contents("in")


def test_a_cameras_harmless_slips_are_no_damage(landscape):
    sound = encoded(landscape)
    expected = read_picture(put("sound.jpg", sound), 100).pixels
    for content in (
        sound,
        sound[:-2] + bytes(2000) + sound[-2:],
        sound[:-2] + b"left in the buffer" + sound[-2:],
        sound.replace(b"\xff\xdb", b"stray" * 20 + b"\xff\xdb", 1),
        with_odd_scan_header(sound),
    ):
        assert np.array_equal(
            read_picture(put("a.jpg", content), 100, strict=True).pixels, expected
        )


@pytest.mark.filterwarnings("ignore")  # pytest resets our filter, so a new process checks that
def test_a_jpeg_with_odd_metadata_is_a_photo(detector):
    def exif(*entries):
        return segment(0xE1, b"Exif\0\0II*\0\x08\0\0\0" + directory([(274, 3, 1, 6), *entries]))

    odd = {
        "resolution": exif((282, 1, 1, 72), (296, 3, 1, 2)),
        "beyond": exif((305, 2, 99, 9999), (0x8769, 4, 1, 9999)),
        "pointer": exif((0x8769, 9, 1, 2**31)),
        "profile": exif() + segment(0xE2, b"ICC_PROFILE\0"),
    }
    for name, segments in odd.items():
        put(f"in/{name}.jpg", with_segments(encoded(marked()), segments))
    for row in level_photos("in", "out", detector, angles=4):
        width, height = picture_size(Path(row["output"]))
        assert row["levelled"] and width < height
    reading = "from semline.photos.reading import read_picture; read_picture('in/beyond.jpg', 9)"
    assert subprocess.run([sys.executable, "-c", reading], capture_output=True).stderr == b""


def claiming_a_huge_size():
    small = marked(64, 48)
    jpeg, png = encoded(small), encoded(small, "PNG")
    yield jpeg.replace(b"\x08\0\x30\0\x40", struct.pack(">B2H", 8, 15000, 15000), 1)
    yield png[:8] + chunk(b"IHDR", struct.pack(">2I2B3x", 15000, 15000, 8, 2)) + png[33:]
    yield b"GIF89a" + struct.pack("<2H", 15000, 15000) + encoded(small, "GIF")[10:]
    yield encoded(Image.new("RGB", (5000, 5000)), "WEBP", lossless=True, method=0)


def test_a_small_file_that_claims_a_huge_size_is_refused_unread():
    for content in claiming_a_huge_size():
        with pytest.raises(SemlineError, match=r"huge: claims \d+ x \d+ pixels"):
            read_picture(put("huge", content), 32)


@pytest.mark.parametrize("orientation", [1, 6])
def test_an_avif_is_read_within_its_clean_aperture(orientation):
    framed, exif = Image.new("RGB", (320, 240), "lime"), Image.Exif()
    framed.paste(marked(), (20, 60))
    exif[0x0112] = orientation
    path = put("a.avif", cropped_avif(framed, (20, 60, 260, 220), exif=exif))
    expected = np.rot90(np.asarray(marked()), -(orientation == 6)).astype(int)
    assert picture_size(path) == expected.shape[1::-1]
    assert np.abs(read_picture(path, 240).pixels - expected).mean() < 4


def exhaust_opencv():
    cv2.resize(np.zeros((2, 2, 4)), (2**22, 2**22))


def exhaust_onnxruntime():
    onnx = pytest.importorskip("onnx")
    graph = onnx.parser.parse_model(
        '<ir_version: 8, opset_import: ["": 13]>'
        "g (int64[1] n) => (float[?] y) { y = ConstantOfShape(n) }"
    )
    open_session(graph.SerializeToString(), "graph").run(None, {"n": np.array([2**47])})


@pytest.mark.parametrize("exhaust", [lambda: np.ones(2**47), exhaust_opencv, exhaust_onnxruntime])
def test_running_out_of_memory_names_the_photo_and_the_rest_go_on(exhaust, detector, monkeypatch):
    with pytest.raises(SemlineError, match=r"^a\.jpg: not enough memory"), memory_for("a.jpg"):
        exhaust()
    decide = saving.decide
    monkeypatch.setattr(
        saving, "decide", lambda seen, *rest: exhaust() if seen.width > 99 else decide(seen, *rest)
    )
    failure, row = level_photos(
        [put("in/a.jpg", encoded(marked())), put("in/b.jpg")], "o", detector
    )
    assert "in/a.jpg: not enough memory" in str(failure) and row["output"]


def test_a_bug_in_the_estimator_is_not_blamed_on_the_photo(detector, monkeypatch):
    monkeypatch.setattr(saving, "decide", lambda *_: [][0])
    with pytest.raises(IndexError):
        list(level_photos(put("in/a.jpg"), "out", detector))
