"""A run of `semline train`: the DVC stages one after another, with everything in one folder."""

import os
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from semline.boundaries.experiments import evaluate as map_scores
from semline.boundaries.experiments import fit as boundary_fit
from semline.boundaries.experiments import predict as maps
from semline.core.errors import SemlineError
from semline.core.files import read_json
from semline.reports.publishing import publish
from semline.segmentation.training import train as edge_training
from semline.training import run_folders
from semline.training.checking import check_parts
from semline.training.config.composing import compose_config, own_data
from semline.training.config.schema import Config, EdgeNetConfig, LineConfig
from semline.training.devices import (
    devices_per_node,
    find_launcher,
    loader_workers,
    on_first_process,
)
from semline.training.fetch import fetch, fetch_data
from semline.training.lines import train as line_training
from semline.training.lines.augment import augment
from semline.training.lines.evaluate import evaluate
from semline.training.lines.package import package
from semline.training.lines.predict import predict
from semline.training.lines.prepare import prepare
from semline.training.lines.scoring import score_model
from semline.training.lines.starting_point import ensemble_files, input_files
from semline.training.run import Run
from semline.wordnet.fetching import fetch_wordnet


def _prepare(run: Run) -> None:
    config = run.config
    if not config.data.folder and not run.data.is_dir():
        fetch_data(config.data)
    if isinstance(config, EdgeNetConfig):
        if not run.data_folder(config.named_data).is_dir():
            fetch(config.named_data)
        return fetch_wordnet()
    prepare(run)
    augment(run)


@contextmanager
def _sigterm_raises() -> Iterator[None]:
    with ExitStack() as stack:
        if threading.current_thread() is threading.main_thread():
            earlier = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
            stack.callback(signal.signal, signal.SIGTERM, earlier)
        yield


def _train(run: Run) -> None:
    stage = edge_training if isinstance(run.config, EdgeNetConfig) else line_training
    hardware = run.config.hardware
    if find_launcher() or (devices_per_node(hardware) == 1 and not loader_workers(hardware)):
        return stage.train(run)
    # DDP, and loader workers under spawn, run the main program again: it must be the stage alone.
    target = stage.__name__.removeprefix("semline.") + ":train"
    command = [sys.executable, "-m", "semline.stages", target, str(run.work.resolve())]
    with _sigterm_raises(), subprocess.Popen(command, stdout=sys.__stderr__) as process:
        try:
            if process.wait():
                raise SemlineError(f"{run.work}: the training did not finish")
        finally:
            process.terminate()


def _before_fine_tuning(run: Run, after: dict[str, Any]) -> dict[str, Any]:
    if not (start := input_files(run.line_config).get("init")):
        return {}
    before = score_model(start, run, "test")
    print(
        f"AUC_F on {after['images']} test images: {before['auc_f']:.1f} before fine-tuning, "
        f"{after['auc_f']:.1f} after.",
        file=sys.stderr,
    )
    return {"before": before}


def _score(run: Run) -> dict[str, Any]:
    stages: list[Callable[[Run], None]] = [package, predict, evaluate]
    if is_edges := isinstance(run.config, EdgeNetConfig):
        stages = [boundary_fit.fit, maps.predict, map_scores.evaluate]
    for stage in [*stages, publish]:
        stage(run)
    metrics = read_json(run.metrics)
    if is_edges:
        validation = metrics[run.config.data.name]["val"]
    else:
        saved = read_json(run.validation)
        validation = saved["scores"].get(str(saved["threshold"]), {})
        metrics["images"] = read_json(run.details)["images"]
        metrics |= _before_fine_tuning(run, metrics)
    monitor = run.config.monitor
    monitored = validation.get(monitor.removeprefix("val_"))
    if monitored is None:  # a loss, say
        monitored = read_json(run.training)["history"][-1].get(monitor)
    return metrics | {monitor: monitored}


def run_config(config: Config, folder: Path, is_exact: bool = False) -> dict[str, Any] | None:
    """Train and score in `folder` if `is_exact`, or else in a free folder inside it.

    Returns the run's row, or None on all but the first of a launcher's processes.
    """
    launcher = find_launcher()
    if config.hardware.nodes > 1 and not launcher:
        raise SemlineError("hardware.nodes: start `semline train` on them with torchrun or srun")
    check_parts(config)
    if isinstance(config, LineConfig):
        input_files(config)  # a missing one stops the run before the data is fetched
        ensemble_files(config)
    if config.data.folder:
        config.data.folder = str(Path(config.data.folder).resolve())

    with ExitStack() as stack:

        def start() -> Path:
            claimed = stack.enter_context(run_folders.claim(config, folder, is_exact))
            _prepare(Run(claimed, claimed))
            return claimed

        place = on_first_process(start)
        _train(Run(place, place))
        if launcher and launcher.global_rank() > 0:
            return None
        scores = (
            {"fast_dev_run": True} if config.trainer.fast_dev_run else _score(Run(place, place))
        )
        return {"run": str(place), **scores}


def train(
    overrides: str | Sequence[str] = (),
    *,
    data: str | os.PathLike[str] | None = None,
    name: str | None = None,
) -> dict[str, Any] | None:
    """Train, track and score one run in `runs/`. Returns its folder and its scores.

    overrides: Hydra overrides, such as ["backbone=resnet18", "optim.lr=0.0003"].
    data: the folder of your own data set.
    name: the run's name; by default its overrides. A finished run is never replaced.
    """
    words = [overrides] if isinstance(overrides, str) else list(overrides)
    config = compose_config(words if data is None else own_data(words) + words)
    config.name = name or config.name
    config.data.folder = config.data.folder if data is None else os.fspath(data)
    return run_config(config, Path("runs"))
