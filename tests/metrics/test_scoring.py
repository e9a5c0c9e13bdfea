"""`semline evaluate`, on files as people bring them."""

import json
import re
from pathlib import Path

import pytest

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
