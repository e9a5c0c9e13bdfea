import json
import shutil

import numpy as np
from PIL import Image
from scipy.io import savemat
from streets import write_berkeley

from semline.datasets.segmentations import Segmented, named_regions, read_segmented


def test_a_copy_of_bsds500_may_have_any_one_split(tmp_path):
    write_berkeley(tmp_path, 2, 0)
    for folder in ("images", "groundTruth"):
        shutil.move(tmp_path / folder / "train", tmp_path / folder / "val")
    assert {split: len(own) for split, own in read_segmented(tmp_path).items()} == {"val": 2}


def test_thin_gaps_between_polygons_are_filled_and_large_ones_ignored(tmp_path):
    Image.new("RGB", (400, 300)).save(tmp_path / "a.png")
    boxes = [[0, 0], [400, 98]], [[0, 102], [400, 200]]
    shapes = [{"label": "x", "shape_type": "rectangle", "points": box} for box in boxes]
    (tmp_path / "a.json").write_text(json.dumps({"imagePath": "a.png", "shapes": shapes}))
    truth = named_regions(Segmented(tmp_path / "a.png", tmp_path / "a.json"))
    assert set(np.nonzero(truth.outline)[0]) <= {99, 100} and truth.outline.sum() == 400
    assert truth.ignored[200:].all() and not truth.ignored[:190].any()


def test_named_segments_stay_apart_and_an_unnamed_one_is_ignored(tmp_path):
    bands = np.repeat(np.arange(5), 30 * 40).reshape(150, 40)
    drawn = np.array([{"Segmentation": bands // size + 1} for size in (1, 5, 1)])
    savemat("a.mat", {"groundTruth": drawn})
    senses = {0: "dog.n.01", 1: "dog.n.01", 3: "sky.n.01", 4: "dog.n.01"}
    truth = named_regions(Segmented(tmp_path / "a.png", tmp_path / "a.mat", senses))
    assert truth.names == list(senses.values())
    assert truth.ignored[15::30, 20].tolist() == [False, False, True, False, False]
    assert truth.regions[[15, 45, 105, 135], 20].tolist() == [0, 1, 2, 3]
