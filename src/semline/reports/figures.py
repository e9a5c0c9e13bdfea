"""The plots that the report and MLflow show."""

import io
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from scipy.stats import beta

from semline.core.arrays import Array
from semline.reports.galleries import COLUMNS, ScoredImage, best_and_worst, typical

LINE_CURVES = ("accuracy", "precision", "recall")
_PANEL = (4.4, 3.8)  # inches
_COLOURS = 10  # after which matplotlib repeats them


def figure_png(figure: Figure) -> bytes:
    buffer = io.BytesIO()
    figure.savefig(buffer, format="png", dpi=110)
    return buffer.getvalue()


def _escaped(name: str) -> str:
    return name.replace("$", r"\$")  # or it would be set as mathematics


def read_curves(seeds: Sequence[Path]) -> dict[str, Array]:
    """The columns of `curves.csv`, averaged over the seeds' files."""
    tables = [np.genfromtxt(file, delimiter=",", names=True) for file in seeds]
    return {name: np.mean([own[name] for own in tables], 0) for name in ("tau", *LINE_CURVES)}


def line_curves(
    files: Mapping[str, Sequence[Path]], is_synthetic: bool, panels: tuple[str, ...] = LINE_CURVES
) -> bytes:
    """The SLNet paper's Figure 9: for each name, the mean of its seeds' `curves.csv`."""
    figure = Figure((_PANEL[0] * len(panels), _PANEL[1]), layout="constrained")
    tables = {name: read_curves(seeds) for name, seeds in files.items()}
    for axes, panel in zip(figure.subplots(1, len(panels), squeeze=False)[0], panels, strict=True):
        for number, (name, table) in enumerate(tables.items()):
            style = "--" if number >= _COLOURS else "-"
            axes.plot(table["tau"], table[panel], style, label=_escaped(name))
        axes.set(xlabel="mIoU threshold", ylabel=panel.capitalize())
        axes.set(xlim=(0.05, 0.95), ylim=(0, 1.01))
        axes.grid(alpha=0.3)
    figure.axes[0].legend(loc="lower left", fontsize="small")
    if is_synthetic:
        figure.suptitle("Synthetic scenes")
    return figure_png(figure)


def gallery_sheet(name: str, images: list[ScoredImage]) -> bytes | None:
    """A JPEG with a row each of a run's best, typical and worst test images."""
    if not images:
        return None
    best, worst = best_and_worst(images)
    rows = {"Best": best, "Typical": typical(images), "Worst": worst}
    figure = Figure((3.2 * COLUMNS, 2.8 * len(rows)), layout="constrained")
    figure.suptitle(
        f"{_escaped(name)}, on test images. "
        "Green: labelled lines. Red: its primary line. Yellow: its other lines."
    )
    for row, (kind, shown) in enumerate(rows.items()):
        for column, image in enumerate(shown):
            axes = figure.add_subplot(len(rows), COLUMNS, row * COLUMNS + column + 1)
            axes.imshow(image.draw())
            file = _escaped(Path(image.label.image).name)
            axes.set_title(f"{kind}: {file}, HIoU {image.hiou:.0f}", fontsize="medium")
            axes.set_axis_off()
    buffer = io.BytesIO()
    figure.savefig(buffer, format="jpeg", dpi=110)
    return buffer.getvalue()


def boundary_curves(curves: Mapping[str, Any], title: str) -> bytes:
    """From each run's recalls and precisions."""
    figure = Figure(_PANEL, layout="constrained")
    axes = figure.subplots()
    for name, (recall, precision) in curves.items():
        found = np.array(recall) > 0
        axes.plot(np.array(recall)[found], np.array(precision)[found], label=_escaped(name))
    axes.set(title=_escaped(title), xlabel="Recall", ylabel="Precision", xlim=(0, 1), ylim=(0, 1))
    axes.grid(alpha=0.3)
    axes.legend(fontsize="small")
    return figure_png(figure)


def reliability_plot(tables: Mapping[str, list[dict[str, float]]]) -> bytes:
    """From each model's `metrics.reliability` table, with 95% intervals."""
    figure = Figure(_PANEL, layout="constrained")
    axes = figure.subplots()
    axes.plot([0, 1], [0, 1], color="grey", linewidth=1)
    for name, table in tables.items():
        lines, score, marked = (
            np.array([[r["lines"], r["score"], r["marked"]] for r in table]).reshape(-1, 3).T
        )
        low, high = beta.interval(0.95, lines * marked + 0.5, lines * (1 - marked) + 0.5)
        errors = np.array([marked - low, high - marked]).clip(0)
        axes.errorbar(score, marked, errors, marker="o", capsize=3, label=_escaped(name))
    axes.set(xlabel="Score", ylabel="Share that people marked", xlim=(0, 1), ylim=(0, 1.01))
    axes.grid(alpha=0.3)
    axes.legend(loc="upper left", fontsize="small")
    return figure_png(figure)
