"""The Lightning data module, and the seeding of its samples."""

from collections.abc import Iterator
from typing import Any

import lightning
import numpy as np
import torch
from torch.utils.data import DataLoader, Dataset, DistributedSampler

from semline.training.config.schema import Config
from semline.training.devices import loader_workers

SampleKey = int | tuple[int, int]  # an index, or an epoch and an index


def seeded_sample(seed: int, key: SampleKey) -> tuple[int, np.random.Generator]:
    """A sample's index and generator. In a plain DataLoader, torch's generator names the epoch."""
    epoch, index = key if isinstance(key, tuple) else (int(torch.randint(2**31, ())), key)
    return index, np.random.default_rng([seed, epoch, index])


class _EpochSampler(DistributedSampler[Any]):
    """Tells each sample its epoch, so that a resumed run draws what an unbroken one would."""

    def __iter__(self) -> Iterator[tuple[int, int]]:
        return ((self.epoch, index) for index in super().__iter__())


class Loaders(lightning.LightningDataModule):
    def __init__(
        self, config: Config, train: Dataset[Any], validation: Dataset[Any], validation_batch: int
    ) -> None:
        super().__init__()
        self.config, self.train, self.validation = config, train, validation
        self.validation_batch = validation_batch

    def _loader(self, samples: Dataset[Any], training: bool) -> DataLoader[Any]:
        assert self.trainer is not None
        sampler: DistributedSampler[Any] = (_EpochSampler if training else DistributedSampler)(
            samples, self.trainer.world_size, self.trainer.global_rank, training, self.config.seed
        )
        # Workers fetch ahead before Lightning sets the epoch, or has counted a restored one.
        sampler.set_epoch(self.trainer.fit_loop.epoch_progress.current.processed)  # type: ignore[attr-defined]
        batch = self.config.trainer.batch_size if training else self.validation_batch
        workers = loader_workers(self.config.hardware)
        return DataLoader(
            samples, batch, sampler=sampler, num_workers=workers, persistent_workers=workers > 0
        )

    def train_dataloader(self) -> DataLoader[Any]:
        return self._loader(self.train, training=True)

    def val_dataloader(self) -> list[DataLoader[Any]]:
        is_empty = not len(self.validation)  # type: ignore[arg-type]
        return [] if is_empty else [self._loader(self.validation, training=False)]
