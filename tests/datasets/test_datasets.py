import json
from pathlib import Path

import pytest
from PIL import Image

from semline import SemlineError
from semline.datasets import hlw, sel
from semline.datasets.layouts import read_split


def lay_out(root, files):
    """Write text files, and a 200x100 image for each name that has no text."""
    for name, text in files.items():
        path = Path(root, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        if text is None:
            Image.new("RGB", (200, 100)).save(path)
        else:
            path.write_bytes(text.encode())
    return Path(root)


SEL = {
    "train_idx_1716.txt": "7",
    "test_idx_1716.txt": "7\n8",
    f"{sel.IMAGES}/0007.jpg": None,
    f"{sel.IMAGES}/0008.jpg": None,
    f"{sel.LABELS}/0007.txt": "0, 0, 0, 0, 400, 400\n0.5, 80.5, 400.5, 120.5, 400, 400\n",
    f"{sel.LABELS}/0008.txt": "0, 0, 0, 0, 400, 400\n",
    f"{sel.PRIMARIES}/pri_0007.txt": "0\n1\n",
}
SHAPE = {"label": "Primary", "shape_type": "line", "points": [[0, 20], [200, 30]]}
ROW = {
    "image": "a.jpg",
    "width": 200,
    "height": 100,
    "lines": [{"x1": 0, "y1": 20, "x2": 200, "y2": 30}],
}
LAYOUTS = {
    "sel": SEL,
    "nkl": {"val.txt": "NKL/a\n", "Data/a.jpg": None, "Data/a.txt": "1 0 20 200 30"},
    "cdl": {
        "test/Images/Hor/a.jpg": None,
        "test/Labels/Hor/a.txt": "0 20 200 30\r\n\r\n",
        "test/Images/Low/unscored.jpg": None,
        "test/Labels/Low/unscored.txt": "",
    },
    "hlw2": {
        "split/test.txt": "b/a,1.jpg",
        "images/b/a,1.jpg": None,
        "metadata.csv": "b/a,1.jpg,100,200,-100,30,100,20",
    },
    "hlw": {
        "split/test.txt": "b/a.jpg",
        "images/b/a.jpg": None,
        "metadata.csv": "b/a.jpg,-100,30,100,20",
    },
    "labelme": {
        "a.jpg": None,
        "a.json": json.dumps({"imagePath": "C:\\old\\a.jpg", "shapes": [SHAPE]}),
    },
    "jsonl": {"a.jpg": None, "labels.jsonl": f"\ufeff{json.dumps(ROW)}\r\n\r\n"},
    "csv": {"a.jpg": None, "labels.csv": "image,x1,y1,x2,y2\na.jpg,0,20,200,30\n"},
    "excel": {
        "a.jpg": None,
        "Labels.CSV": "\ufeffMy lines;;\r\n\r\nX1;Y1;X2;Y2; Image \r\n;;;;\r\n0;20,0;200;30;a.jpg",
    },
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_same_line(layout):
    (record,) = read_split(lay_out("set", LAYOUTS[layout]), "test")
    assert (record.width, record.height) == (200, 100)
    assert record.lines[0] == pytest.approx([0, 20, 200, 30]) and len(record.lines) == 1
    assert record.primary == (0 if layout in ("sel", "hlw", "hlw2", "labelme") else None)


@pytest.mark.parametrize(
    ("files", "message"),
    [
        (
            SEL | {f"{sel.LABELS}/0007.txt": "\n1, 2, x, 4, 400, 400"},
            "0007.txt, row 2: 'x' is not a number",
        ),
        (SEL | {"test_idx_1716.txt": "9"}, "0009.jpg: No such file"),
        ({"labels.jsonl": '{"image": "a.jpg", "lines": []}'}, "row 1: 'width' is missing"),
        (
            {"a.jpg": None, "labels.csv": "image,x1,y1,x2,y2\na.jpg,1,1,1,1"},
            "row 2: .*two different points",
        ),
        (
            {"a.jpg": None, "labels.csv": "image;x1;y1;x2;y2\na.jpg;0;1;1,200;5"},
            "row 2: .*thousands",
        ),
        ({"labels.csv": "image,x1,y1,x2,y2\nb.jpg,0,1,2,3"}, "row 2: there is no image 'b.jpg'"),
        (
            {"a.jpg": None, "labels.csv": "image;x1;y1;x2;y2\na.jpg;0;1,5;1.200;5"},
            "row 2: .*thousands",
        ),
        ({"a1,2.jpg": None, "labels.csv": "image;x1;y1;x2;y2\na1,2.jpg;0;1;1,200;5"}, "thousands"),
        ({"a.jpg": None}, "not a data set"),
        ({"a.jpg": None, "labels.csv": "image,x1,y1,x2,y2\na.jpg,0,0.2,1,0.3"}, "from 0 to 1"),
    ],
)
def test_a_broken_set_names_the_file_and_the_cause(files, message):
    with pytest.raises(SemlineError, match=message):
        read_split(lay_out("set", files), "test")


def test_an_image_may_have_no_line():
    (record,) = read_split(
        lay_out("set", {"a.jpg": None, "labels.csv": "image,x1,y1,x2,y2\na.jpg"}), "test"
    )
    assert record.lines.shape == (0, 4)


def test_hlws_real_labels_cover_its_test_split(shared):
    horizons = hlw.read_horizons(shared / "data/hlw/metadata.csv")
    names = (shared / "data/hlw/split/test.txt").read_text().split()
    assert len(names) == 2018 and set(names) <= set(horizons)


def test_check_draws_labels_and_names_a_misfit(cli):
    turned = ROW | {"image": "b.jpg", "width": 100, "height": 200}
    lay_out(
        "set",
        {"a.jpg": None, "b.jpg": None, "labels.jsonl": f"{json.dumps(ROW)}\n{json.dumps(turned)}"},
    )
    status, (counts,), messages = cli("check", "set", "--draw", "drawn")
    assert (status, counts["all"]["lines"]) == (1, 2) and "b.jpg: is 200x100" in messages
    assert Image.open("drawn/a.jpg").getpixel((100, 25))[0] > 120


def test_predictions_go_through_labelme_and_corrections_stay(cli):
    lay_out(".", {"a.jpg": None, "found.jsonl": json.dumps(ROW)})
    assert cli("to-labelme", "found.jsonl", "--out", "fix")[0] == 0
    labels = Path("fix/a.json")
    labels.write_text(labels.read_text().replace("30.0", "35.0"))
    assert cli("to-labelme", "found.jsonl", "--out", "fix")[0] == 0
    assert read_split(Path("fix"), "test")[0].lines.tolist() == [[0, 20, 200, 35]]
