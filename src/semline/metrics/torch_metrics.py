"""The line and boundary metrics as torchmetrics classes."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torchmetrics import Metric
from torchmetrics.utilities import dim_zero_cat

from semline.base.arrays import Array
from semline.metrics import boundaries, lines


class _ImageCounts(Metric):
    """A distributed sampler pads its shares with repeats, so each image counts once, by id."""

    full_state_update = False
    higher_is_better = True
    rows: list[torch.Tensor]

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.add_state("rows", default=[], dist_reduce_fx="cat")

    def _add(self, image_id: int, counts: Array) -> None:
        row = np.append(int(image_id), counts)[None]
        self.rows.append(torch.tensor(row, dtype=torch.float32, device=self.device))

    def _counts(self) -> Array:
        rows = dim_zero_cat(self.rows).cpu().double().numpy()
        return rows[np.unique(rows[:, 0], return_index=True)[1], 1:]


def _tensors(scores: dict[str, float]) -> dict[str, torch.Tensor]:
    return {name: torch.tensor(value) for name, value in scores.items()}


class LineScores(_ImageCounts):
    """AUC_A, AUC_P, AUC_R, AUC_F, HIoU and EA, as a dict of tensors from 0 to 100."""

    def update(
        self,
        image_ids: Sequence[int],
        predicted: Sequence[Array],
        true: Sequence[Array],
        primaries: Sequence[int | None],
    ) -> None:
        for image_id, own, labels, primary in zip(
            image_ids, predicted, true, primaries, strict=True
        ):
            self._add(image_id, lines.count_image(own, labels, primary))

    def compute(self) -> dict[str, torch.Tensor]:
        return _tensors(lines.scores(self._counts().sum(0)))


class BoundaryScores(_ImageCounts):
    """The Berkeley ODS, OIS and AP, as a dict of tensors from 0 to 1."""

    def __init__(self, thresholds: int = 99, **options: Any) -> None:
        super().__init__(**options)
        self.thresholds = thresholds

    def update(
        self, image_ids: Sequence[int], strengths: Sequence[Array], drawn: Sequence[Sequence[Array]]
    ) -> None:
        """For each image, an [H, W] map from 0 to 1 and each labeller's boundaries as a mask."""
        for image_id, strength, masks in zip(image_ids, strengths, drawn, strict=True):
            masks = [_array(mask) > 0 for mask in masks]
            self._add(image_id, boundaries.count_image(_array(strength), masks, self.thresholds))

    def compute(self) -> dict[str, torch.Tensor]:
        return _tensors(boundaries.scores(self._counts().reshape(-1, self.thresholds, 4)))


def _array(values: Array | torch.Tensor) -> Array:
    return values.numpy(force=True) if isinstance(values, torch.Tensor) else values
