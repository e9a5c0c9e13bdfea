"""One page with the scores of every variant, their curves, and the paper's Figure 1."""

from pathlib import Path
from typing import Any

from matplotlib.figure import Figure

from semline.base.errors import SemlineError, exit_on_error
from semline.base.files import read_json, write_bytes, write_text
from semline.base.pages import render
from semline.boundaries.figure import cooccurrence_figure
from semline.boundaries.model import BoundaryModel
from semline.images.drawing import data_uri
from semline.stages.boundaries.paths import MODEL, RESULTS, config_of, scored_variants
from semline.stages.figures import figure_png


def _curves_figure(curves: dict[str, dict[str, Any]], sets: list[str]) -> Figure:
    figure = Figure((10, 4.8), layout="constrained")
    for axes, name in zip(figure.subplots(1, len(sets)), sets, strict=True):
        for variant, own in curves.items():
            points = [(r, p) for r, p in zip(*own[name], strict=True) if r]
            axes.plot([r for r, _ in points], [p for _, p in points], label=variant)
        axes.set(title=name, xlabel="Recall", ylabel="Precision", xlim=(0, 1), ylim=(0, 1))
        axes.grid(alpha=0.3)
    figure.axes[0].legend(loc="lower left")
    return figure


def report(folder: Path) -> None:
    if not (variants := scored_variants()):
        raise SemlineError(f"{RESULTS}: holds no scores; run `make boundaries` first")
    config = config_of()
    sets = [config.data.name, config.named_data]
    curves = {v: read_json(RESULTS / v / "details.json")["recall_and_precision"] for v in variants}
    priors = BoundaryModel.load(MODEL if MODEL.is_file() else "default").priors
    pictures = {
        "curves": figure_png(_curves_figure(curves, sets)),
        "concepts": figure_png(cooccurrence_figure(priors)),
    }
    for name, content in pictures.items():
        write_bytes(folder / f"{name}.png", content)
    page = render(
        "boundary_report.html",
        sets=sets,
        scores={variant: read_json(RESULTS / variant / "metrics.json") for variant in variants},
        pictures={name: data_uri(content, "png") for name, content in pictures.items()},
    )
    write_text(folder / "index.html", page)
    print(f"Report: {folder / 'index.html'}")


if __name__ == "__main__":
    with exit_on_error():
        report(Path("reports/boundaries"))
