"""Samples for the line detectors. A sample depends only on the seed, the epoch and the image."""

import zlib
from dataclasses import replace
from pathlib import Path

import numpy as np
from torch.utils.data import Dataset

from semline.core.arrays import Array
from semline.datasets.records import Record
from semline.photos.reading import read_picture
from semline.training.config.schema import GridNetConfig, SLNetConfig
from semline.training.lines.grid_targets import grid_targets
from semline.training.lines.line_pool import make_pool, sample_pool, soft_classes, visible_lines
from semline.training.lines.views import Augmenter
from semline.training.loaders import SampleKey, seeded_sample

_LEVEL_ANGLES = (1.0, 2.5)  # for a loss that does not say which labels are level
_MOST_LINES = 32


def _padded(lines: Array) -> dict[str, Array]:
    """So that images with different numbers of lines make a batch."""
    kept = lines[:_MOST_LINES].astype(np.float32)
    padding = ((0, _MOST_LINES - len(kept)), (0, 0))
    return {"lines": np.pad(kept, padding), "is_line": np.arange(_MOST_LINES) < len(kept)}


class SLNetSamples(Dataset[dict[str, Array]]):
    """`pools` is the file of the `augment` stage. Without it, each sample draws its own lines."""

    def __init__(
        self, config: SLNetConfig, root: Path, records: list[Record], pools: Path | None = None
    ) -> None:
        self.config, self.root, self.records, self.pools = config, root, records, pools
        self.augment = Augmenter(config, config.head.image_size)

    def __len__(self) -> int:
        return len(self.records)

    def __getitem__(self, key: SampleKey) -> dict[str, Array]:
        index, rng = seeded_sample(self.config.seed, key)
        record, sampling = self.records[index], self.config.sampling
        view = self.augment(self.root, record, rng)
        if view.is_moved:  # the stored lines are around where the true ones were
            pool, view = make_pool(view.lines, sampling, rng), replace(view, flipped=False)
        elif self.pools:
            pool = np.load(self.pools, mmap_mode="r")[index]
        else:
            pool = make_pool(visible_lines(record), sampling, rng)
        lines, classes, offsets = sample_pool(
            pool, len(view.lines) > 0, view.flipped, sampling, rng
        )
        if softness := self.config.loss.arguments.get("softness"):
            classes = soft_classes(lines, view.lines, softness)
        return {"image": view.pixels, "lines": lines, "classes": classes, "offsets": offsets}


class GridSamples(Dataset[dict[str, Array]]):
    def __init__(
        self,
        config: GridNetConfig,
        root: Path,
        records: list[Record],
        teacher_side: int | None = None,
    ) -> None:
        self.config, self.root, self.records = config, root, records
        self.sides = {"image": config.head.image_size}
        if teacher_side:
            self.sides["teacher_image"] = teacher_side
        self.augment = Augmenter(config, max(self.sides.values()))

    def __len__(self) -> int:
        return len(self.records)

    def __getitem__(self, key: SampleKey) -> dict[str, Array]:
        index, rng = seeded_sample(self.config.seed, key)
        record = self.records[index]
        if count := self.config.augment.views:  # the same ones for every seed and fold
            turn = key[0] if isinstance(key, tuple) else int(rng.integers(count))
            photo = zlib.crc32(Path(record.image).name.encode())
            rng = np.random.default_rng([photo, turn % count])
        view = self.augment(self.root, record, rng)
        images = {
            name: read_picture(view.pixels, side, square=True).pixels
            for name, side in self.sides.items()
        }
        level_angles = self.config.loss.arguments.get("level_angles", _LEVEL_ANGLES)
        targets = grid_targets(view, self.config.head, level_angles) | _padded(view.lines)
        return images | targets | {"is_contrived": np.array(view.is_contrived)}


class ValidationImages(Dataset[tuple[int, Array]]):
    def __init__(self, root: Path, records: list[Record], side: int) -> None:
        self.root, self.records, self.side = root, records, side

    def __len__(self) -> int:
        return len(self.records)

    def __getitem__(self, index: int) -> tuple[int, Array]:
        path = self.root / self.records[index].image
        return index, read_picture(path, self.side, square=True).pixels
