"""Train a run's network, resuming an interrupted training of the same config on the same data."""

import hashlib
import shutil
from dataclasses import replace
from pathlib import Path

import lightning

from semline.base.files import read_text, write_json
from semline.datasets.records import read_records
from semline.network.allocator import reuse_freed_memory
from semline.network.weights import save_network
from semline.stages.paths import Run, run_stage
from semline.training.config import fingerprint
from semline.training.data import TrainingSamples, ValidationImages
from semline.training.fit import fit
from semline.training.loaders import Loaders
from semline.training.module import LineModule
from semline.training.starting_point import starting_network, teacher_network


def train(run: Run) -> None:
    config, data_hash = run.config, read_text(run.data_hash)
    reuse_freed_memory()
    lightning.seed_everything(config.seed, verbose=False)
    # A corrected prediction is a label, whatever score it once had.
    records = [replace(record, scores=None) for record in read_records(run.split("train"))]
    if config.extra_labels:
        extra = Path(config.extra_labels).resolve()
        records += [replace(r, image=str(extra.parent / r.image)) for r in read_records(extra)]
        data_hash = hashlib.sha256(data_hash.encode() + extra.read_bytes()).hexdigest()
    validation = read_records(run.split("val"))
    teacher = teacher_network(config)
    teacher_side = teacher.spec.head.image_size if teacher else None
    data = Loaders(
        config,
        TrainingSamples(config, run.data, records, run.line_pools, teacher_side),
        ValidationImages(run.data, validation, config.head.image_size),
        config.trainer.batch_size,
    )
    module = LineModule(starting_network(config).train(), config, validation, teacher)
    checkpoints = run.work / "checkpoints" / fingerprint(config, data_hash)
    if training := fit(run.name, config, module, data, checkpoints, data_hash):
        save_network(run.weights, module.network, config.decoding)
        write_json(run.training, training)
        shutil.rmtree(checkpoints)


if __name__ == "__main__":
    run_stage(train)
