"""A sweep's arms, each of which is the seeds of one recipe, and the table of their scores."""

import statistics
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from semline.reports.saved_runs import SavedRun, group_by_recipe, runs_in

_COLUMNS = {
    "val_auc_f": "val AUC_F",
    "auc_a": "AUC_A",
    "auc_p": "AUC_P",
    "auc_r": "AUC_R",
    "auc_f": "AUC_F",
    "hiou": "HIoU",
    "ea_f": "EA F",
    "val_ods": "val ODS",
    "ods": "ODS",
    "ois": "OIS",
    "ap": "AP",
}


def _is_scored(run: SavedRun) -> bool:
    return run.predictions.is_file() or bool(run.read("metrics"))


def find_arms(sweep: Path) -> dict[str, list[SavedRun]]:
    """The scored runs by the overrides that set their arm apart, in the order of training."""
    runs = [run for run in runs_in(sweep) if _is_scored(run)]
    runs.sort(key=lambda run: run.read("training").get("started", 0))
    arms: dict[str, list[SavedRun]] = {}
    for group in group_by_recipe(runs):
        own = [word for word in group[0].overrides if any(word not in r.overrides for r in runs)]
        name = ",".join(own) or sweep.resolve().name
        # A seed that was trained again is no further evidence, so only its latest run counts.
        by_seed = {run.config.get("seed", run.name): run for run in group}
        arms[f"{name} ({group[0].name})" if name in arms else name] = list(by_seed.values())
    return arms


def _scores(run: SavedRun) -> dict[str, Any]:
    metrics = run.read("metrics")
    if boundaries := metrics.get(run.config.get("data", {}).get("name")):
        return dict(boundaries["test"], val_ods=boundaries["val"]["ods"])
    scores = metrics | {"images": run.read("details").get("images")}
    if validation := run.read("validation"):
        at_threshold = validation["scores"].get(str(validation["threshold"]), {})
        scores["val_auc_f"] = at_threshold.get("auc_f")
    return scores


def _cell(seeds: Sequence[dict[str, Any]], metric: str) -> str:
    values = [seed[metric] for seed in seeds if seed.get(metric) is not None]
    if not values:
        return ""
    digits = 3 if "ods" in seeds[0] else 1  # boundary scores run from 0 to 1
    spread = f" ± {statistics.stdev(values):.{digits}f}" if len(values) > 1 else ""
    return f"{statistics.mean(values):.{digits}f}{spread}"


def _aligned(rows: list[list[str]]) -> list[str]:
    """Names to the left and figures to the right, without the columns that no arm fills."""
    names, *figures = [column for column in zip(*rows, strict=True) if any(column[1:])]
    columns = [[name.ljust(max(map(len, names))) for name in names]]
    columns += [[cell.rjust(max(map(len, column))) for cell in column] for column in figures]
    return ["  ".join(row) for row in zip(*columns, strict=True)]


def sweep_table(folder: Path) -> str:
    """A row for each arm, with its scores' mean and standard deviation over its seeds."""
    arms = find_arms(folder)
    if not arms:
        return f"{folder} has no scored run."
    rows = [["arm", "seeds", "test images", *_COLUMNS.values()]]
    for name, runs in arms.items():
        seeds = [_scores(run) for run in runs]
        cells = [_cell(seeds, metric) for metric in _COLUMNS]
        rows.append([name, str(len(runs)), str(seeds[0].get("images") or ""), *cells])
    lines = _aligned(rows)
    if any(len(runs) > 1 for runs in arms.values()):
        lines.append("Mean ± standard deviation over seeds.")
    if len(arms) > 1 and any(len(runs) == 1 for runs in arms.values()):
        lines.append("One seed cannot rank an arm: add seed=0,1,2 to the sweep.")
    if unscored := [run.name for run in runs_in(folder) if not _is_scored(run)]:
        lines.append(f"Not scored, and left out: {' '.join(unscored)}")
    return "\n".join(lines)
