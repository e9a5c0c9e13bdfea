"""`semline evaluate` and `semline compare`, on files as people bring them."""

import json
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from semline.datasets.records import Record, read_records, write_records
from semline.geometry.lines import as_lines

LINE = {"x1": 0, "y1": 20, "x2": 80, "y2": 20}
OTHER = {"x1": 0, "y1": 50, "x2": 80, "y2": 45}
ROW = {"image": "a.jpg", "width": 80, "height": 60, "lines": [OTHER, LINE | {"primary": True}]}


@pytest.fixture
def evaluate(cli):
    def run(*rows, options=()):
        Path("set").mkdir(exist_ok=True)
        Path("set/labels.jsonl").write_text("\n".join(map(json.dumps, rows)))
        Path("found.jsonl").write_text(json.dumps(ROW | {"image": "A.JPG", "lines": [LINE, OTHER]}))
        return cli("evaluate", "lines", "found.jsonl", "--data", "set", *options)

    return run


@pytest.mark.parametrize(
    "rows",
    [
        [ROW],
        [ROW, ROW | {"image": "./a.jpg"}],
        [ROW | {"lines": [OTHER | {"primary": 0}, LINE | {"primary": 1}]}],
        [ROW | {"lines": [OTHER, LINE | {"primary": "Yes"}]}],
        [ROW | {"lines": [OTHER, OTHER, LINE, LINE | {"primary": True}]}],
    ],
)
def test_the_same_labels_in_another_spelling_score_the_same(rows, evaluate):
    _, (found,), _ = evaluate(*rows)
    assert [found[name] for name in ("auc_a", "auc_r", "auc_p", "images")] == [100, 100, 100, 1]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([ROW | {"lines": [{"x1": 0, "y1": 0.33, "x2": 1, "y2": 0.33}]}], "row 1: .* from 0 to 1"),
        ([ROW | {"width": 60, "height": 80}], "is 80x60, but its labels are for 60x80"),
        ([ROW, ROW | {"lines": [LINE]}], "two rows that differ"),
        ([ROW | {"lines": [LINE | {"primary": "perhaps"}]}], "primary is 'perhaps'"),
        ([ROW | {"lines": [LINE | {"primary": 1}, OTHER | {"primary": 1}]}], "mark one"),
        ([ROW | {"lines": [LINE, OTHER], "primary": 1}], "belongs in the primary line"),
        ([ROW, ROW | {"image": "b.jpg"}], "1 of the 2 labelled images have no prediction"),
    ],
)
def test_labels_that_would_give_a_wrong_number_get_a_message(rows, message, evaluate):
    status, printed, said = evaluate(*rows)
    assert status == 1 and not printed
    assert re.search(message, said), said


def test_unmatched_images_are_skipped_or_missed_on_request_and_a_split_must_exist(evaluate):
    rows = ROW, ROW | {"image": "b.jpg"}
    assert evaluate(*rows, options=["--unmatched", "skip"])[1][0]["auc_r"] == 100
    assert evaluate(*rows, options=["--unmatched", "miss"])[1][0]["auc_r"] == 50
    assert "no split 'tset'" in evaluate(ROW, options=["--split", "tset"])[2]


@pytest.fixture
def labels():
    heights = np.random.default_rng(0).uniform(10, 50, 40)
    records = [
        Record(f"<i>{i}.jpg", 80, 60, as_lines([0, y, 80, y]), 0) for i, y in enumerate(heights)
    ]
    write_records(Path("set/labels.jsonl"), records)
    for record in records:
        Image.new("RGB", (80, 60), "grey").save(Path("set", record.image))
    return records


def shifted(path, labels, shifts):
    moved = [replace(r, lines=r.lines + [0, s, 0, s]) for r, s in zip(labels, shifts, strict=True)]
    write_records(Path(path), moved)


def test_pairing_shows_a_small_difference_that_separate_intervals_hide(cli, labels):
    noise = np.random.default_rng(1).uniform(0, 8, 40)
    shifted("a.jsonl", labels, noise)
    shifted("b.jsonl", labels, noise + 0.3 + 5 * (np.arange(40) == 7))
    _, (found,), _ = cli("compare", "a.jsonl", "b.jsonl", "--data", "set", "--out", "page")
    a, b = (cli("evaluate", "lines", f"{side}.jsonl", "--data", "set")[1][0] for side in "ab")
    for name in ("auc_a", "auc_f", "hiou", "ea_f"):
        assert found[name]["difference"] == pytest.approx(a[name] - b[name], abs=0.011)
        assert 0 < found[name]["interval"][0] < found[name]["difference"]
        assert a["intervals"][name][0] < b["intervals"][name][1]
    images = [json.loads(row) for row in Path("page/images.jsonl").read_text().splitlines()]
    assert np.argmax([row["a"]["hiou"] - row["b"]["hiou"] for row in images]) == 7
    page = Path("page/index.html").read_text()
    assert page.split("<h4>")[1].startswith("&lt;i&gt;7.jpg") and "<i>" not in page
    assert "exists" in cli("compare", "a.jsonl", "b.jsonl", "--data", "set", "--out", "page")[2]
    same = cli("compare", "a.jsonl", "a.jsonl", "--data", "set")[1][0]["auc_f"]
    assert (same["difference"], same["interval"]) == (0, [0, 0])


def test_seeds_give_a_mean_and_a_spread_but_other_settings_do_not(cli, labels):
    for seed, shift in enumerate((1, 3, 5)):
        shifted(f"sweep/{seed}/predictions.jsonl", labels, [shift] * 40)
        Path(f"sweep/{seed}/config.yaml").write_text(f"seed: {seed}\noverrides:\n- {seed}\nlr: 1\n")
    each = [
        cli("evaluate", "lines", file, "--data", "set")[1][0]["auc_f"]
        for file in Path("sweep").glob("*/*.jsonl")
    ]
    found = cli("compare", "sweep", "sweep/0,sweep/2", "--data", "set")[1][0]
    assert found["seeds"] == [3, 2]
    assert found["auc_f"]["a"] == pytest.approx(np.mean(each), abs=0.011)
    assert found["auc_f"]["a_spread"] == pytest.approx(np.std(each, ddof=1), abs=0.011)
    assert found["auc_f"]["interval"][0] < -3 < 3 < found["auc_f"]["interval"][1]

    Path("sweep/1/config.yaml").write_text("seed: 1\nlr: 2\n")
    assert "more than their seed" in cli("compare", "sweep", "sweep/0", "--data", "set")[2]
    path = Path("sweep/2/predictions.jsonl")
    write_records(path, read_records(path)[:9])
    assert "different images" in cli("compare", "sweep/0", "sweep/2", "--data", "set")[2]
