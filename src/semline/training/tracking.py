"""MLflow runs.

A training has a token of its own, which its MLflow run carries as a tag. A store that has never
seen the token, as in a fresh clone, gets the run rebuilt from the saved results.
"""

import logging
import os
import subprocess
import time
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

from mlflow import MlflowClient
from mlflow.entities import Metric, Param

from semline.training.config import flatten
from semline.training.schema import BoundaryConfig, TrainingConfig

_KIND = {"mlflow.experimentKind": "custom_model_development"}  # the UI opens on runs, not traces
logging.getLogger("mlflow").setLevel(logging.WARNING)
logging.getLogger("alembic").setLevel(logging.WARNING)


def project_root() -> Path:
    # A queued DVC experiment runs in a temporary copy, and DVC names the real checkout.
    return Path(os.environ.get("DVC_ROOT", ".")).resolve()


def current_commit() -> str:
    command = ["git", "-C", str(project_root()), "rev-parse", "HEAD"]
    try:
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout.strip()
    except (OSError, subprocess.CalledProcessError):
        return "none"


class TrackedRun:
    """The MLflow run of one training, found or created. `training` is as in `training.json`."""

    def __init__(self, name: str, config: TrainingConfig, training: Mapping[str, Any]) -> None:
        root, remote = project_root(), os.environ.get("MLFLOW_TRACKING_URI")
        self.client = MlflowClient(remote or f"sqlite:///{root / 'mlflow.db'}")
        title = "semline boundaries" if isinstance(config, BoundaryConfig) else "semline"
        found = self.client.get_experiment_by_name(title)
        if found and found.lifecycle_stage == "deleted":
            self.client.restore_experiment(found.experiment_id)
        artifacts = None if remote else (root / "mlruns").as_uri()
        experiment = (
            found.experiment_id if found else self.client.create_experiment(title, artifacts, _KIND)
        )
        runs = self.client.search_runs([experiment], f"tags.token = '{training['token']}'")
        self.is_scored = bool(runs) and any("test_" in key for key in runs[0].data.metrics)
        if runs:
            self.id: str = runs[0].info.run_id
            return
        tags = {
            "token": training["token"],
            "mlflow.source.git.commit": training["commit"],
            "mlflow.source.name": "semline",
            "data_hash": training["data_hash"],
            "data": "synthetic" if config.data.synthetic else config.data.name,
        }
        self.id = self.client.create_run(experiment, tags=tags, run_name=name).info.run_id
        params = [Param(key, str(value)) for key, value in flatten(asdict(config))]
        self.client.log_batch(self.id, params=params)
        self.client.log_dict(self.id, asdict(config), "config.yaml")
        for row in training.get("history", []):
            self.log_epoch(row)

    def log(self, values: Mapping[str, float], step: int = 0) -> None:
        now = int(time.time() * 1000)
        self.client.log_batch(
            self.id, [Metric(key, value, now, step) for key, value in values.items()]
        )

    def log_epoch(self, row: Mapping[str, float]) -> None:
        self.log({key: value for key, value in row.items() if key != "epoch"}, int(row["epoch"]))

    def attach(self, path: Path) -> None:
        self.client.log_artifact(self.id, str(path))

    def set_status(self, status: str) -> None:
        if status == "RUNNING":
            self.client.update_run(self.id, status)
        else:
            self.client.set_terminated(self.id, status)
