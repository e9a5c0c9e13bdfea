"""Put saved boundary scores into MLflow. As a program, do so for every variant that it lacks."""

from semline.base.errors import exit_on_error
from semline.base.files import read_json
from semline.stages.boundaries.paths import RESULTS, TRAINING, config_of, scored_variants
from semline.training.config import flatten
from semline.training.tracking import TrackedRun


def publish(variant: str) -> None:
    tracked = TrackedRun(variant, config_of(variant), read_json(RESULTS / variant / "details.json"))
    if not tracked.is_scored:
        scores = flatten(read_json(RESULTS / variant / "metrics.json"))
        tracked.log({key.replace(".", "_"): value for key, value in scores})
        tracked.set_status("FINISHED")


if __name__ == "__main__":
    with exit_on_error():
        if TRAINING.is_file():
            TrackedRun("edges", config_of(), read_json(TRAINING)).set_status("FINISHED")
        for scored in scored_variants():
            publish(scored)
