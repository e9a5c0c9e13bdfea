"""One page with the tables, curves and gallery of every scored run in `results/`."""

from pathlib import Path

from semline.base.errors import SemlineError, exit_on_error
from semline.base.files import read_json, write_bytes, write_text
from semline.base.pages import render
from semline.images.drawing import data_uri
from semline.stages.figures import curves_figure, gallery
from semline.stages.paths import Run
from semline.stages.publish import publish

_COLUMNS = {
    "auc_a": "AUC_A",
    "auc_p": "AUC_P",
    "auc_r": "AUC_R",
    "auc_f": "AUC_F",
    "hiou": "HIoU",
    "ea_f": "EA F",
}
_PAPER = {  # Lee, Kim, Lee and Kim, ICCV 2017, Table 1
    "slnet_rect": (51.37, 69.69, 62.96),
    "slnet_slp": (84.99, 67.87, 50.40),
    "slnet_no_reg": (90.88, 79.26, 82.14),
    "slnet": (92.00, 80.44, 83.50),
}


def report(runs: list[Run], folder: Path) -> None:
    if not runs:
        raise SemlineError("results: holds no scored run; run `dvc repro` first")
    rows = []
    for run in runs:
        publish(run)
        picture = gallery(run)
        rows.append(
            {
                "name": run.name,
                "data": "synthetic" if run.config.data.synthetic else run.config.data.name,
                "metrics": read_json(run.metrics),
                "details": read_json(run.details),
                "gallery": picture and data_uri(picture),
            }
        )
    curves, data = curves_figure(runs), {row["data"] for row in rows}
    page = render(
        "report.html",
        runs=rows,
        columns=_COLUMNS,
        curves=data_uri(curves, "png"),
        synthetic="synthetic" in data,
        paper=_PAPER if "sel" in data else None,
    )
    write_bytes(folder / "curves.png", curves)
    write_text(folder / "index.html", page)
    print(f"Report: {folder / 'index.html'}")


if __name__ == "__main__":
    with exit_on_error():
        report(Run.all_scored(), Path("reports"))
