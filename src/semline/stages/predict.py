"""Save a run's predictions for the test images."""

from dataclasses import replace

from tqdm import tqdm

from semline.datasets.records import read_records, write_records
from semline.detection.detector import Detector
from semline.stages.paths import Run, run_stage


def predict(run: Run) -> None:
    records = read_records(run.split("test"))
    # The export stage, where a pipeline has one, makes the model that ships.
    model = run.exported if run.validation.exists() else run.weights
    detector = Detector(model, precision=run.config.hardware.precision)
    results = detector.detect_many(run.data / record.image for record in records)
    pairs = zip(tqdm(records, "Predicting", disable=None), results, strict=True)
    write_records(run.predictions, [replace(r.to_record(), image=true.image) for true, r in pairs])


if __name__ == "__main__":
    run_stage(predict)
