"""MLflow runs.

A training has a token of its own, which its MLflow run carries as a tag. A store that has never
seen the token, as in a fresh clone, gets the run rebuilt from the saved results. So does a second
scoring of one training, as at another threshold: a run's scores never change.
"""

import logging
import os
import tempfile
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import mlflow
from filelock import FileLock
from mlflow.entities import Metric, Param
from mlflow.exceptions import MlflowException

from semline.core.errors import SemlineError
from semline.training.config.saving import flatten
from semline.training.provenance import digest_of, project_root

LINES, BOUNDARIES = "semline", "semline boundaries"  # the experiments
DESCRIPTION = "mlflow.note.content"  # the tag, of a run or an experiment
_KIND = {"mlflow.experimentKind": "custom_model_development"}  # as opposed to tracing
_SQLITE = "sqlite:///"
_UNLOGGED = ("name", "overrides", "sweep", "data.urls")
os.environ.setdefault("MLFLOW_HTTP_REQUEST_MAX_RETRIES", "4")  # or a wrong address takes 8 minutes
os.environ.setdefault("MLFLOW_ENABLE_ARTIFACTS_PROGRESS_BAR", "false")
logging.getLogger("mlflow").setLevel(logging.WARNING)
logging.getLogger("alembic").setLevel(logging.WARNING)


def _artifact_folder() -> str | None:
    """Beside an SQLite store. MLflow would take the working folder, which may be a passing copy."""
    uri = mlflow.get_tracking_uri()
    if not uri.startswith(_SQLITE):
        return None
    return Path(uri.removeprefix(_SQLITE)).absolute().with_name("mlruns").as_uri()


@contextmanager
def tracking_store() -> Iterator[str]:
    """The user's store if one is set, or else the project's. MLflow is left as it was found."""
    users_uri = mlflow.get_tracking_uri() if mlflow.is_tracking_uri_set() else None
    if not users_uri:
        mlflow.set_tracking_uri(f"{_SQLITE}{project_root() / 'mlflow.db'}")
    try:
        yield mlflow.get_tracking_uri()
    except MlflowException as error:
        raise SemlineError(f"MLflow: {error.message}") from error
    finally:
        mlflow.set_tracking_uri(None)  # type: ignore[arg-type]
        os.environ.update({"MLFLOW_TRACKING_URI": users_uri} if users_uri else {})


def _seconds(training: Mapping[str, Any]) -> float:
    return float(sum(row["seconds"] for row in training.get("history", [])))


class TrackedRun:
    """The MLflow run of one training, found or created inside `tracking_store`.

    `training` is as in `training.json`, and `scores` is the digest of one scoring of it.
    """

    def __init__(
        self, config: Mapping[str, Any], training: Mapping[str, Any], scores: str = ""
    ) -> None:
        self.config = config
        # The jobs of a sweep start together, and would each create the store and the parent run.
        lock = f"semline-{digest_of([str(Path.home()), mlflow.get_tracking_uri()])[:16]}.lock"
        with FileLock(Path(tempfile.gettempdir(), lock)):
            self.client = mlflow.MlflowClient()
            self.experiment = self._experiment(BOUNDARIES if "edges" in config else LINES)
            runs = self.runs_tagged("token", training["token"])
            fitting = [run for run in runs if run.data.tags.get("scores", scores) == scores]
            self.id: str = fitting[0].info.run_id if fitting else self._create(training)
        self.data = self.client.get_run(self.id).data

    def _experiment(self, title: str) -> str:
        found = self.client.get_experiment_by_name(title)
        if found is None:
            return self.client.create_experiment(title, _artifact_folder(), _KIND)
        if found.lifecycle_stage == "deleted":
            self.client.restore_experiment(found.experiment_id)
        return str(found.experiment_id)

    def runs_tagged(self, tag: str, pattern: str) -> list[Any]:
        """In this run's experiment. `pattern` is SQL's, where % stands for any text."""
        return list(self.client.search_runs([self.experiment], f"tags.{tag} LIKE '{pattern}'"))

    def _parent(self, sweep: str) -> str:
        if found := self.runs_tagged("sweep", digest_of(sweep)):
            return str(found[0].info.run_id)
        tags = {"sweep": digest_of(sweep)}
        parent = self.client.create_run(self.experiment, tags=tags, run_name=Path(sweep).name)
        self.client.set_terminated(parent.info.run_id)
        return str(parent.info.run_id)

    def _create(self, training: Mapping[str, Any]) -> str:
        name, data, sweep = self.config["name"], self.config["data"], self.config.get("sweep")
        dvc_experiment = os.environ.get("DVC_EXP_NAME") or training.get("dvc_experiment")
        name = f"{name} [{dvc_experiment}]" if dvc_experiment else name
        tags = {
            "token": training["token"],
            "name_digest": digest_of(name)[:16],
            "overrides": " ".join(self.config.get("overrides", [])),
            "dvc_experiment": dvc_experiment,
            "data": "synthetic" if data["synthetic"] else data["name"],
            "data_hash": training["data_hash"],
            "version": training.get("version"),
            "mlflow.source.name": "semline",
            "mlflow.source.git.commit": training["commit"],
            "mlflow.source.git.dirty": str("changes" in training).lower(),
            "mlflow.parentRunId": sweep and self._parent(sweep),
        }
        if namesakes := len(self.runs_tagged("name_digest", tags["name_digest"])):
            name = f"{name} ({namesakes + 1})"
        started = training.get("started", time.time() - _seconds(training))
        tags = {key: value for key, value in tags.items() if value}
        self.id = self.client.create_run(
            self.experiment, int(1000 * started), tags, name
        ).info.run_id
        if "changes" in training:
            self.client.log_text(self.id, training["changes"], "changes.patch")
        for row in training.get("history", []):
            values = {key: value for key, value in row.items() if key != "step"}
            self.log(values, row.get("step", row["epoch"]))
        return self.id

    def log_params(self, settings: Mapping[str, Any]) -> None:
        """Those that the run lacks, since MLflow refuses to log one again."""
        params = [
            Param(key, str(value))
            for key, value in flatten(settings)
            if key not in (*self.data.params, *_UNLOGGED)
        ]
        self.client.log_batch(self.id, params=params)

    def log(self, values: Mapping[str, float], step: int = 0) -> None:
        now = int(time.time() * 1000)
        metrics = [Metric(key, value, now, step) for key, value in values.items()]
        self.client.log_batch(self.id, metrics)

    def start(self, recipe: Mapping[str, Any]) -> None:
        self.log_params(recipe)
        self.client.update_run(self.id, "RUNNING")

    def finish(self, training: Mapping[str, Any]) -> None:
        """The duration is the time spent training, without the pauses or the scoring."""
        if resumed := training.get("resumed_after"):
            self.client.set_tag(self.id, "resumed_after_epochs", ", ".join(map(str, resumed)))
        run = self.client.get_run(self.id)
        end = run.info.start_time + int(1000 * _seconds(training))
        self.client.set_terminated(self.id, "FINISHED", end)
        if parent := run.data.tags.get("mlflow.parentRunId"):
            latest = max(end, self.client.get_run(parent).info.end_time)
            self.client.set_terminated(parent, "FINISHED", latest)
