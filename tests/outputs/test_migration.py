"""Output folders of earlier releases, built here as those releases wrote them."""

import base64
import hashlib
import json
from pathlib import Path

import pytest
from libraries import contents, encoded, marked, put, segment, with_segments
from PIL import ImageOps

from semline import export_labelme, level_photos


def put_json(name, value):
    put(name, json.dumps(value).encode())


def record_of_0_2(photo, angle, thumbnail=None):
    """With a date that the photo no longer has."""
    output, size = f"in/out/{photo}", Path("in", photo).stat().st_size
    settings = [f"in/{photo}", output[:-4], [size, 1], [1, 1], "largest", "careful", angle, 0.3]
    record = {"settings": settings, "row": {"output": output}}
    if thumbnail:
        record["before"] = "data:image/jpeg;base64," + base64.b64encode(encoded(thumbnail)).decode()
    put_json(f"in/out/.semline/{hashlib.sha256(photo.encode()).hexdigest()[:20]}.json", record)


def test_a_folder_of_release_0_2_keeps_its_files_and_its_angles(detector):
    names = ["a.bmp", "reused.bmp", "x/b.bmp", "y/b.bmp", "z/b.bmp"]
    for name, angle in zip(names, [-2.5, 3, 4, None, 5], strict=True):
        put(f"in/{name}", encoded(marked(90, 60), "BMP"))
        record_of_0_2(name, angle, marked(90, 60) if name != "a.bmp" else None)
    put("in/reused.bmp", encoded(ImageOps.flip(marked(90, 60)), "BMP"))
    put("in/out/a.bmp", b"retouched since")
    put_json("in/out/.semline/outputs.json", dict.fromkeys(names, "owner"))
    for _ in range(2):
        rows = list(level_photos("in", "in/out", detector))
        assert [row["angle"] for row in rows] == [-2.5, 0, 4, 0, 5]
    assert rows[0]["output"] == "in/out/a-2.bmp"
    assert Path("in/out/a.bmp").read_bytes() == b"retouched since"


def test_a_labelme_set_of_release_0_2_gets_no_photo_twice():
    photo = put("a.avif", encoded(marked(90, 60), "AVIF"))
    put_json("found.jsonl", {"image": "a.avif", "width": 90, "height": 60, "lines": []})
    put("old/a-2.avif", photo.read_bytes()), put("old/a-2.json", b"corrected")
    put_json("old/.semline/outputs.json", {"a-2.avif": "owner", "a-2.json": "owner"})
    (row,) = export_labelme("found.jsonl", "old")
    assert (row["output"], row["written"]) == ("old/a-2.json", False) and len(contents("old")) == 2


@pytest.fixture
def photo():
    """Release 0.4.0 has turned it by 7 degrees."""
    photo, turned = put("in/2023/a.jpg"), put("out/2023/a.jpg", b"turned")
    source, output = (hashlib.sha256(p.read_bytes()).hexdigest()[:32] for p in (photo, turned))
    key = hashlib.sha256(ascii((source, "2023/a.jpg", 0)).encode()).hexdigest()[:32]
    owner, entry = f"level:{key}", {"stem": "2023/a", "suffixes": [".jpg"], "wanted": "2023/a"}
    rows = {
        "first photo": "",
        f"angle:{key}": {"angle": 7.0},
        "file:2023/a.jpg": {"name": "2023/a.jpg", "owner": owner, "digest": output, "ours": True},
        owner: entry | {"source": source, "recipe": "0", "is_turned": True},
    }
    put("out/.semline/ledger-1.jsonl", "".join(f"{json.dumps(r)}\n" for r in rows.items()).encode())
    put(f"out/.semline/previews/{source}.preview", encoded(marked(90, 60)))
    return photo


def retag(photo):
    photo.write_bytes(with_segments(photo.read_bytes(), segment(0xFE, b"caption")))


def test_a_ledger_of_release_0_4_keeps_its_angles_and_owns_its_outputs(detector, photo):
    for _ in range(2):
        (row,) = level_photos("in", "out", detector)
        assert (row["angle"], row["output"]) == (7, "out/2023/a.jpg")
        retag(photo)
    assert list(contents("out")) == ["2023/a.jpg"] and b"caption" in contents("out")["2023/a.jpg"]


@pytest.mark.parametrize("is_retagged", [False, True])
def test_its_angles_find_a_photo_that_is_now_named_or_tagged_otherwise(
    detector, photo, is_retagged
):
    if is_retagged:
        retag(photo)
    assert [row["angle"] for row in level_photos("in/2023", "out", detector)] == [7]
