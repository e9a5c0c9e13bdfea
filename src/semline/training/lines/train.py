"""Train a run's line detector, or resume its interrupted training."""

import logging
import os
from dataclasses import replace
from functools import partial
from pathlib import Path

from semline.core.files import read_text
from semline.datasets.records import Record, read_records
from semline.network.backbone import Backbone
from semline.network.ensemble import Ensemble
from semline.network.weights import save_network
from semline.training.config.schema import GridNetConfig, LineConfig, SLNetConfig
from semline.training.lines.feature_cache import cached_stem, cached_trunk
from semline.training.lines.module import LineModule
from semline.training.lines.samples import GridSamples, SLNetSamples, ValidationImages
from semline.training.lines.starting_point import input_files, starting_network, teacher_network
from semline.training.loaders import Loaders
from semline.training.run import Run
from semline.training.train_run import train_run

FEATURES = Path("runs/.features")


def _extra_records(labels: str | None) -> list[Record]:
    if labels is None:
        return []
    folder = Path(labels).resolve().parent
    return [
        replace(r, image=os.path.normpath(folder / r.image)) for r in read_records(Path(labels))
    ]


def _keep_frozen_maps(backbone: Backbone, config: LineConfig) -> None:
    """Only where views come again, as the folder would otherwise grow with every epoch."""
    if isinstance(config, GridNetConfig):
        needs = "augment.views and a wholly frozen backbone"
        if config.augment.views:
            backbone.cache = cached_trunk(backbone.trunk, FEATURES)
    else:
        needs = "pretrained, frozen first layers, and no transforms or augment.blank"
        is_only_flipped = config.transforms.arguments.get("p") == 0 and not config.augment.blank
        # Without pretraining, even a frozen layer's batch statistics move.
        if config.hardware.keep_maps and is_only_flipped and config.backbone.pretrained:
            backbone.cache = cached_stem(backbone.trunk, FEATURES)
    # No error: a pipeline sets it for all its rows, and the weights are the same either way.
    if config.hardware.keep_maps and backbone.cache is None:
        logging.getLogger(__name__).warning(
            f"hardware.keep_maps: this run has no maps to keep, as that takes {needs}"
        )


def _build(run: Run) -> tuple[LineModule, Loaders]:
    config = run.line_config
    # A corrected prediction is a label, whatever score it once had.
    records = [replace(record, scores=None) for record in read_records(run.split("train"))]
    records += _extra_records(config.extra_labels)
    validation, teacher = read_records(run.split("val")), teacher_network(config)
    samples: SLNetSamples | GridSamples
    if isinstance(config, SLNetConfig):
        samples = SLNetSamples(config, run.data, records, run.line_pools)
    else:
        teacher_side = teacher.spec.head.image_size if teacher else None
        samples = GridSamples(config, run.data, records, teacher_side)
    images = ValidationImages(run.data, validation, config.head.image_size)
    network = starting_network(config, [run.data / record.image for record in records]).train()
    assert not isinstance(network, Ensemble)
    _keep_frozen_maps(network.backbone, config)
    module = LineModule(network, config, validation, teacher)
    return module, Loaders(config, samples, images, config.trainer.batch_size)


def train(run: Run) -> None:
    config, data_hash = run.line_config, read_text(run.data_hash)
    files = input_files(config)
    if config.sampling:
        files["line_pools"] = run.line_pools
    save = partial(save_network, run.weights, decoding=config.validation)
    train_run(run, __name__, data_hash, files, partial(_build, run), save)
