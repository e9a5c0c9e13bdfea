"""Score a variant's saved maps."""

import sys
import uuid

from semline.base.errors import exit_on_error
from semline.base.files import read_json, write_json
from semline.metrics.boundaries import recall_and_precision
from semline.metrics.boundary_evaluation import count_maps, pair_maps, summarise_boundaries
from semline.stages.boundaries.paths import (
    RESULTS,
    SCORED_SPLITS,
    TRAINING,
    WORK,
    config_of,
    splits_of,
)
from semline.stages.boundaries.publish import publish
from semline.training.tracking import current_commit


def evaluate(variant: str) -> None:
    config = config_of(variant)
    metrics, curves = {}, {}
    for name in (config.data.name, config.named_data):
        splits = splits_of(config, name)
        tables = {
            split: count_maps(pair_maps(WORK / variant / name, splits[split]), config.thresholds)
            for split in SCORED_SPLITS
        }
        metrics[name] = {split: summarise_boundaries(own) for split, own in tables.items()}
        curves[name] = recall_and_precision(tables["test"].sum(0)).round(4).T.tolist()
    identity = {
        "token": uuid.uuid4().hex,
        "commit": current_commit(),
        "data_hash": read_json(TRAINING)["data_hash"],
    }
    write_json(RESULTS / variant / "metrics.json", metrics)
    write_json(RESULTS / variant / "details.json", identity | {"recall_and_precision": curves})
    publish(variant)


if __name__ == "__main__":
    with exit_on_error():
        evaluate(sys.argv[1])
