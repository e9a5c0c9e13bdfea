"""Save a run's predictions for the test images."""

from dataclasses import replace
from pathlib import Path

from tqdm import tqdm

from semline.datasets.records import read_records, write_records
from semline.detection.detector import Detector
from semline.network.plugins import import_plugins
from semline.training.config.schema import LineConfig
from semline.training.run import Run


def open_detector(config: LineConfig, model: Path) -> Detector:
    import_plugins(config.network.plugins)
    is_exact = str(config.trainer.precision).startswith("32")
    return Detector(model, precision="fp32" if is_exact else "auto")


def predict(run: Run) -> None:
    labels = read_records(run.split("test"))
    detector = open_detector(run.line_config, run.scored_model)
    results = detector.detect_many(run.data / label.image for label in labels)
    pairs = zip(tqdm(labels, "Predicting", disable=None), results, strict=True)
    write_records(run.predictions, [replace(r.to_record(), image=true.image) for true, r in pairs])
