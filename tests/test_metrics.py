import numpy as np
import pytest

from semline import SemlineError, evaluate_lines
from semline.datasets.records import Record
from semline.geometry.lines import as_lines
from semline.metrics.horizon import horizon_scores
from semline.metrics.lines import count_image, hiou, intervals, scores
from semline.metrics.pairing import pair_records
from semline.metrics.torch_metrics import LineScores


def flat(*heights):
    return as_lines([[0, y, 1, y] for y in heights])


def record(image, *heights):
    return Record(image, 100, 100, flat(*heights) * 100)


def test_reference_predictions_score_as_in_the_fields_evaluators(shared):
    found = evaluate_lines(shared / "reference/sel-test-predictions.jsonl", shared / "data/sel")
    names = ("auc_a", "auc_p", "auc_r", "hiou", "ea_p", "ea_r", "ea_f", "ea_f95")
    expected = (95.20, 89.61, 86.30, 83.36, 84.37, 81.25, 82.78, 51.28)
    assert [found[name] for name in names] == pytest.approx(expected, abs=0.15)
    assert found["images"] == 174


def test_a_true_line_is_matched_only_once():
    found = scores(count_image(flat(0.5, 0.5), flat(0.5), 0))
    assert [found[name] for name in ("auc_a", "auc_p", "auc_r", "ea_p")] == pytest.approx(
        [100, 50, 100, 50]
    )


def test_an_image_without_a_prediction_still_counts():
    found = scores(count_image(flat(0.5), flat(0.5), 0) + count_image(flat(), flat(0.5), 0))
    assert [found[name] for name in ("auc_a", "auc_p", "auc_r", "hiou")] == pytest.approx(
        [50, 100, 50, 50]
    )


def test_auc_a_needs_a_primary_label():
    assert "auc_a" not in scores(count_image(flat(0.5), flat(0.5), None))


def test_hiou_averages_over_the_cells_of_both_sets():
    assert hiou(flat(0.5), flat(0.5, 0.75)) == pytest.approx((1 + 0.5 + 1 + 0.5 + 0.5) / 5)


def test_intervals_surround_the_score():
    rows = np.array([count_image(flat(y), flat(0.5), 0) for y in np.linspace(0.2, 0.8, 30)])
    low, high = intervals(rows)["auc_f"]
    assert low < scores(rows.sum(0))["auc_f"] < high < low + 20


def test_the_torchmetric_counts_a_repeated_image_once():
    metric = LineScores()
    metric.update([0, 1, 0], [flat(0.5), flat(), flat(0.5)], [flat(0.5)] * 3, [0] * 3)
    assert metric.compute()["auc_r"] == pytest.approx(50)


def test_rows_pair_by_as_much_of_the_path_as_they_need():
    labels = [
        record("a/1.jpg", 0.1),
        record("b/1.jpg", 0.2),
        record("b/2.jpg", 0.3),
        record("3.jpg"),
    ]
    pairs = pair_records(
        [record("x/b/1.jpg", 0.5), record("x/a/1.jpg", 0.5), record("2.jpg", 0.5)], labels
    )
    assert [prediction.image for prediction, _ in pairs[:3]] == ["x/a/1.jpg", "x/b/1.jpg", "2.jpg"]
    assert not len(pairs[3][0].lines)
    with pytest.raises(SemlineError, match="could be"):
        pair_records([record("1.jpg", 0.5)], labels)
    with pytest.raises(SemlineError, match="no prediction"):
        pair_records([record("9.jpg", 0.5)], labels)


def test_horizon_auc():
    pairs = [(record("a", 0.55), record("a", 0.5)), (record("b"), record("b", 0.5))]
    found = horizon_scores(pairs)
    assert (found["auc"], found["centre_line"]["auc"]) == (40, 100)
