"""The Lightning data module."""

import os
from collections.abc import Iterator
from typing import Any

import lightning
from torch.utils.data import DataLoader, Dataset, DistributedSampler

from semline.training.schema import TrainingConfig


class _EpochSampler(DistributedSampler[Any]):
    """Tells each sample its epoch, so that a resumed run draws what an unbroken one would."""

    def __iter__(self) -> Iterator[tuple[int, int]]:
        return ((self.epoch, index) for index in super().__iter__())


class Loaders(lightning.LightningDataModule):
    def __init__(
        self,
        config: TrainingConfig,
        train: Dataset[Any],
        validation: Dataset[Any],
        validation_batch: int,
    ) -> None:
        super().__init__()
        self.config, self.train, self.validation = config, train, validation
        self.validation_batch = validation_batch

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
        batch = self.config.trainer.batch_size if training else self.validation_batch
        return DataLoader(samples, batch, sampler=sampler, num_workers=workers)

    def train_dataloader(self) -> DataLoader[Any]:
        return self._loader(self.train, training=True)

    def val_dataloader(self) -> DataLoader[Any]:
        return self._loader(self.validation, training=False)
