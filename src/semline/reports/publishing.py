"""Add to a run in MLflow whatever it lacks."""

import csv
import os
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import mlflow

from semline.core.files import digest, read_json, read_text
from semline.reports.figures import line_curves
from semline.reports.galleries import contact_sheet
from semline.reports.logged_model import log_model
from semline.reports.results import scored_images
from semline.training.config.saving import flatten, read_yaml
from semline.training.config.schema import Config
from semline.training.provenance import digest_of
from semline.training.run import BOUNDARIES, Run
from semline.training.tracking import LINES, TrackedRun, tracking_store

_CURVE_STRIDE = 10  # every 0.05 of mIoU


def _log_line_scores(tracked: TrackedRun, run: Run) -> None:
    for row in list(csv.DictReader(read_text(run.curves).splitlines()))[::_CURVE_STRIDE]:
        percent = round(100 * float(row.pop("tau")))
        tracked.log({f"curve_{name}": float(value) for name, value in row.items()}, percent)
    tracked.log({f"test_{k}": v for k, v in read_json(run.metrics).items() if k != "data"})


def _log_pictures(tracked: TrackedRun, run: Run, is_synthetic: bool) -> None:
    pictures: dict[str, Callable[[], bytes | None]] = {
        "curves.png": lambda: line_curves({run.name: run.curves}, is_synthetic),
        "gallery.jpg": lambda: contact_sheet(scored_images(run)),
    }
    logged = [file.path for file in tracked.client.list_artifacts(tracked.id)]
    with tempfile.TemporaryDirectory() as folder:
        for name, draw in pictures.items():
            if name not in logged and (content := draw()):
                Path(folder, name).write_bytes(content)
                tracked.client.log_artifact(tracked.id, str(Path(folder, name)))


def _scored_model(run: Run) -> Path | None:
    """The file that gave these scores, if it is here. After a `git checkout` another may be."""
    saved = run.validation if run.validation.is_file() else run.details
    wanted = read_json(saved).get("model_hash")
    files = (run.exported, run.model, run.boundary_model) if wanted else ()
    return next((file for file in files if file.is_file() and digest(file) == wanted), None)


def publish(run: Run) -> None:
    config, training = read_yaml(run.config_file), read_json(run.trained.training)
    if run.trained != run:  # the training has a run of its own, and this one only scores
        training = {key: value for key, value in training.items() if key != "history"}
        training["token"] += f"/{run.name}"
    results = [path for path in (run.metrics, run.details, run.predictions) if path.is_file()]
    settings = {key: value for key, value in config.items() if key not in Config.LABELS}
    scores = digest_of([settings, *map(digest, results)])
    with tracking_store():
        tracked = TrackedRun({"name": run.name} | config, training, scores)
        if "scores" not in tracked.data.tags:
            tracked.log_params(config)
            for path in (run.config_file, *results):
                tracked.client.log_artifact(tracked.id, str(path))
            if run.curves.is_file():
                _log_line_scores(tracked, run)
            else:
                tracked.log({k.replace(".", "_"): v for k, v in flatten(read_json(run.metrics))})
            tracked.client.set_tag(tracked.id, "scores", scores)
        if run.curves.is_file():
            _log_pictures(tracked, run, config["data"]["synthetic"])
        if "model" not in tracked.data.tags and (model := _scored_model(run)):
            tracked.client.set_tag(tracked.id, "model", log_model(tracked.id, model))
        tracked.finish(training)


def publish_variants(name: str = "") -> None:
    """One variant, or all that `results/` has."""
    if name:
        return publish(Run.of_variant(name))
    edges = Run.of_variant(BOUNDARIES)
    for run in Run.scored_variants() + Run.scored_variants(BOUNDARIES):
        publish(run)
    with tracking_store() as uri:
        if edges.training.is_file():
            config, training = read_yaml(edges.config_file), read_json(edges.training)
            tracked = TrackedRun({"name": "edges"} | config, training)
            tracked.log_params(config)
            tracked.finish(training)
        found: Any = mlflow.get_experiment_by_name(LINES)
    local = f"http://127.0.0.1:{os.environ.get('MLFLOW_PORT', 5000)}"
    server = uri.rstrip("/") if uri.startswith("http") else local
    # MLflow's home page opens on traces, of which there are none.
    print(f"\nThe runs: {server}/#/experiments/{found.experiment_id if found else 0}/runs\n")
