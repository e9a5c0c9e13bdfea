"""Put saved results into MLflow. As a program, do so for every run in `results/` that it lacks."""

import csv
import tempfile
from pathlib import Path

from semline.base.errors import exit_on_error
from semline.base.files import read_json, read_text
from semline.stages.figures import curves_figure, gallery
from semline.stages.paths import Run
from semline.training.tracking import TrackedRun

_CURVE_STRIDE = 10  # every 0.05 of mIoU


def publish(run: Run, again: bool = False) -> None:
    tracked = TrackedRun(run.name, run.config, read_json(run.training))
    if tracked.is_scored and not again:
        return
    for row in list(csv.DictReader(read_text(run.curves).splitlines()))[::_CURVE_STRIDE]:
        percent = round(100 * float(row.pop("tau")))
        tracked.log({f"curve_{name}": float(value) for name, value in row.items()}, percent)
    with tempfile.TemporaryDirectory() as folder:
        for name, content in (("curves.png", curves_figure([run])), ("gallery.jpg", gallery(run))):
            if content:
                Path(folder, name).write_bytes(content)
                tracked.attach(Path(folder, name))
    for path in (run.metrics, run.details, run.predictions):
        tracked.attach(path)
    tracked.log({f"test_{k}": v for k, v in read_json(run.metrics).items() if k != "data"})
    tracked.set_status("FINISHED")


if __name__ == "__main__":
    with exit_on_error():
        for scored in Run.all_scored():
            publish(scored)
