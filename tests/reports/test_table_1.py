"""Table 1 in the report and in MLflow, from the committed results as a fresh clone has them."""

import json
import re
import shutil
import statistics
from pathlib import Path

import pytest
from conftest import ROOT

from semline.core.files import read_json
from semline.reports.page import report
from semline.reports.publishing import publish_variants

SEEDS = ("slnet", "slnet_seed1")


@pytest.fixture(autouse=True)
def clone(isolated):
    """With slnet_slp as `dvc exp run -S trainer=short` would leave it: no longer Table 1's."""
    for name in (*SEEDS, "slnet_slp"):
        shutil.copytree(ROOT / "results" / name, Path("results", name))
    config = Path("results/slnet_slp/config.yaml")
    config.write_text(config.read_text().replace("overrides:\n", "overrides:\n- trainer=short\n"))


def test_the_report_leads_with_the_seeds_mean_beside_the_paper_and_says_what_differs():
    report()
    lead = Path("reports/index.html").read_text().partition("<h2>Figure 9")[0]
    precisions = [read_json(Path("results", name, "metrics.json"))["auc_p"] for name in SEEDS]
    cells = re.findall(r"<td>([\d.]+)", lead)
    assert cells[1::4] == [f"{statistics.mean(precisions):.1f}", "80.4"]
    assert "mean of 2 seeds" in lead and "partial copy" in lead and "second look" in lead


def test_mlflows_first_link_lists_our_rows_beside_the_papers(store, capsys):
    experiment = store.create_experiment("semline", tags={"mlflow.note.content": "My own notes"})
    publish_variants()
    publish_variants("slnet")
    tags = store.get_experiment(experiment).tags
    links, notes = tags["mlflow.note.content"].splitlines()
    key = re.search(r"viewStateShareKey=([\w-]+)", links)[1]
    assert key in capsys.readouterr().out and notes == "My own notes"

    view = json.loads(json.loads(tags[f"mlflow.sharedViewState.{key}"])["state"])
    *ours, paper = store.search_runs(
        [experiment], view["searchFilter"], order_by=[view["orderByKey"]]
    )
    assert {run.info.run_name for run in ours} == set(SEEDS)
    assert (paper.info.run_name, paper.data.metrics["test_auc_a"]) == ("paper: SLNet (mlp)", 92)
    assert all("SLNet (mlp), seed" in run.data.tags["mlflow.note.content"] for run in ours)
    axis = store.get_metric_history(ours[0].info.run_id, "mIoU threshold")
    assert [point.value for point in axis] == pytest.approx([n / 20 for n in range(1, 20)])
