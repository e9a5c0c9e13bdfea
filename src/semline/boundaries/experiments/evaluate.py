"""Score a run's saved maps."""

from typing import Any

from semline.boundaries.evaluation import count_maps, pair_maps, summarise_boundaries
from semline.core.files import digest, write_json
from semline.metrics.boundaries import recall_and_precision
from semline.segmentation.training.splits import SCORED_SPLITS, splits_of
from semline.training.provenance import code_state
from semline.training.run import Run


def evaluate(run: Run) -> None:
    config, metrics, curves = run.edge_config, {}, {}
    for name in (config.data.name, config.named_data):
        splits = splits_of(run, name)
        tables = {
            split: count_maps(pair_maps(run.work / name, splits[split]), config.thresholds)
            for split in SCORED_SPLITS
        }
        metrics[name] = {split: summarise_boundaries(table) for split, table in tables.items()}
        curves[name] = recall_and_precision(tables["test"].sum(0)).round(4).T.tolist()
    details: dict[str, Any] = {**code_state(), "recall_and_precision": curves}
    if run.is_variant:
        write_json(run.headline, {"ods": round(metrics[config.data.name]["test"]["ods"], 3)})
    else:
        details["model_hash"] = digest(run.boundary_model)
    write_json(run.details, details)
    write_json(run.metrics, metrics)
