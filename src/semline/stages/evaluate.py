"""Score a run's saved predictions, and add the scores and pictures to its MLflow run."""

from semline.base.files import write_json, write_text
from semline.datasets.records import read_records
from semline.metrics.evaluation import count_lines, summarise_lines
from semline.metrics.lines import TAUS, curves
from semline.metrics.pairing import pair_records
from semline.stages.paths import Run, run_stage
from semline.stages.publish import publish


def evaluate(run: Run) -> None:
    pairs = pair_records(read_records(run.predictions), read_records(run.split("test")))
    rows = count_lines(pairs)
    summary = summarise_lines(pairs, rows)
    details = {key: summary.pop(key) for key in ("images", "intervals", "centre_line")}
    # `dvc metrics show` has a column for every number, so only the scores go in its file.
    label = {"data": "synthetic"} if run.config.data.synthetic else {}
    write_json(run.metrics, {k: v for k, v in summary.items() if v is not None} | label)
    write_json(run.details, details)
    shares = curves(rows.sum(0))
    top = shares.pop("top")  # stands in for accuracy where no label is marked primary
    columns = {"tau": TAUS, "accuracy": top} | shares
    table = [
        ",".join(f"{value:.4f}" for value in row) for row in zip(*columns.values(), strict=True)
    ]
    write_text(run.curves, "\n".join([",".join(columns), *table, ""]))
    publish(run, again=True)


if __name__ == "__main__":
    run_stage(evaluate)
