"""The line and boundary metrics as torchmetrics classes."""

import hashlib
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import torch
from torchmetrics import Metric
from torchmetrics.utilities import dim_zero_cat

from semline.core.arrays import Array
from semline.geometry.lines import scale
from semline.metrics import boundaries, lines

_NO_ID = -1
_UNIT_REACH = 2.5  # `propose` gives points up to a side's length outside the unit square


def _array(values: Any) -> Array:
    if isinstance(values, torch.Tensor):
        values = values.detach().cpu().double()
    return np.asarray(values)


def _check_pixels(given: Array, width: float, height: float) -> None:
    is_near_origin = (np.abs(given) < _UNIT_REACH).all()
    # Lines in pixels are that short only if they cut off the corner, with an end on each axis.
    cuts_corner = np.isclose(given.reshape(-1, 2), 0, atol=1e-3).any(1).all()
    if is_near_origin and not cuts_corner and max(width, height) > _UNIT_REACH:
        raise ValueError(
            f"the lines of a {width:g} x {height:g} image are in the unit square; "
            "pass pixels: multiply x by its width and y by its height"
        )


def _unit_lines(values: Any, width: float, height: float) -> Array:
    given = _array(values).astype(float)
    if given.size and (given.ndim != 2 or given.shape[1] != 4):
        raise ValueError(f"lines have the shape [N, 4], not {list(given.shape)}")
    _check_pixels(given, width, height)
    return scale(given.reshape(-1, 4), 1 / width, 1 / height)


def _key(image_id: Any, labels: Array) -> int:
    """A repeat has the same id and the same labels, so ids that restart in each batch drop none."""
    name = str(_array(image_id).ravel().tolist()).encode()
    return int.from_bytes(hashlib.blake2b(name + labels.tobytes(), digest_size=7).digest())


class _ImageCounts(Metric):
    """A distributed sampler pads its shares with repeats, so each image counts once, by its key."""

    full_state_update = False
    higher_is_better = True
    rows: list[torch.Tensor]
    keys: list[torch.Tensor]

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.add_state("rows", default=[], dist_reduce_fx="cat")
        self.add_state("keys", default=[], dist_reduce_fx="cat")

    def _add(self, key: int, counts: Array) -> None:
        self.keys.append(torch.tensor([key], device=self.device))
        self.rows.append(torch.tensor(counts, dtype=torch.float32, device=self.device).view(1, -1))

    def _counts(self) -> Array:
        keys = dim_zero_cat(self.keys).cpu().numpy()
        counted = keys == _NO_ID
        counted[np.unique(keys, return_index=True)[1]] = True
        return _array(dim_zero_cat(self.rows))[counted]


def _tensors(scores: dict[str, float]) -> dict[str, torch.Tensor]:
    return {name: torch.tensor(value) for name, value in scores.items()}


class LineScores(_ImageCounts):
    """AUC_A, AUC_P, AUC_R, AUC_F, HIoU and EA, as a dict of tensors from 0 to 100."""

    def update(
        self, preds: Sequence[Mapping[str, Any]], target: Sequence[Mapping[str, Any]]
    ) -> None:
        """A dict for each image, whose `lines` are [N, 4] in pixels.

        A prediction has its primary line first, or has `scores`. A target also has `width` and
        `height`, and may have `primary`, the index of that line, and `id`.
        """
        for found, true in zip(preds, target, strict=True):
            size = float(true["width"]), float(true["height"])
            predicted, labels = (_unit_lines(image["lines"], *size) for image in (found, true))
            if found.get("scores") is not None:
                predicted = predicted[np.argsort(-_array(found["scores"]), kind="stable")]
            primary = None if true.get("primary") is None else int(true["primary"])
            if primary is not None and not 0 <= primary < len(labels):
                raise ValueError(f"primary is {primary}, but the target has {len(labels)} lines")
            key = _key(true["id"], labels) if true.get("id") is not None else _NO_ID
            self._add(key, lines.count_image(predicted, labels, primary))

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
            counts = boundaries.count_image(_array(strength), masks, self.thresholds)
            self._add(_key(image_id, np.stack(masks)), counts)

    def compute(self) -> dict[str, torch.Tensor]:
        return _tensors(boundaries.scores(self._counts().reshape(-1, self.thresholds, 4)))
