"""Copy a variant's scores into one folder, on which the report stage can depend.

Depending on `results/` itself would make `dvc repro` run the other pipelines that write there.
"""

from pathlib import Path

from semline.base.files import read_json, write_json
from semline.stages.paths import Run, run_stage


def collect(run: Run) -> None:
    scores = read_json(run.metrics) | read_json(run.details)
    write_json(Path("reports/scores", f"{run.name}.json"), scores)


if __name__ == "__main__":
    run_stage(collect)
