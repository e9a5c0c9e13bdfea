"""`LineScores` takes pixels."""

import pytest
import torch

from semline.metrics.torch_metrics import LineScores

PIXELS, FRAME = torch.tensor([[0.0, 144, 640, 144]]), {"width": 640, "height": 480}


@pytest.mark.parametrize("unit", [[0, 0.3, 1, 0.3], [0.5, 0.3, 1.5, 0.3]])
def test_lines_in_the_unit_square_are_refused_unless_that_is_the_frame(unit):
    unit = torch.tensor([unit])
    for found, true in ((unit, PIXELS), (PIXELS, unit), (unit, unit)):
        with pytest.raises(ValueError, match="pass pixels"):
            LineScores().update([{"lines": found}], [{"lines": true, **FRAME}])
    scores = LineScores()([{"lines": unit}], [{"lines": unit, "width": 1, "height": 1}])
    assert scores["auc_f"] == pytest.approx(100)


def test_a_prediction_that_barely_cuts_the_corner_is_only_a_miss():
    corner = torch.tensor([[0, 0.8, 0.9, 0]])
    assert LineScores()([{"lines": corner}], [{"lines": PIXELS, **FRAME}])["ea_f95"] == 0
