"""Note a variant's results in one folder, on which the report stage can depend.

Depending on `results/` itself would make `dvc repro` run the other pipelines that write there.
"""

from pathlib import Path

from semline.core.files import digest, write_json
from semline.training.run import Run


def collect(run: Run) -> None:
    digests = {path.name: digest(path) for path in (run.metrics, run.details, run.predictions)}
    write_json(Path("reports/scores", f"{run.name}.json"), digests)
