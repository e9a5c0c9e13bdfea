"""Read a run's saved results, without its weights and whichever release wrote its config."""

from pathlib import Path

from semline.datasets.layouts import complete_splits
from semline.datasets.local import local_copy
from semline.datasets.records import read_records
from semline.metrics.pairing import pair_records
from semline.reports.galleries import ScoredImage, score_images
from semline.training.config.saving import read_yaml
from semline.training.run import Run


def scored_images(run: Run) -> list[ScoredImage]:
    """Its test images with their lines, or none if the data set is not at hand."""
    config = read_yaml(run.config_file)
    name = config["data"]["name"]
    places = [config["data"].get("folder"), Path("data", name), local_copy(name)]
    root = next((Path(place) for place in places if place and Path(place).is_dir()), None)
    if root is None:
        return []
    if run.split("test").is_file():
        labels = read_records(run.split("test"))
    else:
        labels = complete_splits(root, **config["split"])["test"]
    labels = [label for label in labels if (root / label.image).is_file()]
    return score_images(root, pair_records(read_records(run.predictions), labels, "skip"))
