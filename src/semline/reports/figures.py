"""The curves that the report and MLflow show, as PNGs."""

import io
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from scipy.stats import beta

LINE_CURVES = ("accuracy", "precision", "recall")
_PANEL = (4.4, 3.8)  # inches
_COLOURS = 10  # after which matplotlib repeats them


def figure_png(figure: Figure) -> bytes:
    buffer = io.BytesIO()
    figure.savefig(buffer, format="png", dpi=110)
    return buffer.getvalue()


def _plain(name: str) -> str:
    return name.replace("$", r"\$")  # or it would be set as mathematics


def line_curves(
    files: Mapping[str, Path], is_synthetic: bool, panels: tuple[str, ...] = LINE_CURVES
) -> bytes:
    """The SLNet paper's Figure 9, from each run's `curves.csv`."""
    figure = Figure((_PANEL[0] * len(panels), _PANEL[1]), layout="constrained")
    tables = {name: np.genfromtxt(file, delimiter=",", names=True) for name, file in files.items()}
    for axes, panel in zip(figure.subplots(1, len(panels), squeeze=False)[0], panels, strict=True):
        for number, (name, table) in enumerate(tables.items()):
            style = "--" if number >= _COLOURS else "-"
            axes.plot(table["tau"], table[panel], style, label=_plain(name))
        axes.set(xlabel="mIoU threshold", ylabel=panel.capitalize())
        axes.set(xlim=(0.05, 0.95), ylim=(0, 1.01))
        axes.grid(alpha=0.3)
    figure.axes[0].legend(loc="lower left", fontsize="small")
    if is_synthetic:
        figure.suptitle("Synthetic scenes")
    return figure_png(figure)


def boundary_curves(curves: Mapping[str, Any], title: str) -> bytes:
    """From each run's recalls and precisions."""
    figure = Figure(_PANEL, layout="constrained")
    axes = figure.subplots()
    for name, (recall, precision) in curves.items():
        found = np.array(recall) > 0
        axes.plot(np.array(recall)[found], np.array(precision)[found], label=_plain(name))
    axes.set(title=_plain(title), xlabel="Recall", ylabel="Precision", xlim=(0, 1), ylim=(0, 1))
    axes.grid(alpha=0.3)
    axes.legend(fontsize="small")
    return figure_png(figure)


def reliability_plot(tables: Mapping[str, list[dict[str, float]]]) -> bytes:
    """From each model's `metrics.reliability` table, with 95% intervals."""
    figure = Figure(_PANEL, layout="constrained")
    axes = figure.subplots()
    axes.plot([0, 1], [0, 1], color="grey", linewidth=1)
    for name, table in tables.items():
        lines, score, marked = np.array([[r["lines"], r["score"], r["marked"]] for r in table]).T
        low, high = beta.interval(0.95, lines * marked + 0.5, lines * (1 - marked) + 0.5)
        errors = np.array([marked - low, high - marked]).clip(0)
        axes.errorbar(score, marked, errors, marker="o", capsize=3, label=_plain(name))
    axes.set(xlabel="Score", ylabel="Share that people marked", xlim=(0, 1), ylim=(0, 1.01))
    axes.grid(alpha=0.3)
    axes.legend(loc="upper left", fontsize="small")
    return figure_png(figure)
