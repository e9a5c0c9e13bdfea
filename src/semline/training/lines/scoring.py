"""Score any model on a run's own images, to set it beside the run's model."""

from pathlib import Path

from semline.datasets.records import read_records
from semline.metrics.evaluation import count_lines, rounded_scores
from semline.training.lines.predict import open_detector
from semline.training.run import Run


def score_model(model: Path, run: Run, split: str) -> dict[str, float]:
    labels = read_records(run.split(split))
    results = open_detector(run.line_config, model).detect_many(run.data / r.image for r in labels)
    pairs = [(found.to_record(), true) for found, true in zip(results, labels, strict=True)]
    return rounded_scores(count_lines(pairs).sum(0))
