"""`semline compare`: two systems' predictions on the same images."""

import json
import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from semline.core.arrays import Array
from semline.core.errors import SemlineError
from semline.core.files import StrPath, read_text, write_text
from semline.core.pages import render
from semline.datasets.layouts import ALL, own_splits
from semline.metrics.evaluation import Pairs, count_lines, read_pairs
from semline.metrics.lines import scores
from semline.metrics.paired import paired_differences
from semline.reports.galleries import score_images

System = StrPath | Sequence[StrPath]
_PREDICTIONS = "predictions.jsonl"
_SHOWN = 6  # images on which each side is most ahead
# The sections of a config.yaml in which the seeds of one recipe may differ.
_UNSHARED = re.compile(r"^(seed|name|overrides|sweep|hardware):.*\n(?:[ -].*\n)*", re.MULTILINE)


def _prediction_files(system: System) -> list[Path]:
    """One for each seed."""
    if not isinstance(system, str | os.PathLike):
        return [file for run in system for file in _prediction_files(run)]
    if Path(system).is_file():
        return [Path(system)]
    variant = Path(system).as_posix().removeprefix("runs/")  # its small files are in results/
    for folder in (Path(system), Path("results", variant), Path("runs", system)):
        if (folder / _PREDICTIONS).is_file():
            return [folder / _PREDICTIONS]
    for folder in (Path(system), Path("runs", system)):
        if files := sorted(folder.glob(f"*/{_PREDICTIONS}")):
            return files
    if "," in os.fspath(system):
        return _prediction_files(os.fspath(system).split(","))
    raise SemlineError(f"{system}: not a predictions file, a scored run or a folder of them")


def _seeds(system: System) -> list[Path]:
    files = _prediction_files(system)
    if not files:
        raise SemlineError("each side needs at least one run")
    configs = [path for file in files if (path := file.with_name("config.yaml")).is_file()]
    for config in configs[1:]:
        if _UNSHARED.sub("", read_text(config)) != _UNSHARED.sub("", read_text(configs[0])):
            raise SemlineError(
                f"{configs[0].parent} and {config.parent} differ in more than their seed, "
                "so their mean would say nothing; name the runs that belong together"
            )
    return files


def _image_scores(seeds: list[Array], index: int) -> dict[str, float]:
    by_seed = [scores(rows[index]) for rows in seeds]
    return {name: round(float(np.mean([seed[name] for seed in by_seed])), 2) for name in by_seed[0]}


def _write_page(out: Path, root: Path, first_seeds: list[Pairs], **values: Any) -> None:
    pairs = zip(*(score_images(root, side) for side in first_seeds), strict=True)
    ranked = sorted(pairs, key=lambda pair: pair[1].hiou - pair[0].hiou)
    galleries = {
        "Where A is most ahead": [(a, b) for a, b in ranked[:_SHOWN] if a.hiou > b.hiou],
        "Where B is most ahead": [(a, b) for a, b in ranked[::-1][:_SHOWN] if b.hiou > a.hiou],
    }
    write_text(out, render("comparison.html", galleries=galleries, **values))


def compare(
    a: System,
    b: System,
    data: StrPath,
    split: str = "test",
    *,
    out: StrPath | None = None,
    unmatched: str | None = None,
    by_name: bool = False,
) -> dict[str, Any]:
    """For each line metric, both scores, the `difference` A - B and its paired 95% `interval`.

    a, b: a predictions file or a scored run; or for several seeds, a list or a folder of those.
    out: a folder for `images.jsonl`, with each image's scores, and the page `index.html`.
    See `evaluate_lines` for the rest.
    """
    outputs = [] if out is None else [Path(out, name) for name in ("images.jsonl", "index.html")]
    if taken := [path for path in outputs if os.path.lexists(path)]:
        raise SemlineError(f"{taken[0]}: exists already; choose another folder")
    files = [_seeds(a), _seeds(b)]
    if unmatched is None:  # a run has carved its own test images from a set without splits
        are_runs = all(file.with_name("config.yaml").is_file() for side in files for file in side)
        unmatched = "skip" if are_runs and ALL in own_splits(Path(data)) else "stop"
    sides = [[read_pairs(file, data, split, unmatched, by_name) for file in side] for side in files]
    images = [label.image for _, label in sides[0][0]]
    for file, pairs in zip(files[0] + files[1], sides[0] + sides[1], strict=True):
        if [label.image for _, label in pairs] != images:
            raise SemlineError(f"{files[0][0]} and {file} are for different images")

    rows_a, rows_b = ([count_lines(pairs) for pairs in side] for side in sides)
    differences = paired_differences(rows_a, rows_b)
    runs = [len(side) for side in files]
    if outputs:
        names = [
            os.fspath(system)
            if isinstance(system, str | os.PathLike)
            else ", ".join(map(str, system))
            for system in (a, b)
        ]
        first_seeds = [side[0] for side in sides]
        _write_page(
            outputs[1],
            Path(data),
            first_seeds,
            names=names,
            runs=runs,
            images=len(images),
            scores=differences,
        )
        table = (
            {"image": image, "a": _image_scores(rows_a, index), "b": _image_scores(rows_b, index)}
            for index, image in enumerate(images)
        )
        write_text(outputs[0], "".join(json.dumps(row) + "\n" for row in table))
    return differences | {"images": len(images), "seeds": runs}
