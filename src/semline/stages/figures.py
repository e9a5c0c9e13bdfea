"""The pictures that the report and MLflow show."""

import io
from collections.abc import Sequence

import numpy as np
from matplotlib.figure import Figure
from PIL import Image, ImageOps

from semline.datasets.records import read_records
from semline.images.drawing import TRUTH, draw_lines, to_jpeg
from semline.images.reading import read_picture
from semline.stages.paths import Run

_TILE, _COLUMNS, _ROWS = (320, 240), 4, 3


def figure_png(figure: Figure) -> bytes:
    buffer = io.BytesIO()
    figure.savefig(buffer, format="png", dpi=90)
    return buffer.getvalue()


def curves_figure(runs: Sequence[Run]) -> bytes:
    """The paper's Figure 9, as a PNG."""
    figure = Figure((12, 3.6), layout="constrained")
    tables = [np.genfromtxt(run.curves, delimiter=",", names=True) for run in runs]
    for axes, name in zip(figure.subplots(1, 3), ("accuracy", "precision", "recall"), strict=True):
        for run, table in zip(runs, tables, strict=True):
            axes.plot(table["tau"], table[name], label=run.name.replace("$", r"\$"))
        axes.set(
            xlabel="mIoU threshold", ylabel=name.capitalize(), xlim=(0.05, 0.95), ylim=(0, 1.01)
        )
        axes.grid(alpha=0.3)
    figure.axes[0].legend(loc="lower left")
    if any(run.config.data.synthetic for run in runs):
        figure.suptitle("Synthetic scenes")
    return figure_png(figure)


def gallery(run: Run) -> bytes | None:
    """Evenly spaced test images with true and predicted lines, if the images are at hand."""
    if not (run.split("test").is_file() and run.data.is_dir()):
        return None
    predictions = {record.image: record for record in read_records(run.predictions)}
    labels = [record for record in read_records(run.split("test")) if record.image in predictions]
    shown = labels[:: max(1, len(labels) // (_COLUMNS * _ROWS))][: _COLUMNS * _ROWS]
    rows = max(1, -(-len(shown) // _COLUMNS))
    sheet = Image.new("RGB", (_TILE[0] * _COLUMNS, _TILE[1] * rows), "white")
    for index, label in enumerate(shown):
        picture = Image.fromarray(read_picture(run.data / label.image, 2 * _TILE[0]).pixels)
        picture = ImageOps.contain(picture, (_TILE[0] - 6, _TILE[1] - 6))
        draw_lines(picture, label.unit_lines, TRUTH)
        draw_lines(picture, predictions[label.image].unit_lines)
        sheet.paste(picture, (index % _COLUMNS * _TILE[0], index // _COLUMNS * _TILE[1]))
    return to_jpeg(sheet)
