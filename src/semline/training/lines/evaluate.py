"""Score a run's saved predictions."""

from pathlib import Path

from semline.core.arrays import Array
from semline.core.files import digest, write_json, write_text
from semline.datasets.records import read_records
from semline.metrics.evaluation import count_lines, summarise_lines
from semline.metrics.lines import TAUS, curves
from semline.metrics.pairing import pair_records
from semline.training.run import Run

_HEADLINE = ("auc_a", "auc_p", "auc_r", "auc_f")


def _curves_table(total: Array) -> str:
    shares = curves(total)
    top = shares.pop("top")  # stands in for accuracy where no label is marked primary
    columns = {"tau": TAUS, "accuracy": top} | shares
    rows = [[f"{value:.4f}" for value in row] for row in zip(*columns.values(), strict=True)]
    return "".join(",".join(row) + "\n" for row in [list(columns), *rows])


def evaluate(run: Run) -> None:
    pairs = pair_records(read_records(run.predictions), read_records(run.split("test")))
    rows = count_lines(pairs)
    summary = summarise_lines(pairs, rows)
    write_json(
        run.details, {key: summary.pop(key) for key in ("images", "intervals", "centre_line")}
    )
    write_text(run.curves, _curves_table(rows.sum(0)))
    scores = {name: value for name, value in summary.items() if value is not None}
    label = {"data": "synthetic"} if run.config.data.synthetic else {}
    if run.is_variant:
        write_json(
            run.headline, {name: scores[name] for name in _HEADLINE if name in scores} | label
        )
    write_json(run.metrics, scores | label)  # last, as it marks the run as finished
    if run.is_variant:
        # The report depends on this folder. On results/, it would set the other pipelines off.
        digests = {path.name: digest(path) for path in (run.metrics, run.details, run.predictions)}
        write_json(Path("reports/scored", f"{run.name}.json"), digests)
