"""`semline compare`: two systems, or the arms of a sweep, on the same images."""

import json
import os
import statistics
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from semline.core.arrays import Array
from semline.core.errors import SemlineError
from semline.core.files import StrPath, write_text
from semline.core.pages import render
from semline.metrics.evaluation import Pairs, count_lines
from semline.metrics.lines import scores
from semline.metrics.paired import paired_differences
from semline.reports.benchmark import Benchmark
from semline.reports.deep_hough import OF_PRIMARY_LINE
from semline.reports.galleries import score_images
from semline.reports.saved_runs import group_by_recipe, runs_in
from semline.reports.sources import Source, System, find_sources, locate
from semline.reports.sweeps import find_arms

_PAGE, _IMAGE_SCORES = "index.html", "images.jsonl"
_SHOWN = 6  # images on which each side is most ahead
_QUOTED = ("auc_a", "auc_p", "auc_r", "auc_f", "hiou")  # in the note on how much seeds vary


def _find_seeds(system: System) -> list[Source]:
    sources = find_sources(system)
    if not sources:
        raise SemlineError("each side needs at least one run")
    runs = [source.run for source in sources if source.run and source.run.config]
    if len(recipes := group_by_recipe(runs)) > 1:
        raise SemlineError(
            f"{recipes[0][0].folder} and {recipes[1][0].folder} differ in more than their seed, "
            "so their mean would say nothing; name the runs that belong together"
        )
    seen: dict[Any, Source] = {}
    for source in sources:
        seed = source.run.config.get("seed") if source.run else None
        first = seen.setdefault(source.path.resolve() if seed is None else seed, source)
        if first is not source:
            raise SemlineError(f"{first.path} and {source.path} are one seed; name it once")
    return sources


def _one_seed_note() -> str:
    """With the spread of the recipe that has the most seeds in results/, where there is one."""
    note = (
        "No verdict: that takes two or more seeds on each side. "
        "The intervals hold for these weights, and another training would give others."
    )
    scored = [run for run in runs_in(Path("results")) if "auc_f" in run.read("metrics")]
    seeds = max(group_by_recipe(scored), key=len, default=[])
    if len(seeds) < 2:
        return note
    by_seed = [run.read("metrics") for run in seeds]
    spreads = [
        f"{statistics.stdev(metrics[name] for metrics in by_seed):.1f} in {name}"
        for name in _QUOTED
        if name in by_seed[0]
    ]
    return (
        f"{note} The {len(seeds)} seeds of {seeds[0].folder} have a standard deviation of "
        f"{', '.join(spreads)}."
    )


def _data_of(sources: list[Source]) -> Path:
    folders = {source.run.data_folder for source in sources if source.run}
    if len(folders) != 1 or (folder := folders.pop()) is None:
        raise SemlineError("name the data set to compare on, with --data")
    return folder


def _image_scores(seeds: list[Array], index: int, metrics: Mapping[str, Any]) -> dict[str, float]:
    by_seed = [scores(counts[index]) for counts in seeds]
    names = [name for name in by_seed[0] if name in metrics]
    return {name: round(float(np.mean([seed[name] for seed in by_seed])), 2) for name in names}


def _write_page(file: Path, data: Path, a: Pairs, b: Pairs, **values: Any) -> None:
    pairs = zip(score_images(data, a), score_images(data, b), strict=True)
    ranked = sorted(pairs, key=lambda pair: pair[1].hiou - pair[0].hiou)
    a_ahead = [(ours, theirs) for ours, theirs in ranked if ours.hiou > theirs.hiou]
    b_ahead = [(ours, theirs) for ours, theirs in reversed(ranked) if theirs.hiou > ours.hiou]
    galleries = {
        "Where A is most ahead": a_ahead[:_SHOWN],
        "Where B is most ahead": b_ahead[:_SHOWN],
    }
    write_text(file, render("comparison.html", galleries=galleries, **values))


def _check_free(out: Path) -> None:
    for file in (out / _IMAGE_SCORES, out / _PAGE):
        if os.path.lexists(file):
            raise SemlineError(f"{file}: exists already; choose another folder")


def compare(
    a: System,
    b: System,
    data: StrPath | None = None,
    split: str = "test",
    *,
    out: StrPath | None = None,
    unmatched: str = "stop",
    by_name: bool = False,
) -> dict[str, Any]:
    """For each line metric, both scores, the `difference` A - B and its paired 95% `interval`.

    Given two or more seeds a side, `better` is "a", "b" or "unclear". Otherwise it is None.

    a, b: whatever `evaluate_lines` takes; or for several seeds, a list or a folder of those.
    data: the data set; by default that of the runs.
    out: a folder for `images.jsonl`, with each image's scores, and the page `index.html`.
    See `evaluate_lines` for the rest.
    """
    if out is not None:
        _check_free(Path(out))
    seeds_a, seeds_b = _find_seeds(a), _find_seeds(b)
    sources = seeds_a + seeds_b
    root = _data_of(sources) if data is None else Path(data)
    paired = Benchmark(root, split, unmatched, by_name).pair(sources)
    counts = [count_lines(pairs) for pairs in paired]
    counts_a, counts_b = counts[: len(seeds_a)], counts[len(seeds_a) :]

    differences = paired_differences(counts_a, counts_b)
    if any(source.is_deep_hough for source in sources):
        differences = {k: v for k, v in differences.items() if k not in OF_PRIMARY_LINE}
    about: dict[str, Any] = {
        "images": len(paired[0]),
        "seeds": [len(seeds_a), len(seeds_b)],
        "sources": [[str(source.path) for source in side] for side in (seeds_a, seeds_b)],
        "note": _one_seed_note() if min(len(seeds_a), len(seeds_b)) < 2 else None,
    }
    if out is not None:
        first_seeds = paired[0], paired[len(seeds_a)]
        _write_page(Path(out, _PAGE), root, *first_seeds, scores=differences, **about)
        rows = (
            {
                "image": label.image,
                "a": _image_scores(counts_a, index, differences),
                "b": _image_scores(counts_b, index, differences),
            }
            for index, (_, label) in enumerate(paired[0])
        )
        write_text(Path(out, _IMAGE_SCORES), "".join(json.dumps(row) + "\n" for row in rows))
        about["page"] = str(Path(out, _PAGE))
    return differences | about


def compare_arms(
    sweep: StrPath,
    data: StrPath | None = None,
    split: str = "test",
    *,
    out: StrPath | None = None,
    unmatched: str = "stop",
    by_name: bool = False,
) -> list[dict[str, Any]]:
    """`compare` each later arm of a sweep, as A, with its first arm, as B. `arms` names the two.

    out: gets a folder for each comparison.
    """
    folder = locate(sweep)
    arms = find_arms(folder) if folder else {}
    if len(arms) < 2:
        raise SemlineError(
            f"{sweep}: not a sweep with two scored arms; name what to compare it with"
        )
    baseline, *others = arms
    outs = {arm: Path(out, arms[arm][0].name) for arm in others} if out is not None else {}
    for own in outs.values():
        _check_free(own)
    rows = []
    for arm in others:
        a, b = ([run.folder for run in arms[name]] for name in (arm, baseline))
        row = compare(a, b, data, split, out=outs.get(arm), unmatched=unmatched, by_name=by_name)
        rows.append({"arms": [arm, baseline]} | row)
    return rows
