"""One page with the results of both papers, from the files in `results/`."""

from pathlib import Path
from typing import Any

from semline.boundaries.figure import cooccurrence_figure
from semline.boundaries.model import BoundaryModel
from semline.core.errors import SemlineError
from semline.core.files import read_json, write_bytes, write_text
from semline.core.pages import render
from semline.photos.drawing import data_uri
from semline.reports.figures import LINE_CURVES, boundary_curves, figure_png, line_curves
from semline.reports.galleries import best_and_worst
from semline.reports.results import scored_images
from semline.training.config.saving import read_yaml
from semline.training.run import BOUNDARIES, Run

_TABLE_1 = {  # Lee, Kim, Lee and Kim, ICCV 2017: AUC_A, AUC_P and AUC_R
    **dict.fromkeys(("slnet", "slnet_seed1", "slnet_seed2", "slnet_paper"), (92.00, 80.44, 83.50)),
    "slnet_no_reg": (90.88, 79.26, 82.14),
    "slnet_slp": (84.99, 67.87, 50.40),
    "slnet_rect": (51.37, 69.69, 62.96),
}


def _papers_row(name: str) -> dict[str, float]:
    accuracy, precision, recall = _TABLE_1[name]
    f_measure = 2 * precision * recall / (precision + recall)
    return {"auc_a": accuracy, "auc_p": precision, "auc_r": recall, "auc_f": f_measure}


def _line_row(run: Run) -> dict[str, Any]:
    config = read_yaml(run.config_file)
    data = "synthetic" if config["data"]["synthetic"] else config["data"]["name"]
    best, worst = best_and_worst(scored_images(run))
    return {
        "name": run.name,
        "title": config.get("name") or run.name,
        "data": data,
        "metrics": read_json(run.metrics),
        "details": read_json(run.details),
        "paper": _papers_row(run.name) if data == "sel" and run.name in _TABLE_1 else None,
        "best": best,
        "worst": worst,
    }


def _lines(runs: list[Run], folder: Path) -> dict[str, Any]:
    order = list(_TABLE_1)
    runs = sorted(runs, key=lambda run: order.index(run.name) if run.name in order else len(order))
    rows = [_line_row(run) for run in runs]
    files = {run.name: run.curves for run in runs}
    is_synthetic = any(row["data"] == "synthetic" for row in rows)
    write_bytes(folder / "curves.png", line_curves(files, is_synthetic))
    panels = [data_uri(line_curves(files, is_synthetic, (curve,)), "png") for curve in LINE_CURVES]
    return {"rows": rows, "curves": panels, "is_synthetic": is_synthetic}


def _boundaries(runs: list[Run], folder: Path) -> dict[str, Any]:
    curves = {run.name: read_json(run.details)["recall_and_precision"] for run in runs}
    scores = {run.name: read_json(run.metrics) for run in runs}
    sets = list(dict.fromkeys(name for by_set in scores.values() for name in by_set))
    panels = [
        boundary_curves(
            {run: by_set[name] for run, by_set in curves.items() if name in by_set}, name
        )
        for name in sets
    ]
    fitted = Run.of_variant(BOUNDARIES).boundary_model
    priors = BoundaryModel.load(fitted if fitted.is_file() else "default").priors
    concepts = figure_png(cooccurrence_figure(priors))
    write_bytes(folder / "concepts.png", concepts)
    return {
        "sets": sets,
        "scores": scores,
        "curves": [data_uri(panel, "png") for panel in panels],
        "concepts": data_uri(concepts, "png"),
    }


def report(folder: Path = Path("reports")) -> None:
    line_runs, boundary_runs = Run.scored_variants(), Run.scored_variants(BOUNDARIES)
    if not (line_runs or boundary_runs):
        raise SemlineError("results: holds no scored run; run `dvc repro` first")
    page = render(
        "report.html",
        lines=line_runs and _lines(line_runs, folder),
        boundaries=boundary_runs and _boundaries(boundary_runs, folder),
    )
    write_text(folder / "index.html", page)
    print(f"Report: {folder / 'index.html'}")
