"""One page with the results of both papers, from the files in `results/`."""

import statistics
from pathlib import Path
from typing import Any

from semline.boundaries.figure import cooccurrence_figure
from semline.boundaries.model import BoundaryModel
from semline.core.errors import SemlineError
from semline.core.files import read_json, write_bytes, write_text
from semline.core.pages import render
from semline.photos.drawing import data_uri
from semline.reports import table_1
from semline.reports.descriptions import describe
from semline.reports.figures import LINE_CURVES, boundary_curves, figure_png, line_curves
from semline.reports.galleries import best_and_worst, scored_images
from semline.reports.saved_runs import SavedRun
from semline.training.run import BOUNDARIES, Run

_FEATURED = ("default", "accurate", "slnet_paper")  # the others are seeds and parts


def _line_run(run: SavedRun) -> dict[str, Any]:
    best, worst = best_and_worst(scored_images(run))
    return {
        "name": run.name,
        "title": run.config.get("name") or run.name,
        "description": describe(run),
        "data": "synthetic" if run.is_synthetic else run.config["data"]["name"],
        "metrics": run.read("metrics"),
        "details": run.read("details"),
        "best": best,
        "worst": worst,
    }


def _table_1_row(row: table_1.Row, seeds: list[SavedRun]) -> dict[str, Any]:
    by_metric = {name: [seed.read("metrics")[name] for seed in seeds] for name in row.published}
    spreads = {name: statistics.stdev(own) for name, own in by_metric.items() if len(own) > 1}
    return {
        "paper": row,
        "seeds": len(seeds),
        "means": {name: statistics.mean(own) for name, own in by_metric.items()},
        "spreads": spreads,
    }


def _lines(runs: list[SavedRun], folder: Path) -> dict[str, Any]:
    reproduced = [
        (row, seeds)
        for row in table_1.ROWS
        if (seeds := [run for run in runs if table_1.row_of(run) == row])
    ]
    plotted = {row.title: seeds for row, seeds in reproduced} or {run.name: [run] for run in runs}
    files = {name: [run.folder / "curves.csv" for run in own] for name, own in plotted.items()}
    is_synthetic = any(run.is_synthetic for run in runs)
    write_bytes(folder / "curves.png", line_curves(files, is_synthetic))
    shown = {run.name: _line_run(run) for run in runs}
    return {
        "table_1": [_table_1_row(row, seeds) for row, seeds in reproduced],
        "caveats": table_1.CAVEATS,
        "curves": [data_uri(line_curves(files, is_synthetic, (c,)), "png") for c in LINE_CURVES],
        "featured": [shown[name] for name in _FEATURED if name in shown],
        "runs": list(shown.values()),
        "is_synthetic": is_synthetic,
    }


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
        "descriptions": {run.name: describe(SavedRun(run.results)) for run in runs},
        "curves": [data_uri(panel, "png") for panel in panels],
        "concepts": data_uri(concepts, "png"),
    }


def report(folder: Path = Path("reports")) -> None:
    line_runs, boundary_runs = Run.scored_variants(), Run.scored_variants(BOUNDARIES)
    if not (line_runs or boundary_runs):
        raise SemlineError("results: holds no scored run; run `dvc repro` first")
    page = render(
        "report.html",
        lines=line_runs and _lines([SavedRun(run.results) for run in line_runs], folder),
        boundaries=boundary_runs and _boundaries(boundary_runs, folder),
    )
    write_text(folder / "index.html", page)
    print(f"Report: {folder / 'index.html'}")
