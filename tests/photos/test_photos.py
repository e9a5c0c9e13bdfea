import os
import struct
import zlib
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageOps

from semline import SemlineError
from semline.core.files import replacing
from semline.photos.listing import list_photos
from semline.photos.reading import picture_size, read_picture


def difference(first, second):
    return np.abs(first.astype(int) - second).mean()


@pytest.mark.parametrize("suffix", ["jpg", "png", "tif", "webp"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_exif_orientation_is_applied(orientation, suffix, landscape):
    exif, stored = Image.Exif(), landscape.resize((160, 100))
    exif[0x0112] = orientation
    stored.save(f"photo.{suffix}", exif=exif)
    stored.info["exif"] = exif.tobytes()
    expected = ImageOps.exif_transpose(stored)
    picture = read_picture(f"photo.{suffix}", 40, square=True)
    assert (picture.width, picture.height) == picture_size(Path(f"photo.{suffix}")) == expected.size
    assert difference(picture.pixels, read_picture(np.array(expected), 40, square=True).pixels) < 5


@pytest.mark.parametrize(
    ("mode", "name"), [("CMYK", "a.jpg"), ("P", "a.gif"), ("RGBA", "a.png"), ("RGB", "a.avif")]
)
def test_other_modes_read_like_their_rgb_twin(mode, name, landscape):
    landscape.convert(mode).save(name)
    assert difference(read_picture(name, 64).pixels, read_picture(landscape, 64).pixels) < 4


def test_sixteen_bit_grey_is_scaled_not_clipped(landscape):
    grey = landscape.convert("L")
    Image.fromarray(np.array(grey).astype(np.uint16) * 257).save("deep.png")
    assert difference(read_picture("deep.png", 64).pixels, read_picture(grey, 64).pixels) == 0


def test_every_sample_format_opens(shared):
    photos = list_photos([shared / "data/formats"])
    assert len(photos) > 40
    assert all(
        read_picture(photo.path, 32, square=True).pixels.shape == (32, 32, 3) for photo in photos
    )


def test_bad_files_are_named_with_their_cause(landscape):
    landscape.save("whole.jpg")
    header = b"IHDR" + struct.pack(">IIBBBBB", 40000, 40000, 8, 2, 0, 0, 0)
    huge = (
        b"\x89PNG\r\n\x1a\n\0\0\0\r"
        + header
        + struct.pack(">I", zlib.crc32(header))
        + b"\0\0\0\0IDAT"
    )
    causes = {
        b"": "empty",
        b"words": "not an image",
        Path("whole.jpg").read_bytes()[:9000]: "truncated",
        huge: "limit",
    }
    for content, cause in causes.items():
        Path("bad.jpg").write_bytes(content)
        with pytest.raises(SemlineError, match=f"bad.jpg: .*{cause}"):
            read_picture("bad.jpg", 32)


def touch(*names):
    for name in names:
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(name)


def test_a_folder_lists_only_its_photos():
    touch("in/B.JPG", "in/a [1].png", "in/notes.txt", "in/._a.jpg", "in/sub/c.heic", "in/out/d.jpg")
    assert [p.relative for p in list_photos(["in"], skip=lambda folder: folder.name == "out")] == [
        "B.JPG",
        "a [1].png",
        "sub/c.heic",
    ]


def test_links_are_followed_and_what_cannot_be_searched_is_named(monkeypatch):
    touch("in/a.jpg", "in/locked/b.jpg", "elsewhere/c.jpg")
    for name, target in {"linked": "../elsewhere", "up": "..", "loop": "loop"}.items():
        Path("in", name).symlink_to(target)
    os.mkfifo("in/pipe.jpg")
    scandir = os.scandir

    def refusing(path):  # as root, no mode would keep us out
        if Path(path).name == "locked":
            raise PermissionError(13, "Permission denied")
        return scandir(path)

    monkeypatch.setattr(os, "scandir", refusing)
    photos = list_photos("in")
    assert [p.relative for p in photos if not p.problem] == ["a.jpg", "linked/c.jpg"]
    assert {p.path for p in photos if p.problem} == {"in/locked", "in/loop", "in/pipe.jpg", "in/up"}


def test_a_truncated_pil_image_is_refused_like_a_file(landscape):
    landscape.save("whole.jpg")
    Path("cut.jpg").write_bytes(Path("whole.jpg").read_bytes()[:9000])
    with Image.open("cut.jpg") as image, pytest.raises(SemlineError, match=r"cut.jpg: .*truncated"):
        read_picture(image, 32)


@pytest.mark.parametrize("failure", [OSError(28, "No space left on device"), KeyboardInterrupt()])
def test_a_failed_write_leaves_the_old_file_and_nothing_else(failure, tmp_path):
    touch("result")
    with pytest.raises((SemlineError, KeyboardInterrupt)), replacing(Path("result")) as scratch:
        scratch.write_text("half")
        raise failure
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("result", "result")]


@pytest.mark.parametrize("suffix", ["jpg", "tif"])
def test_the_focal_length_comes_with_the_picture(suffix):
    exif = Image.Exif()
    exif[0x8769] = {0xA405: 26}
    Image.new("RGB", (9, 9)).save(f"wide.{suffix}", exif=exif.tobytes())
    assert read_picture(f"wide.{suffix}", 8).focal_35mm == 26
    assert read_picture(np.zeros((9, 9), np.uint8), 8).focal_35mm is None
