"""Save a run's predictions for the test images."""

import sys
from dataclasses import replace

from tqdm import tqdm

from semline.base.errors import exit_on_error
from semline.datasets.records import read_records, write_records
from semline.detection.detector import Detector
from semline.stages.paths import Run


def predict(run: Run, exported: bool = False) -> None:
    records = read_records(run.split("test"))
    model = run.exported if exported else run.weights
    detector = Detector(model, precision=run.config.hardware.precision)
    results = detector.detect_many(run.data / record.image for record in records)
    pairs = zip(tqdm(records, "Predicting", disable=None), results, strict=True)
    write_records(run.predictions, [replace(r.to_record(), image=true.image) for true, r in pairs])


if __name__ == "__main__":
    with exit_on_error():
        predict(Run.of_variant(sys.argv[1]), exported=sys.argv[2:] == ["--exported"])
