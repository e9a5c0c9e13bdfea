"""Train a run's line detector, or resume its interrupted training."""

import os
from dataclasses import replace
from functools import partial
from pathlib import Path

from semline.base.files import read_text
from semline.config.schema import SLNetConfig
from semline.datasets.records import Record, read_records
from semline.network.gridnet import GridNet
from semline.network.weights import save_network
from semline.stages.run import Run, run_stage
from semline.stages.training import train_run
from semline.tasks.lines.feature_cache import FeatureCache
from semline.tasks.lines.module import LineModule
from semline.tasks.lines.samples import GridSamples, SLNetSamples, ValidationImages
from semline.tasks.lines.starting_point import input_files, starting_network, teacher_network
from semline.training.loaders import Loaders

FEATURES = Path("runs/.features")


def _extra_records(labels: str | None) -> list[Record]:
    if labels is None:
        return []
    folder = Path(labels).resolve().parent
    return [
        replace(r, image=os.path.normpath(folder / r.image)) for r in read_records(Path(labels))
    ]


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
    if isinstance(network, GridNet) and isinstance(samples, GridSamples):
        trunk = network.backbone.trunk
        if samples.config.augment.views and not any(p.requires_grad for p in trunk.parameters()):
            network.backbone.cache = FeatureCache(trunk, FEATURES)
    module = LineModule(network, config, validation, teacher)
    return module, Loaders(config, samples, images, config.trainer.batch_size)


def train(run: Run) -> None:
    config, data_hash = run.line_config, read_text(run.data_hash)
    files = input_files(config)
    if config.sampling:
        files["line_pools"] = run.line_pools
    save = partial(save_network, run.weights, decoding=config.validation)
    train_run(run, "semline.stages.train", data_hash, files, partial(_build, run), save)


if __name__ == "__main__":
    run_stage(train)
