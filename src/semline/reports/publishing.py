"""Add to a run in MLflow whatever it lacks."""

import os
import tempfile
from collections.abc import Callable
from pathlib import Path

from mlflow import MlflowClient

from semline.core.files import digest, read_json
from semline.reports import mlflow_views, table_1
from semline.reports.descriptions import describe
from semline.reports.figures import gallery_sheet, line_curves, read_curves
from semline.reports.galleries import scored_images
from semline.reports.logged_model import log_model
from semline.reports.mlflow_views import TABLE_1_TAG, THRESHOLD, curve_metric
from semline.reports.saved_runs import SavedRun
from semline.training.config.saving import flatten
from semline.training.config.schema import Config
from semline.training.provenance import digest_of
from semline.training.run import BOUNDARIES, Run
from semline.training.tracking import DESCRIPTION, TrackedRun, tracking_store

_CURVE_STRIDE = 10  # every 0.05 of mIoU
_ICCV_2017 = 1_508_630_400_000  # in milliseconds, so that these runs are listed last
_GALLERY = "gallery.jpg"
_WHERE = (
    f"Artifacts has curves.png, and {_GALLERY} with the best and worst test images. "
    "A clone lacks those photos until `make pictures`."
)


def _log_curves(tracked: TrackedRun, run: Run) -> None:
    curves = read_curves([run.curves])
    thresholds = curves.pop("tau")
    for index in range(0, len(thresholds), _CURVE_STRIDE):
        values = {curve_metric(name): float(curve[index]) for name, curve in curves.items()}
        threshold = float(thresholds[index])
        tracked.log(values | {THRESHOLD: threshold}, step=round(100 * threshold))


def _log_pictures(tracked: TrackedRun, run: Run, saved: SavedRun) -> None:
    pictures: dict[str, Callable[[], bytes | None]] = {
        "curves.png": lambda: line_curves({run.name: [run.curves]}, saved.is_synthetic),
        _GALLERY: lambda: gallery_sheet(run.name, scored_images(saved)),
    }
    logged = [file.path for file in tracked.client.list_artifacts(tracked.id)]
    with tempfile.TemporaryDirectory() as folder:
        for name, draw in pictures.items():
            if name not in logged and (content := draw()):
                Path(folder, name).write_bytes(content)
                tracked.client.log_artifact(tracked.id, str(Path(folder, name)))


def _mark_table_1(tracked: TrackedRun, row: table_1.Row) -> None:
    """Tag the run with its row, and put the paper's figures beside it as a run of their own."""
    client, number = tracked.client, table_1.ROWS.index(row) + 1
    client.set_tag(tracked.id, TABLE_1_TAG, f"{number} ours")
    if not tracked.runs_tagged(TABLE_1_TAG, f"{number} paper"):
        tags = {
            TABLE_1_TAG: f"{number} paper",
            DESCRIPTION: "As Lee, Kim, Lee and Kim report it (ICCV 2017). Not a run of ours.",
        }
        paper = client.create_run(tracked.experiment, _ICCV_2017, tags, f"paper: {row.title}")
        for name, value in row.published.items():
            client.log_metric(paper.info.run_id, f"test_{name}", value)
        client.set_terminated(paper.info.run_id, end_time=_ICCV_2017)


def _describe(tracked: TrackedRun, saved: SavedRun, *more: str) -> None:
    if DESCRIPTION not in tracked.data.tags:  # which the user may have edited
        tracked.client.set_tag(tracked.id, DESCRIPTION, "\n\n".join([describe(saved), *more]))


def _publish_lines(tracked: TrackedRun, run: Run, saved: SavedRun) -> None:
    if THRESHOLD not in tracked.data.metrics:
        _log_curves(tracked, run)
    _log_pictures(tracked, run, saved)
    if row := table_1.row_of(saved):
        _mark_table_1(tracked, row)
    _describe(tracked, saved, *([table_1.CAVEATS] if row else []), _WHERE)
    views = mlflow_views.line_views(has_table_1=bool(tracked.runs_tagged(TABLE_1_TAG, "%")))
    mlflow_views.save_views(tracked.client, tracked.experiment, views)


def _scored_model(run: Run) -> Path | None:
    """The file that gave these scores, if it is here. After a `git checkout` another may be."""
    saved = run.validation if run.validation.is_file() else run.details
    wanted = read_json(saved).get("model_hash")
    files = (run.exported, run.model, run.boundary_model) if wanted else ()
    return next((file for file in files if file.is_file() and digest(file) == wanted), None)


def publish(run: Run) -> None:
    saved, training = SavedRun(run.results), read_json(run.trained.training)
    if run.trained != run:  # the training has a run of its own, and this one only scores
        training = {key: value for key, value in training.items() if key != "history"}
        training["token"] += f"/{run.name}"
    results = [path for path in (run.metrics, run.details, run.predictions) if path.is_file()]
    settings = {key: value for key, value in saved.config.items() if key not in Config.LABELS}
    scores = digest_of([settings, *map(digest, results)])
    finds_lines = run.curves.is_file()
    metrics = {
        f"test_{name}" if finds_lines else name.replace(".", "_"): value
        for name, value in flatten(saved.read("metrics"))
        if name != "data"
    }
    with tracking_store():
        tracked = TrackedRun({"name": run.name} | saved.config, training, scores)
        if "scores" not in tracked.data.tags:
            tracked.log_params(saved.config)
            for path in (run.config_file, *results):
                tracked.client.log_artifact(tracked.id, str(path))
            tracked.log(metrics)
            tracked.client.set_tag(tracked.id, "scores", scores)
        if finds_lines:
            _publish_lines(tracked, run, saved)
        else:
            _describe(tracked, saved)
            views = mlflow_views.boundary_views(metrics)
            mlflow_views.save_views(tracked.client, tracked.experiment, views)
        if "model" not in tracked.data.tags and (model := _scored_model(run)):
            tracked.client.set_tag(tracked.id, "model", log_model(tracked.id, model))
        tracked.finish(training)


def _publish_edge_network() -> None:
    saved = SavedRun(Run.of_variant(BOUNDARIES).results)
    if training := saved.read("training"):
        tracked = TrackedRun({"name": "edges"} | saved.config, training)
        tracked.log_params(saved.config)
        _describe(tracked, saved)
        tracked.finish(training)


def publish_variants(name: str = "") -> None:
    """One variant, or all that `results/` has."""
    if name:
        return publish(Run.of_variant(name))
    line_runs = Run.scored_variants()
    with tracking_store():
        _publish_edge_network()
    # The lines come last, as MLflow's home page lists the latest experiment first.
    for run in Run.scored_variants(BOUNDARIES) + line_runs:
        publish(run)
    with tracking_store() as uri:
        link = mlflow_views.first_link(MlflowClient())
    local = f"http://127.0.0.1:{os.environ.get('MLFLOW_PORT', 5000)}"
    server = uri.rstrip("/") if uri.startswith("http") else local
    print(f"\nThe runs: {server}/{link}\n")
    if not all(SavedRun(run.results).data_folder for run in line_runs):
        print("Their galleries need the photos, which `make pictures` fetches.\n")
