import numpy as np
import pytest
import torch

from semline import SemlineError, evaluate_lines
from semline.datasets.records import Record
from semline.geometry.lines import as_lines, side_of
from semline.metrics.evaluation import count_lines
from semline.metrics.horizon import horizon_scores
from semline.metrics.lines import count_image, hiou, intervals, scores
from semline.metrics.pairing import pair_records
from semline.metrics.torch_metrics import LineScores

FRAME = {"width": 640, "height": 480}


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


def target(*heights, **more):
    return {"lines": torch.tensor(flat(*heights) * [640, 480, 640, 480]), **FRAME, **more}


def test_the_torchmetric_takes_tensors_in_pixels():
    metric = LineScores()
    found = {"lines": target(0.8, 0.3)["lines"].float().requires_grad_()}
    metric.update([found, {"lines": torch.empty(0, 4)}], [target(0.3, primary=0), target(0.5)])
    expected = scores(
        count_image(flat(0.8, 0.3), flat(0.3), 0) + count_image(flat(), flat(0.5), None)
    )
    assert {k: float(v) for k, v in metric.compute().items()} == pytest.approx(expected, abs=1e-3)
    assert expected["auc_r"] == pytest.approx(50) and expected["auc_a"] < 50
    ranked = LineScores()([found | {"scores": torch.tensor([0.2, 0.9])}], [target(0.3, primary=0)])
    assert ranked["auc_a"] == pytest.approx(100)


@pytest.mark.parametrize(
    ("targets", "recall"),
    [
        ([target(0.5, id=0), target(0.6, id=1), target(0.5, id=0)], 50),  # padding under DDP
        ([target(0.5, id=0), target(0.6, id=0), target(0.7, id=0)], 200 / 3),  # ids within a batch
        ([target(0.5), target(0.5), target(0.5)], 200 / 3),
    ],
)
def test_the_torchmetric_counts_only_a_true_repeat_once(targets, recall):
    metric = LineScores()
    for true, is_found in zip(targets, (True, False, True), strict=True):
        metric.update([true if is_found else target()], [true])
    assert metric.compute()["auc_r"] == pytest.approx(recall, abs=1e-3)


def paired(predicted, labelled, *options):
    pairs = pair_records([record(n, 0.5) for n in predicted], list(map(record, labelled)), *options)
    return [prediction.image if len(prediction.lines) else None for prediction, _ in pairs]


def test_rows_pair_by_as_much_of_the_path_as_both_give():
    labels = ["a/1.jpg", "b/1.jpg", "b/2.jpg", "caf\u00e9.jpg"]
    predicted = ["x/a/1.jpg", "x/b/1.jpg", "2.jpg", "CAFE\u0301.JPG"]
    assert paired(predicted[::-1], labels) == predicted
    assert paired(["a.jpg", "A.jpg"], ["A.jpg", "a.jpg"]) == ["A.jpg", "a.jpg"]
    with pytest.raises(SemlineError, match="could be"):
        paired(["1.jpg"], labels)
    with pytest.raises(SemlineError, match="two predictions"):
        paired(["x/1.jpg", "y/1.jpg"], ["1.jpg"])


def test_an_image_without_a_prediction_stops_the_scoring_unless_that_is_meant():
    predicted, labels = ["2024/a.jpg", "2023/b.jpg"], ["2023/a.jpg", "2023/b.jpg"]
    with pytest.raises(SemlineError, match=r"1 of the 2 .* 2023/a.jpg.*--unmatched.*--by-name"):
        paired(predicted, labels)
    assert paired(predicted, labels, "skip") == ["2023/b.jpg"]
    assert paired(predicted, labels, "miss") == [None, "2023/b.jpg"]
    assert paired(predicted, labels, "stop", True) == predicted
    with pytest.raises(SemlineError, match="2 of the 2"):
        paired(["c.jpg"], labels, "miss")


def test_namesakes_pair_by_their_folders():
    labels = [f"s{number}/frame.jpg" for number in range(3000)]
    assert paired([f"clips/{name}" for name in labels[::-1]], labels)[7] == "clips/s7/frame.jpg"


def test_hiou_of_many_lines_is_that_of_their_pixels_and_has_a_limit():
    rng = np.random.default_rng(0)
    sets = [rng.random((count, 4)) for count in (12, 3)]
    points = np.stack(np.meshgrid(*[(np.arange(900) + 0.5) / 900] * 2), -1).reshape(-1, 1, 2)
    ours, theirs = (
        np.unique((side_of(own, points) > 0) @ 2 ** np.arange(len(own)), return_inverse=True)[1]
        for own in sets
    )
    shared = np.zeros((ours.max() + 1, theirs.max() + 1))
    np.add.at(shared, (ours, theirs), 1)
    iou = shared / (shared.sum(1, keepdims=True) + shared.sum(0) - shared)
    assert hiou(*sets) == pytest.approx(np.r_[iou.max(0), iou.max(1)].mean(), abs=0.004)
    with pytest.raises(SemlineError, match="501 lines; the limit"):
        count_lines([(record("a", *np.linspace(0.1, 0.9, 501)), record("a", 0.5))])


def test_horizon_auc():
    pairs = [(record("a", 0.55), record("a", 0.5)), (record("b"), record("b", 0.5))]
    found = horizon_scores(pairs)
    assert (found["auc"], found["centre_line"]["auc"]) == (40, 100)
