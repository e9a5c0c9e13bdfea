import io
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from conftest import seascape
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from semline import SemlineError, Simplified
from semline.geometry.lines import as_lines, to_frame
from semline.photos.drawing import to_jpeg
from semline.photos.reading import Picture
from semline.simplification.simplified import KeptObject
from semline.simplification.simplify import simplify_along

NOISE = Picture(np.random.default_rng(0).integers(0, 256, (64, 64, 3), np.uint8), 120, 80)


def survives_encoding(simplified):
    decoded = Simplified.from_bytes(simplified.to_bytes())
    return (decoded.to_png(), decoded.to_svg()) == (simplified.to_png(), simplified.to_svg())


@pytest.mark.parametrize(
    ("lines", "regions"),
    [
        ([], 1),
        ([[0, 0.3, 1, 0.3], [0, 0.6, 1, 0.6]], 3),
        ([[0, 0.5, 1, 0.5], [0, 0, 1, 1], [0, 1, 1, 0]], 6),
        ([[0, 0, 1, 0.5]], 2),
        ([[0, 0.5, 1, 0.5], [0, 0.5, 1, 0.5]], 2),
    ],
    ids=["none", "parallel", "concurrent", "corner", "repeated"],
)
def test_awkward_arrangements(lines, regions):
    simplified = simplify_along(NOISE, as_lines(lines), np.ones(len(lines)))
    assert (np.bincount(np.array(simplified.to_image()).ravel()) > 20).sum() == regions
    assert survives_encoding(simplified)


@given(st.integers(0, 2**32 - 1), st.integers(1, 6))
def test_any_picture_decodes_to_itself_within_the_papers_budget(seed, count):
    rng = np.random.default_rng(seed)
    simplified = simplify_along(NOISE, to_frame(rng.random((count, 4))), rng.random(count) * 0.8)
    segments = simplified.arrangement.borders(simplified.regions).sum()
    assert survives_encoding(simplified)
    assert len(simplified.to_bytes()) <= 16 + 8 * segments + 3 * len(simplified.colours)


def test_a_segment_between_like_colours_goes_and_one_between_unlike_colours_stays(tmp_path):
    pixels = np.full((64, 64, 3), [90, 150, 230], np.uint8)
    pixels[16:, :32], pixels[16:, 32:] = [20, 110, 20], [220, 190, 120]
    lines = as_lines([[0, 0.25, 1, 0.25], [0.5, 0, 0.5, 1]])
    simplified = simplify_along(Picture(pixels, 64, 64), lines, np.array([0.4, 0.4]))
    assert len(simplified.colours) == 3
    (one_word := tmp_path / "words.json").write_text("[[50, 0, 0]]")
    unsure = Picture(pixels, 64, 64), lines, np.zeros(2)
    assert len(simplify_along(*unsure, one_word).colours) < len(simplify_along(*unsure).colours)
    assert np.abs(np.array(simplified.to_image().convert("RGB")).astype(int) - pixels).mean() < 5


def test_kept_objects_are_painted_and_encoded():
    red = KeptObject(np.array([0.2, 0.2, 0.6, 0.6]), to_jpeg(Image.new("RGB", (8, 8), "red")))
    simplified = replace(simplify_along(NOISE, as_lines([]), np.ones(0)), objects=[red])
    assert simplified.to_image().getpixel((48, 32))[0] > 240 and survives_encoding(simplified)


@pytest.mark.slow
def test_the_real_detector_keeps_a_cow(shared, monkeypatch):
    pytest.importorskip("transformers", reason='needs pip install ".[objects]"')
    monkeypatch.delenv("HF_HUB_OFFLINE")
    photo = next((shared / "data/msrc/images").glob("5_*"))
    command = [sys.executable, "-m", "semline", "simplify", photo, "--out", ".", "--keep-objects"]
    done = subprocess.run(command, capture_output=True, text=True)
    if "cannot load it" in done.stderr:
        pytest.skip("the model hub cannot be reached")
    assert done.returncode == 0
    simplified, true = Simplified.load(f"{photo.stem}.sls"), Image.open(photo)
    box = (simplified.objects[0].box * np.tile(true.size, 2)).tolist()
    errors = [
        np.abs(np.array(each.to_image().convert("RGB").crop(box), int) - true.crop(box)).mean()
        for each in (simplified, replace(simplified, objects=[]))
    ]
    assert errors[0] < 0.25 * errors[1]


def test_a_version_1_file_still_opens():
    stored = bytes.fromhex("534c5301 08000000 04000000 0100 0000 0080 ffff 0080 80 0000ff 00ff00")
    image = Image.open(io.BytesIO(Simplified.from_bytes(stored).to_png())).convert("RGB")
    assert (image.size, image.getpixel((4, 0)), image.getpixel((4, 3))) == (
        (8, 4),
        (0, 0, 255),
        (0, 255, 0),
    )


def test_the_commands_write_and_decode_the_same_picture(cli):
    seascape(4).save("sea.jpg")
    _, (row,), _ = cli("simplify", "sea.jpg", "--out", "out")
    content = Path("out/sea.sls").read_bytes()
    assert (row["regions"], row["bytes"]) == (2, len(content))
    assert row["compression_ratio"] == pytest.approx(600 * 400 * 3 / len(content), abs=0.1)
    assert len(ElementTree.parse("out/sea.svg").getroot()) == 2
    assert cli("decode", "out", "--out", "again")[0] == 0
    assert Path("again/sea.png").read_bytes() == Path("out/sea.png").read_bytes()
    for damaged, cause in (
        (content[:-1], "cut short"),
        (b"SLS\x02" + content[4:], "newer"),
        (b"", "not a"),
    ):
        Path("bad.sls").write_bytes(damaged)
        with pytest.raises(SemlineError, match=cause):
            Simplified.load("bad.sls")
