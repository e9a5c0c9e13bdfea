"""Samples for the line detectors. A sample depends only on the seed, the epoch and the image."""

from pathlib import Path

import numpy as np
from torch.utils.data import Dataset

from semline.base.arrays import Array
from semline.datasets.records import Record
from semline.images.reading import read_picture
from semline.training.grid_targets import grid_targets
from semline.training.line_pool import sample_pool, soft_classes
from semline.training.schema import Config
from semline.training.views import Augmenter


class TrainingSamples(Dataset[dict[str, Array]]):
    def __init__(
        self,
        config: Config,
        root: Path,
        records: list[Record],
        pools: Path,
        teacher_side: int | None = None,
    ) -> None:
        self.config, self.root, self.records, self.pools = config, root, records, pools
        self.sides = {"image": config.head.image_size}
        if teacher_side:
            self.sides["teacher_image"] = teacher_side
        self.augment = Augmenter(config.augment, max(self.sides.values()))

    def __len__(self) -> int:
        return len(self.records)

    def __getitem__(self, key: tuple[int, int]) -> dict[str, Array]:
        epoch, index = key
        rng = np.random.default_rng([self.config.seed, epoch, index])
        view = self.augment(self.root, self.records[index], rng)
        if self.config.head.kind == "grid":
            images = {
                name: read_picture(view.pixels, side, square=True).pixels
                for name, side in self.sides.items()
            }
            return images | grid_targets(view, self.config.head)
        pool = np.load(self.pools, mmap_mode="r")[index]
        lines, classes, offsets = sample_pool(
            pool, len(view.lines) > 0, view.flipped, self.config.sampling, rng
        )
        if self.config.loss.softness:
            classes = soft_classes(lines, view.lines, self.config.loss.softness)
        return {"image": view.pixels, "lines": lines, "classes": classes, "offsets": offsets}


class ValidationImages(Dataset[tuple[int, Array]]):
    def __init__(self, root: Path, records: list[Record], side: int) -> None:
        self.root, self.records, self.side = root, records, side

    def __len__(self) -> int:
        return len(self.records)

    def __getitem__(self, index: int) -> tuple[int, Array]:
        path = self.root / self.records[index].image
        return index, read_picture(path, self.side, square=True).pixels
