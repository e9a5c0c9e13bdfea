"""The line metrics as a torchmetrics class."""

from collections.abc import Sequence

import numpy as np
import torch
from torchmetrics import Metric
from torchmetrics.utilities import dim_zero_cat

from semline.geometry.lines import Array
from semline.metrics.lines import ROW_LENGTH, count_image, scores


class LineScores(Metric):
    """AUC_A, AUC_P, AUC_R, AUC_F, HIoU and EA, as a dict of tensors from 0 to 100.

    A distributed sampler pads its shares with repeats, so each image is counted once by its id.
    """

    full_state_update = False
    higher_is_better = True
    rows: list[torch.Tensor]

    def __init__(self) -> None:
        super().__init__()
        self.add_state("rows", default=[], dist_reduce_fx="cat")

    def update(
        self,
        image_ids: Sequence[int],
        predicted: Sequence[Array],
        true: Sequence[Array],
        primaries: Sequence[int | None],
    ) -> None:
        for image_id, *labelled in zip(image_ids, predicted, true, primaries, strict=True):
            row = np.append(image_id, count_image(*labelled))  # type: ignore[arg-type]
            self.rows.append(torch.tensor(row, dtype=torch.float32, device=self.device))

    def compute(self) -> dict[str, torch.Tensor]:
        rows = dim_zero_cat(self.rows).reshape(-1, ROW_LENGTH + 1).cpu().double().numpy()
        _, first = np.unique(rows[:, 0], return_index=True)
        return {name: torch.tensor(value) for name, value in scores(rows[first, 1:].sum(0)).items()}
