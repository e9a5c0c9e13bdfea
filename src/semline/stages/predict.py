"""Save a run's predictions for the test images."""

from dataclasses import replace

from tqdm import tqdm

from semline.datasets.records import read_records, write_records
from semline.stages.package import open_detector, scored_file
from semline.stages.run import Run, run_stage


def predict(run: Run) -> None:
    labels = read_records(run.split("test"))
    detector = open_detector(run.line_config, scored_file(run))
    results = detector.detect_many(run.data / label.image for label in labels)
    pairs = zip(tqdm(labels, "Predicting", disable=None), results, strict=True)
    write_records(run.predictions, [replace(r.to_record(), image=true.image) for true, r in pairs])


if __name__ == "__main__":
    run_stage(predict)
