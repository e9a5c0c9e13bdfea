"""The ways in which photos reach a detector, and in which a detector reaches another machine."""

import io
import os
import pickle
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from conftest import seascape
from PIL import ExifTags, Image

import semline
from semline import BatchDetector, Detector, SemlineError
from semline.core.model_files import SHIPPED


@pytest.fixture
def content():
    """A JPEG that is stored on its side, also saved as sea.jpg."""
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    seascape(4).transpose(Image.Transpose.ROTATE_90).save("sea.jpg", exif=exif)
    return Path("sea.jpg").read_bytes()


class Download:
    """A stream that can be read only once."""

    def __init__(self, content):
        self.read = io.BytesIO(content).read


def test_bytes_and_file_objects_give_what_their_file_gives(content):
    detector, written = Detector(snap=True), io.BytesIO()
    written.write(content)
    expected = detector.detect("sea.jpg")
    assert expected.lines and expected.width == 600
    with Path("sea.jpg").open("rb") as file:
        sources = [content, bytearray(content), memoryview(content), written, file]
        results = [result for source in sources for result in detector.detect_many(source)]
    results.append(detector.detect(Download(content)))
    assert results == [expected] * 6
    for result in (results[4], pickle.loads(pickle.dumps(results[5]))):
        assert result.draw() == expected.draw()


def test_bad_bytes_and_file_objects_are_named(detector, content):
    with Path("sea.jpg").open() as text, pytest.raises(SemlineError, match=r'sea\.jpg: .* "rb"'):
        detector.detect(text)
    for bad, cause in ((b"", "is empty"), (b"text", "not an image"), (content[:999], "truncated")):
        with pytest.raises(SemlineError, match=f"the image in memory: .*{cause}"):
            detector.detect(bad)


def test_tensors_have_their_channels_first(detector):
    import torch

    pixels = np.array(seascape(4))
    expected, tensor = detector.detect(pixels), torch.from_numpy(pixels).permute(2, 0, 1)
    assert detector.detect((tensor / 255).requires_grad_()) == expected
    assert list(detector.detect_many(tensor)) == [expected]
    assert list(detector.detect_many(torch.stack([tensor, tensor]))) == [expected] * 2
    with pytest.raises(SemlineError, match=r"\(3, height, width\)"):
        detector.detect(torch.from_numpy(pixels))


def test_many_photos_can_go_on_past_bad_ones(detector, content):
    cut = Image.open(io.BytesIO(content[:999]))
    images = ["missing.jpg", cut, "sea.jpg"]
    missing, truncated, found = detector.detect_many(images, keep_going=True)
    assert "missing.jpg: No such file" in str(missing) and isinstance(truncated, SemlineError)
    assert found == detector.detect("sea.jpg")
    with pytest.raises(SemlineError, match="missing"):
        list(detector.detect_many(images))


def test_commands_take_a_list_of_paths_on_standard_input(cli, content, monkeypatch):
    def run(listed, *arguments):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(listed)))
        return cli("detect", *arguments)

    Path("a b.jpg").write_bytes(content)
    status, rows, said = run(b"a b.jpg\r\n\nlost.jpg\0sea.jpg\n", "sea.jpg", "--primary", "-")
    assert [row["image"] for row in rows if row.get("lines")] == ["sea.jpg", "a b.jpg", "sea.jpg"]
    assert status == 1 and "lost.jpg: No such file" in said
    assert "lists no paths" in run(b"", "-")[2]


ELSEWHERE = """
import pickle, sys, semline
assert "elsewhere" in semline.__file__
batch = semline.BatchDetector()
assert not {"onnxruntime", "torch", "ray"} & set(sys.modules)
detectors = pickle.loads(sys.stdin.buffer.read())
assert "elsewhere" in str(detectors[0].path)
pickle.dump([detector.detect("sea.jpg") for detector in detectors], sys.stdout.buffer)
"""


def test_a_pickled_detector_needs_neither_its_install_nor_its_models_file(content):
    shutil.copytree(Path(semline.__file__).parent, "elsewhere/semline", copy_function=os.symlink)
    own = Path(shutil.copy(SHIPPED / "default.onnx", "own.onnx"))
    detectors = [Detector(), Detector(own, threshold=0.02)]
    pickled = pickle.dumps(detectors)
    own.unlink()
    environment = os.environ | {"PYTHONPATH": "elsewhere"}
    printed = subprocess.check_output(
        [sys.executable, "-c", ELSEWHERE], input=pickled, env=environment
    )
    assert pickle.loads(printed) == [detector.detect("sea.jpg") for detector in detectors]
    assert len(pickle.dumps(detectors[0])) < 2000


def test_a_batch_has_the_commands_rows_and_a_bad_files_error(detector, content):
    row, batch = detector.detect("sea.jpg").to_row(), BatchDetector()
    paths, contents = np.array(["far/a.jpg", "far/b.jpg"]), np.array([content, b"text"], object)
    assert batch({"path": paths, "bytes": contents}) == {
        "image": ["far/a.jpg", "far/b.jpg"],
        "width": [600, 0],
        "height": [400, 0],
        "lines": [row["lines"], []],
        "error": [None, "far/b.jpg: not an image, or a damaged one"],
    }
    for columns in ({"path": ["sea.jpg"]}, {"bytes": [content]}):
        assert batch(columns)["lines"] == [row["lines"]]
    assert BatchDetector(Detector(threshold=1))({"bytes": [content]})["lines"] == [[]]
    for columns in ({"photo": [content]}, {"path": [], "bytes": [content]}):
        with pytest.raises(SemlineError, match="a batch"):
            batch(columns)


def test_copies_of_a_batch_detector_load_its_model_once(content, monkeypatch):
    opened, open_model = [], Detector._open_model
    monkeypatch.setattr(Detector, "_open_model", lambda self: opened.append(1) or open_model(self))
    batch = BatchDetector(shutil.copy(SHIPPED / "default.onnx", "own.onnx"))
    for _ in range(2):
        assert batch({"bytes": [content]})["lines"][0]
        batch = pickle.loads(pickle.dumps(batch))
    assert len(opened) == 1
