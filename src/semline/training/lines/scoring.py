"""Score any model on a run's own images, to set it beside the run's model."""

from pathlib import Path
from typing import Any

from semline.core.errors import SemlineError
from semline.core.files import StrPath, digest
from semline.core.model_files import locate_model
from semline.datasets.records import Record, read_records
from semline.detection.detector import Detector
from semline.metrics.evaluation import count_lines, rounded_scores
from semline.training.lines.predict import open_detector
from semline.training.run import Run


def _scores(detector: Detector, data: Path, labels: list[Record]) -> dict[str, float]:
    results = detector.detect_many(data / label.image for label in labels)
    pairs = [(found.to_record(), true) for found, true in zip(results, labels, strict=True)]
    return rounded_scores(count_lines(pairs).sum(0))


def score_model(model: Path, run: Run, split: str) -> dict[str, float]:
    return _scores(open_detector(run.line_config, model), run.data, read_records(run.split(split)))


def _run_of(weights: Path) -> Run:
    """A run keeps its config beside its weights, and a pipeline's variant under results/."""
    for folder in weights.parents:
        run = Run(folder, folder)
        if not run.split("val").is_file():
            continue
        if not run.config_file.is_file() and folder.parent.name == "runs":
            return Run(folder, folder.parent.parent / "results" / folder.name)
        return run
    raise SemlineError(f"{weights}: lies in no run that lists its validation images")


def int8_cost(run: StrPath, exported: StrPath) -> dict[str, Any]:
    """The scores of a run in `fp32` and of its `int8` export, on its validation `images`."""
    weights, best = locate_model(run, trainable=True), locate_model(run)
    trained = _run_of(weights)
    data, labels = trained.data, read_records(trained.split("val"))
    if not labels:
        raise SemlineError(f"{trained.work}: has no validation images")
    if not data.is_dir():
        raise SemlineError(f"{data}: the run's images are not there")
    # The run's own ONNX file needs none of its author's code, but may be the eight-bit one itself.
    exact = weights if digest(best) == digest(Path(exported)) else best
    return {
        "images": len(labels),
        "fp32": _scores(Detector(exact, precision="fp32"), data, labels),
        "int8": _scores(Detector(exported), data, labels),
    }
