"""The Lightning data module. A sample depends only on the seed, the epoch and the image."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import lightning
import numpy as np
from torch.utils.data import DataLoader, Dataset, DistributedSampler

from semline.datasets.records import Record
from semline.geometry.lines import Array
from semline.images.reading import read_picture
from semline.training.grid_targets import grid_targets
from semline.training.line_pool import sample_pool
from semline.training.schema import Config
from semline.training.views import Augmenter


class TrainingSamples(Dataset[dict[str, Array]]):
    def __init__(self, config: Config, root: Path, records: list[Record], pools: Path) -> None:
        self.config, self.root, self.records, self.pools = config, root, records, pools
        self.augment = Augmenter(config.augment, config.head.image_size)

    def __len__(self) -> int:
        return len(self.records)

    def __getitem__(self, key: tuple[int, int]) -> dict[str, Array]:
        epoch, index = key
        rng = np.random.default_rng([self.config.seed, epoch, index])
        view = self.augment(self.root, self.records[index], rng)
        if self.config.head.kind == "grid":
            return {"image": view.pixels, **grid_targets(view, self.config.head)}
        pool = np.load(self.pools, mmap_mode="r")[index]
        lines, classes, offsets = sample_pool(
            pool, len(view.lines) > 0, view.flipped, self.config.sampling, rng
        )
        return {"image": view.pixels, "lines": lines, "classes": classes, "offsets": offsets}


class ValidationImages(Dataset[tuple[int, Array]]):
    def __init__(self, root: Path, records: list[Record], side: int) -> None:
        self.root, self.records, self.side = root, records, side

    def __len__(self) -> int:
        return len(self.records)

    def __getitem__(self, index: int) -> tuple[int, Array]:
        path = self.root / self.records[index].image
        return index, read_picture(path, self.side, square=True).pixels


class _EpochSampler(DistributedSampler[Any]):
    """Tells each sample its epoch, so that a resumed run draws what an unbroken one would."""

    def __iter__(self) -> Iterator[tuple[int, int]]:
        return ((self.epoch, index) for index in super().__iter__())


class LineData(lightning.LightningDataModule):
    def __init__(
        self, config: Config, train: TrainingSamples, validation: ValidationImages
    ) -> None:
        super().__init__()
        self.config, self.train, self.validation = config, train, validation

    def _loader(self, samples: Dataset[Any], training: bool) -> DataLoader[Any]:
        assert self.trainer is not None
        workers = self.config.hardware.workers
        if workers is None:  # on a CPU, workers would only take cores from the network
            on_cpu = self.trainer.strategy.root_device.type == "cpu"
            workers = 0 if on_cpu else min(8, (os.cpu_count() or 1) // self.trainer.num_devices)
        sampler: DistributedSampler[Any] = (_EpochSampler if training else DistributedSampler)(
            samples, self.trainer.world_size, self.trainer.global_rank, training, self.config.seed
        )
        sampler.set_epoch(self.trainer.current_epoch)
        return DataLoader(
            samples, self.config.trainer.batch_size, sampler=sampler, num_workers=workers
        )

    def train_dataloader(self) -> DataLoader[Any]:
        return self._loader(self.train, training=True)

    def val_dataloader(self) -> DataLoader[Any]:
        return self._loader(self.validation, training=False)
