"""Saved views of MLflow's run list, and links to them.

MLflow opens an experiment on its traces, of which we have none, and its run list has no scores
until columns are chosen. But the first line of an experiment's description is on every page.
"""

import json
import re
from collections.abc import Iterable, Sequence
from typing import Any

from mlflow import MlflowClient

from semline.reports.figures import LINE_CURVES
from semline.training.tracking import DESCRIPTION, LINES

TABLE_1_TAG = "table_1"  # "ROW ours" or "ROW paper", so that it sorts as the table does
THRESHOLD = "mIoU threshold"  # the metric that the curves are drawn against
_KEY = "viewStateShareKey"


def curve_metric(curve: str) -> str:
    """Outside our views its axis is the step, so its name says what that is."""
    return f"curve_{curve}_by_miou_percent"


def _table(metrics: Sequence[str]) -> dict[str, Any]:
    columns = [f"metrics.`{metric}`" for metric in metrics]
    return {
        "selectedColumns": [*columns, "attributes.`Description`"],
        "columnOrder": ["attributes.`Run Name`", *columns, "attributes.`Description`"],
        "columnWidths": dict.fromkeys(columns, 100) | {"attributes.`Run Name`": 220},
        "runsHiddenMode": "SHOW_ALL",  # or charts have only the first ten runs
    }


def _curve_charts() -> dict[str, Any]:
    section = {"uuid": "curves", "name": "Curves", "display": True, "columns": 1}
    charts = [
        {
            "uuid": curve,
            "type": "LINE",
            "metricSectionId": section["uuid"],
            "metricKey": curve_metric(curve),
            "xAxisKey": "metric",
            "selectedXAxisMetricKey": THRESHOLD,
            "useGlobalXaxisKey": False,
            "lineSmoothness": 0,
        }
        for curve in LINE_CURVES
    ]
    return {"compareRunSections": [section], "compareRunCharts": charts}


def line_views(has_table_1: bool) -> dict[str, dict[str, Any]]:
    aucs = ["test_auc_a", "test_auc_p", "test_auc_r", "test_auc_f"]
    views = {}
    if has_table_1:
        in_order = _table(aucs) | {"orderByKey": f"tags.`{TABLE_1_TAG}`", "orderByAsc": True}
        both, ours = ({"searchFilter": f"tags.{TABLE_1_TAG} LIKE '%{end}'"} for end in ("", "ours"))
        views["Table 1, beside the paper"] = in_order | both
        views["Figure 9"] = in_order | ours | _curve_charts()
    views["All runs"] = _table([*aucs, "test_hiou", "test_ea_f"])
    views["All curves"] = views["All runs"] | _curve_charts()
    return views


def boundary_views(metrics: Iterable[str]) -> dict[str, dict[str, Any]]:
    return {"All runs": _table(sorted(name for name in metrics if name.endswith("_test_ods")))}


def save_views(client: MlflowClient, experiment: str, views: dict[str, dict[str, Any]]) -> None:
    links = {}
    for title, state in views.items():
        key = "semline-" + "-".join(title.partition(",")[0].lower().split())
        saved = {"name": title, "createdAt": 0, "state": json.dumps(state)}
        client.set_experiment_tag(experiment, f"mlflow.sharedViewState.{key}", json.dumps(saved))
        mode = "&compareRunsMode=CHART" if "compareRunCharts" in state else ""
        query = f"workflowType=machine_learning&{_KEY}={key}{mode}"
        links[title] = f"#/experiments/{experiment}/runs?{query}"
    heading = "Scores are in: " + " · ".join(
        f"[**{title}**]({link})" for title, link in links.items()
    )
    earlier = client.get_experiment(experiment).tags.get(DESCRIPTION, "").splitlines()
    users = [line for line in earlier if f"{_KEY}=semline-" not in line]
    client.set_experiment_tag(experiment, DESCRIPTION, "\n".join([heading, *users]))


def first_link(client: MlflowClient) -> str:
    """The address, within the UI, of the first view of the line models."""
    experiment = client.get_experiment_by_name(LINES)
    description = experiment.tags.get(DESCRIPTION, "") if experiment else ""
    return next(iter(re.findall(r"\((#.*?)\)", description)), "")
